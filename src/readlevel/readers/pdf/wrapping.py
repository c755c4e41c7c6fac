"""Whether a line ends because the next word did not fit, or because its paragraph does."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from readlevel.readers.pdf.markers import TYPED_MARKER
from readlevel.readers.pdf.page import Line, Page

ENDED = re.compile(r"[.!?:…。！？：][\"'”“’»«)\]）」』]*$")

_OPEN = re.compile(r"(?:[，、]|\w[-\xad])$")
# Lengths are in units of the font's size.
_USUAL_LEADING, _WIDEST_LEADING = 1.2, 2.9
_NARROWEST_TEXT = 12
_SPACE = 0.3
_NEARBY_LINES = 4


@dataclass(slots=True)
class SetLine:
    """A line in its place. `edge` is how far right it could have gone."""

    line: Line
    page: int
    edge: float
    # Whether it stands right below the line before, in the same type.
    follows_closely: bool
    in_running_text: bool

    def room_for(self, after: Line) -> float:
        """Above 0 if the first word of `after` would have fitted."""
        return self.edge - self.line.right - after.first_word_width - _SPACE * after.size


def runs_on(line: Line, after: Line) -> bool:
    """Whether the words alone suggest that a sentence goes on."""
    if after.is_item or TYPED_MARKER.match(after.text):
        return False
    return bool(_OPEN.search(line.text[-2:])) or (
        after.text[0].islower() and not ENDED.search(line.text[-6:])
    )


def _leading(line: Line, after: Line) -> float | None:
    """None unless `after` could be the next line of the same paragraph."""
    leading = (after.baseline - line.baseline) / line.size
    overlaps = after.left < line.right and line.left < after.right + 4 * line.size
    is_alike = after.has_size(line.size) or (
        # A line that is mostly inline code, or Latin among Han, is a little smaller.
        abs(after.size - line.size) < 0.21 * line.size
        and line.is_bold == after.is_bold
        and leading < 1.5
        and line.width > 2.5 * _NARROWEST_TEXT * line.size
    )
    return leading if overlaps and is_alike and 0.6 < leading < _WIDEST_LEADING else None


def _wraps(lines: Sequence[Line]) -> Iterator[tuple[Line, float]]:
    """The lines that surely go on in the next, each with the distance to it."""
    for line, after in pairwise(lines):
        if line.width > _NARROWEST_TEXT * line.size and (leading := _leading(line, after)):
            is_flush = abs(line.right - after.right) < 0.1 * line.size or (
                not line.text.isascii() and line.width > 2 * _NARROWEST_TEXT * line.size
            )
            if runs_on(line, after) or (is_flush and not ENDED.search(line.text[-6:])):
                yield line, leading


def usual_leading(pages: Sequence[Page], size: float) -> float:
    found = [each for page in pages for line, each in _wraps(page.lines) if line.has_size(size)]
    return _commonest(found) or _USUAL_LEADING


def _commonest(leadings: Sequence[float]) -> float | None:
    counts = Counter(round(leading, 1) for leading in leadings)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _is_beside(stack: Sequence[Line], other: Sequence[Line]) -> bool:
    margin = stack[0].size / 2
    return (
        other[0].baseline < stack[-1].baseline + margin
        and stack[0].baseline < other[-1].baseline + margin
    )


class Typesetting:
    """What a document's lines have in common: their distance, and their full width."""

    def __init__(self, pages: Sequence[Page], body_size: float) -> None:
        wraps = [wrap for page in pages for wrap in _wraps(page.lines)]
        widths = sorted(line.width for line, _ in wraps)
        self.measure = widths[len(widths) * 3 // 4] if widths else 0.6 * pages[0].width
        self._leading = usual_leading(pages, body_size) if wraps else 1.5

    def set_lines(self, page: Page) -> Iterator[SetLine]:
        wraps = dict(_wraps(page.lines))
        page_edge = max((line.right for line in wraps), default=page.width)
        stacks = list(self._stacks(page.lines, wraps))
        for number, stack in enumerate(stacks):
            others = stacks[max(number - 1, 0) : number] + stacks[number + 1 : number + 2]
            is_cell = len(stack) > 1 and any(_is_beside(stack, other) for other in others)
            for place, line in enumerate(stack):
                near = stack[max(place - _NEARBY_LINES, 0) : place + _NEARBY_LINES + 1]
                edge = max(each.right for each in near)
                is_running = any(each in wraps for each in near)
                # The longest of a few short lines does not show where they could have ended.
                if not (is_running or is_cell):
                    edge = max(edge, min(min(n.left for n in near) + self.measure, page_edge))
                yield SetLine(line, page.number, edge, place > 0, is_running)

    def _stacks(self, lines: Sequence[Line], wraps: dict[Line, float]) -> Iterator[list[Line]]:
        """Runs of lines with no more than the usual distance between them."""
        stack = list(lines[:1])
        last = None
        for line, after in pairwise(lines):
            leading = _leading(line, after)
            # A passage may have a spacing of its own, which its own wrapped lines show.
            usual = last or wraps.get(after) or self._leading
            is_heading = line.is_bold and not after.is_bold and not runs_on(line, after)
            if (
                leading is None
                or (is_heading and line.width < 0.9 * self.measure)
                or (leading > 1.12 * usual + 0.05 and not self._is_cut(line, after))
            ):
                yield stack
                stack, last = [], None
            elif line in wraps:
                last = leading
            stack.append(after)
        if stack:
            yield stack

    def _is_cut(self, line: Line, after: Line) -> bool:
        """A tall formula or another font can push two lines of a paragraph apart."""
        return line.width > 0.8 * self.measure and runs_on(line, after) and not line.is_typewriter
