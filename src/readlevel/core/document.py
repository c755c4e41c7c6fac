"""Prose in blocks, each mapped back to its place in the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple


class Anchor(NamedTuple):
    """Where one stretch of a block's text came from. It lasts until the next anchor.

    A stretch as long as its source maps character by character. Any other, such as a decoded
    entity or inline code with its backticks, maps as a whole.
    """

    text_start: int
    source_start: int
    source_end: int


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table cell: no sentence runs past its end.

    `text` is what a reader sees, without markup. `anchors` are in order and start at 0.
    `code` holds the (start, end) of each piece of inline code in `text`.
    """

    text: str
    anchors: Sequence[Anchor]
    code: Sequence[tuple[int, int]] = ()

    @classmethod
    def verbatim(cls, text: str, start: int) -> "Block":
        """A block that is a plain copy of the source from `start` on."""
        return cls(text, (Anchor(0, start, start + len(text)),))

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The place in the source of the non-empty `text[start:end]`."""
        first = bisect_right(self.anchors, start, key=itemgetter(0)) - 1
        last = bisect_left(self.anchors, end, key=itemgetter(0)) - 1
        return (
            self._to_source(first, start, otherwise=self.anchors[first].source_start),
            self._to_source(last, end, otherwise=self.anchors[last].source_end),
        )

    def _to_source(self, index: int, offset: int, *, otherwise: int) -> int:
        text_start, source_start, source_end = self.anchors[index]
        is_last = index + 1 == len(self.anchors)
        text_end = len(self.text) if is_last else self.anchors[index + 1].text_start
        if text_end - text_start == source_end - source_start:
            return source_start + offset - text_start
        return otherwise


@dataclass(slots=True)
class Document:
    """A source text and the prose found in it. Offsets count code points in `source`.

    A file that is not text, such as a PDF, `is_extracted`: its source is the text taken from it,
    whose lines nobody sees. `pages` holds each offset at which the page changes, with the new page.
    """

    source: str
    blocks: Sequence[Block]
    warnings: Sequence[str] = ()
    is_extracted: bool = False
    pages: Sequence[tuple[int, int]] = ()

    def page_at(self, offset: int) -> int | None:
        if not self.pages:
            return None
        return self.pages[bisect_right(self.pages, offset, key=itemgetter(0)) - 1][1]

    def paragraph_at(self, offset: int) -> int | None:
        """The number of the block at `offset`, from 1, where there are no lines to go by."""
        if not self.is_extracted:
            return None
        return bisect_right(self.blocks, offset, key=lambda block: block.anchors[0].source_start)
