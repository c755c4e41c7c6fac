"""The order in which a page is read.

Most programs draw a page in that order, and theirs is the best guide to the cells of a table. It is
overruled where columns of running text were drawn row by row or from the right, or where a single
column was not drawn from the top down.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from readlevel.readers.pdf.page import Line, rows_of

_UNENDED_CHINESE = re.compile("[，。、；][^。！？”]*$")
_MOST_GUTTERS = 4
_FEWEST_LINES = 3
# In units of the font's size.
_NARROWEST_COLUMN = 9


def in_reading_order(lines: list[Line], depth: int = _MOST_GUTTERS) -> list[Line]:
    rows = rows_of(lines)
    if len(rows) == len(lines) and _is_one_column(lines):
        return [line for [line] in rows]
    edges = Counter(round(line.left) for line in lines)
    for edge, _ in edges.most_common(2 * _MOST_GUTTERS if depth else 0):
        if ordered := _split_at(lines, edge - 1, depth):
            return ordered
    return lines


def _is_one_column(lines: Sequence[Line]) -> bool:
    """Columns whose lines are out of step have no row in common either."""
    downward = sorted(lines, key=lambda line: line.baseline)
    return not any(
        (b.left > a.right or a.left > b.right) and b.baseline - a.baseline < a.size
        for a, b in pairwise(downward)
    )


def _split_at(lines: Sequence[Line], gutter: float, depth: int) -> list[Line] | None:
    """Lines that cross the gutter, as a title does, cut the page into bands. None if in order."""
    crossing = sorted(line.baseline for line in lines if line.left < gutter < line.right)
    bands: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        bands[2 * bisect_right(crossing, line.baseline) - (line.left < gutter < line.right)] += [
            line
        ]
    ordered: list[Line] = []
    is_changed = False
    for _, band in sorted(bands.items()):
        left = [line for line in band if line.right <= gutter]
        right = [line for line in band if line.left >= gutter]
        if left and right and _is_out_of_order(band, left, right):
            band = in_reading_order(left, depth - 1) + in_reading_order(right, depth - 1)
            is_changed = True
        ordered += band
    return ordered if is_changed else None


def _is_out_of_order(band: Sequence[Line], left: Sequence[Line], right: Sequence[Line]) -> bool:
    on_left = set(left)
    switches = sum((a in on_left) != (b in on_left) for a, b in pairwise(band))
    rises = sum(b.baseline < a.baseline - a.size / 2 for a, b in pairwise(band))
    is_row_by_row = switches > 1 + 10 * rises
    starts_right = switches == 1 and band[0] not in on_left
    if not (is_row_by_row or starts_right) or len(left) < _FEWEST_LINES:
        return False
    return _is_running_text(left) or _is_running_text(right)


def _is_running_text(lines: Sequence[Line]) -> bool:
    """Many of its lines are about as wide as the widest, and start or end inside a sentence."""
    width = sorted(line.width for line in lines)[len(lines) * 4 // 5]
    full = sum(line.width > max(0.7 * width, _NARROWEST_COLUMN * line.size) for line in lines)
    small = sum(line.text[0].islower() for line in lines)
    unended = sum(bool(_UNENDED_CHINESE.search(line.text[-60:])) for line in lines)
    return full > max(0.3 * len(lines), 2) and max(small, unended) > 0.25 * len(lines)
