"""What a reader sees of a Markdown paragraph."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from readlevel.core.document import Anchor
from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import add_tag, closed_elements
from readlevel.readers.markdown.inline_syntax import Part, find_parts
from readlevel.readers.pieces import BlockBuilder, Excerpt, Piece, tidy

# markdown-it lets no NUL through, so it can mark the ends of inline code.
_CODE_EDGE = "\0"


class Prose(NamedTuple):
    """A block without its anchors."""

    text: str
    code: tuple[tuple[int, int], ...]


def find_prose(text: str, references: dict[str, Any]) -> Prose | None:
    """None if the paragraph holds HTML, which only `add_inline` can read."""
    shown = []
    for kind, content, _, _ in find_parts(text, references):
        if kind == "html":
            return None
        shown.append(
            f"{_CODE_EDGE}{content}{_CODE_EDGE}" if kind == "code" and content else content
        )
    stretches = tidy("".join(shown)).split(_CODE_EDGE)
    edges = list(accumulate(map(len, stretches)))
    return Prose("".join(stretches), tuple(zip(edges[::2], edges[1::2], strict=False)))


def find_anchors(excerpt: Excerpt, references: dict[str, Any]) -> Sequence[Anchor]:
    """The anchors for the text that `find_prose` gave."""
    parts = [part for part in find_parts(excerpt.text, references) if part.content]
    shown = "".join(part.content for part in parts)
    start = excerpt.verbatim_start
    if start is not None and tidy(shown) == shown and all(part.kind != "image" for part in parts):
        offsets = accumulate((len(part.content) for part in parts), initial=0)
        return [
            Anchor(offset, start + part.start, start + part.end)
            for offset, part in zip(offsets, parts, strict=False)
        ]
    builder = BlockBuilder()
    for part in parts:
        if part.kind == "image":
            builder.add_space()
        else:
            for piece in _pieces(part, excerpt):
                builder.add(piece)
    return builder.finish()[0].anchors


def add_inline(excerpt: Excerpt, outline: Outline, references: dict[str, Any]) -> None:
    closed = closed_elements(excerpt.text)
    for part in find_parts(excerpt.text, references):
        if part.kind == "html":
            add_tag(part.content, outline, closed)
        elif part.kind == "image":
            outline.open("img")
        elif part.kind == "code":
            outline.open("code")
            outline.add_text(_pieces(part, excerpt))
            outline.close("code")
        else:
            outline.add_text(_pieces(part, excerpt))


def _pieces(part: Part, excerpt: Excerpt) -> list[Piece]:
    if part.kind == "text":
        return list(excerpt.copy(part.start, part.end))
    return [excerpt.replace(part.start, part.end, part.content)]
