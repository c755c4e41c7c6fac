"""A page as lines of text. Lengths are in points, from the top left corner as one reads it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_SAME_SIZE = 0.06
_SAME_ROW = 0.5


class Line(NamedTuple):
    """Words side by side. A wide gap, as between two cells of a table, starts another line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word_width: float
    is_bold: bool = False
    is_typewriter: bool = False
    # A list's marker or a note's number stood before it.
    is_item: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) <= _SAME_SIZE * size

    def is_in_row_of(self, other: "Line") -> bool:
        return abs(self.baseline - other.baseline) < _SAME_ROW * max(self.size, other.size)


@dataclass(slots=True)
class Page:
    """`lines` are in the order in which they were drawn.

    `unmapped` is the share of its words in a font that does not say which letters it shows.
    """

    number: int
    width: float
    height: float
    lines: list[Line]
    is_picture: bool = False
    is_ocr: bool = False
    unmapped: float = 0


def usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """From the top down, and each from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.is_in_row_of(rows[-1][0]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]
