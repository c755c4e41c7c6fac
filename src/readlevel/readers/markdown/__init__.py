"""Markdown: CommonMark, with the extensions of GitHub and the common site generators.

A page with HTML in it goes through the HTML reader's outline, since an element may span blocks.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it.token import Token

from readlevel.core.document import Block
from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import closed_elements, scan
from readlevel.readers.html.tree import read_outline
from readlevel.readers.markdown.block_syntax import parse_blocks
from readlevel.readers.markdown.inline_prose import add_inline, find_prose
from readlevel.readers.markdown.places import Content, LateAnchors, Places

# Without the test for a first key, the prose between two rules would be lost.
_FRONT_MATTER = re.compile(
    r"""
    \s*+ (?: ---[ \t]*\n (?=(?:\s|\#.*+)*+ (?:["'{]|[\w.-]++(?:\ [\w.-]++){0,2}[ \t]*:))
             (?s:.*?) \n(?:---|\.\.\.)
           | \+\+\+[ \t]*\n (?s:.*?) \n\+\+\+
         ) [ \t]*$
    """,
    re.VERBOSE | re.MULTILINE,
)


def find_blocks(text: str) -> list[Block]:
    references: dict[str, Any] = {}
    contents = list(_contents(parse_blocks(_without_front_matter(text), references)))
    places = Places(text, contents, references)
    blocks: dict[int, Block] = {}
    with_html: list[int] = []
    for index, content in enumerate(contents):
        if content.is_html or (found := find_prose(content.text, references)) is None:
            with_html.append(index)
        elif found.text.strip():
            blocks[index] = Block(found.text, LateAnchors(places, index), found.code)
    if not with_html:
        return list(blocks.values())

    closed = closed_elements(text)
    outline = Outline()
    for index in sorted([*blocks, *with_html]):
        if contents[index].is_html:
            outline.open("hr")
            scan(places.excerpt(index), outline, closed)
            continue
        outline.open("p")
        if index in blocks:
            outline.add_block(blocks[index], places.rough_start(index))
        else:
            add_inline(places.excerpt(index), outline, references)
        outline.close("p")
    return read_outline(outline)


def _without_front_matter(text: str) -> str:
    """The text for the parser, with each line still at its number."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if matter := _FRONT_MATTER.match(text):
        return "\n" * matter[0].count("\n") + text[matter.end() :]
    return text


def _contents(tokens: Sequence[Token]) -> Iterator[Content]:
    for token in tokens:
        if token.type in ("inline", "html_block") and token.map and token.content.strip():
            text = token.content.rstrip("\n")
            yield Content(text, token.map[0], token.meta.get("column"), token.type != "inline")
