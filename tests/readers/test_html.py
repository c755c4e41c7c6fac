import pytest

from readlevel.readers import parse


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        ("<h1>A</h1>b<p>c<ul><li>d<li>e</ul>", ["A", "b", "c", "d", "e"]),
        ("<table><caption>A<tr><td>b<td>c</table>", ["A", "b", "c"]),
        ("<p>Haus<wbr>mei<b>ster</b>  und\r\n\r\n  Hof", ["Hausmeister und\nHof"]),
        ("<p>It&rsquo;s &copy2024 R&D&#46;<p>&nbsp;", ["It’s ©2024 R&D."]),
        ("a<br>b<br> <br>c", ["a\nb", "c"]),
        ("a<img alt='no'>b", ["a b"]),
        ("1 < 2 and a <b then", ["1 < 2 and a <b then"]),
        ("<ruby>汉<rp>(<rt>hàn<rp>)</ruby>字", ["汉字"]),
        ("<a href=/x/>A</a><script src='x'/><p>b<script></script>", ["A", "b"]),
        ("<p hidden=until-found>A", ["A"]),
        ("It ended<sup>2</sup> here.<sup>3, 4</sup> Yes", ["It ended here. Yes"]),
        ("So.<sup>[<i>citation needed</i>]</sup> The 1<sup>st</sup>", ["So. The 1st"]),
    ],
)
def test_prose_is_what_a_browser_shows(prose, source, blocks):
    assert prose(source, "html") == blocks


@pytest.mark.parametrize(
    "source",
    [
        "<!DOCTYPE html><HEAD><TITLE>No</TITLE><style>p{}</style><BODY>Yes",
        "<script>if (a<b) x = '</p>no'</script>Yes<!-- <p>no -->",
        "<nav><p>No</nav><div role=navigation>No</div>Yes",
        "<p hidden>No<p>Yes",
        "<p style='display: none'>No</p><i aria-hidden=true>No</i>Yes",
        "<pre><code>no</code></pre><p title='a > no'>Yes",
        "<svg><title>No</title><text>No</text></svg><math><mi>n</mi></math>Yes",
        "<template><p>No</template><noscript>No</noscript>Yes",
        "Yes<sup><a href='#n'>1</a></sup><a class='headerlink'>¶</a>",
        "<?php echo 'no' ?>{% if a < b %}Yes{{ no }}",
    ],
)
def test_what_is_not_prose_is_left_out(prose, source):
    assert prose(source, "html") == ["Yes"]


def test_a_word_with_an_entity_maps_to_all_of_it(places):
    assert places("<p>A caf&eacute; here", "html", "café") == [(5, 16)]


def test_each_code_element_is_one_piece():
    (block,) = parse("Use <code>a <i>b</i></code> <code>c</code>.", "html").blocks
    assert (block.text, block.code) == ("Use a b c.", ((4, 7), (8, 9)))


def test_many_unclosed_tags_in_paragraphs_are_not_deep_nesting(prose):
    assert prose("<p><font>Hi" * 3000, "html") == ["Hi"] * 3000
