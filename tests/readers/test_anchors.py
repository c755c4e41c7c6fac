"""Every word of the prose points at its own place in the source."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readlevel.readers import FORMATS

# Both marks become the same word: @ where it is prose, and % where it is not.
SOURCES = [
    ("txt", "@ @\n@\n\n  - @\n  - @\t@"),
    ("md", "---\na: %\n---\n<!-- % -->\n\n    %\n\n@ [@](% '%') ![%](%) *@* &amp; \\* @"),
    ("md", "> - @  \n>   @\n@\n>\n>\t@\t@\n\n# @ @ ##"),
    ("md", "- | @ | @ \\| @ |\n  |-|-|\n  | [@](%) | @ |"),
    ("md", '[^%]: @\n\n!!! % "@"\n\t@\n\n:::% @\n@\n:::'),
    ("md", "> <div title='%'>\n>\t@ <b\n> id=%>@</b></div>\n\n<i id=%>@</i> $%$ @"),
    ("html", "<title>%</title><!--%--><p id=%>@ &lt;\n\t@<script>%</script> <b>@</b>"),
    ("html", "<table><tr><td>@</td>@<td>@</table>"),
    ("rst", ".. %\n\n@\n=====\n\n::\n\n  %\n\n*\t@\t@\n\t`@ <%>`_ @\n\n:%: @"),
    ("rst", "====\n@\n====\n\n.. hint:: @\n   :class: %\n\n   @\n\n.. class:: %\n\n   @"),
    ("rst", "+------+------+\n| @ | @ |\n| @ | @ |\n+======+======+\n| @ | @ |\n+------+------+"),
    ("rst", "====  ====\n中文  @\n@  @\n====  ====\n\n@\n  @\n\n| @\n| @"),
    ("rst", '.. csv-table:: @\n\n   @, "@\n   @", @'),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("format", "marked"), SOURCES)
def test_repeated_words_keep_their_places(places, format, marked, line_end):
    marked = "\ufeff" + marked.replace("\n", line_end)
    source = re.sub("[@%]", "note", marked)
    aligned = marked.replace("@", "@@@@").replace("%", "%%%%")
    expected = [match.span() for match in re.finditer("@@@@", aligned)]
    assert sorted(places(source, format, "note")) == expected


FRAGMENTS = [
    *["word", "word ", " ", "    ", "\t", "\n", "\n\n", "\r\n", "\r", "中", "\xa0"],
    *["> ", "- ", "1. ", "# ", "*", "**", "_", "[", "](u)", "| ", "\n|-|-|\n", "\n===\n"],
    *["&amp;", "<b>", "</b>", "<p>", "<td>", "<!--", "-->", ".. hint:: ", "::", "!!! tip\n"],
]


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_words_in_any_markup_point_at_themselves(places, format, fragments):
    source = "".join(fragments)
    spans = places(source, format, "word")
    assert [source[start:end] for start, end in spans] == ["word"] * len(spans)
    assert len(set(spans)) == len(spans)
