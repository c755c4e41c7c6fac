"""The files in ../saved were made from its Markdown by scripts/save_in_formats.py."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import readlevel
from readlevel.readers import read_document

SAVED = Path(__file__).parents[1] / "saved"
TEXTS = sorted(SAVED.glob("*.md"))


def plain_text(markdown):
    """As someone would type it: list markers stay, and each cell is a paragraph."""
    return re.sub(r"(?m)^#+ |^\|[-|]+$", "", markdown).replace("|", "\n\n")


def test_there_are_twenty_texts_in_three_languages():
    assert len(TEXTS) == 20
    assert {path.name[:2] for path in TEXTS} == {"en", "de", "zh"}


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.stem)
def test_every_format_gives_the_same_difficulty(path):
    markdown = path.read_text("utf-8")
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    files = [path.with_suffix(suffix) for suffix in (".md", ".docx", ".odt", ".epub", ".pdf")]
    reports = [
        readlevel.assess(plain_text(markdown)),
        readlevel.assess(html, format="html"),
        *readlevel.assess_many(files),
    ]
    difficulties = [report.difficulty for report in reports]
    assert max(difficulties) - min(difficulties) < 1
    assert [report.counts for report in reports] == [reports[0].counts] * 7
    assert not any(report.warnings for report in reports)


@pytest.mark.parametrize("suffix", [".docx", ".odt", ".epub", ".pdf"])
def test_sentences_carry_their_place(suffix):
    path = SAVED / f"en-manual{suffix}"
    sentences = readlevel.assess(path, sentences=True).sentences
    source = read_document(path).source
    assert [source[each.start : each.end] for each in sentences] == [s.text for s in sentences]
    assert [each.paragraph for each in sentences[:6]] == [1, 2, 2, 2, 3, 4]
    places = {each.text: each.place for each in sentences}
    assert places["What the light means"] == ("page 2" if suffix == ".pdf" else "paragraph 7")


def test_a_text_file_has_lines_instead():
    sentence = readlevel.assess(SAVED / "en-manual.md", sentences=True).sentences[1]
    assert (sentence.page, sentence.paragraph, sentence.place) == (None, None, "line 3")
