"""Markdown: CommonMark, with the extensions of GitHub and the common site generators.

Its prose goes through the HTML reader's outline, because an HTML element may span Markdown blocks.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from readlevel.core.document import Block
from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import closed_elements, scan
from readlevel.readers.html.tree import read_outline
from readlevel.readers.markdown.block_syntax import parse_blocks
from readlevel.readers.markdown.inline_syntax import add_inline
from readlevel.readers.pieces import LINE_END, Excerpt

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
    tokens = parse_blocks(_without_front_matter(text), references)
    closed = closed_elements(text)
    outline = Outline()
    for token, excerpt in _locate(tokens, text):
        if token.type == "html_block":
            outline.open("hr")
            scan(excerpt, outline, closed)
        else:
            outline.open("p")
            add_inline(excerpt, outline, references)
            outline.close("p")
    return read_outline(outline)


def _without_front_matter(text: str) -> str:
    """The text for the parser, with each line still at its number."""
    text = LINE_END.sub("\n", text.removeprefix("\ufeff"))
    if matter := _FRONT_MATTER.match(text):
        return "\n" * matter[0].count("\n") + text[matter.end() :]
    return text


def _locate(tokens: Sequence[Token], source: str) -> Iterator[tuple[Token, Excerpt]]:
    """The tokens that hold prose, each with its content's place in the source."""
    bounds = [0, *(end.end() for end in LINE_END.finditer(source)), len(source)]
    lines = list(pairwise(bounds))
    cursor = 0
    for token in tokens:
        content = token.content.rstrip("\n")
        if token.type not in ("inline", "html_block") or not token.map or not content.strip():
            continue
        first = token.map[0]
        if "column" in token.meta:
            # A cell or a title: it follows that column, and any cell before it.
            starts = [max(cursor, lines[first][0] + token.meta["column"])]
        else:
            # Quotes and lists take only from the start of a line, so the content is at its end.
            starts = [
                source.rindex(line.strip(), *lines[number])
                for number, line in enumerate(content.split("\n"), first)
            ]
        excerpt = Excerpt.locate(content, source, starts)
        cursor = excerpt.source_end
        yield token, excerpt
