"""Running headers and footers: rows near the edge that repeat, or that hold the page's number."""

import re
from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product, takewhile

from readlevel.readers.pdf.page import Line, Page, rows_of
from readlevel.readers.pdf.wrapping import ENDED, usual_leading

NUMBER = r"(?:\d{1,4}|[ivx]{1,6}|[IVX]{2,6})"
_PAGE_LABEL = rf"(?:[Pp]age|PAGE|Seite|[pS]\.) ?{NUMBER}|第 ?\d+ ?页|第 ?\d+ ?頁"
PAGE_NUMBER = re.compile(
    rf"[-–—(\[·| ]*(?:{NUMBER}|{_PAGE_LABEL})"
    r"(?: ?(?:/|of|von|[，,]? ?共) ?\d+ ?[页頁]?)?[-–—)\]·| ]*"
)
_WITH_PAGE_LABEL = re.compile(rf"(?:{_PAGE_LABEL})(?: ?(?:/|of|von) ?\d+)?$")
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_DIGITS = re.compile(r"\d+")
# Shares of the page's height. Hardly any text starts as near the edge as the last.
_MARGIN, _HEADER_MARGIN, _OUTER_MARGIN = 0.17, 0.12, 0.062
_MOST_ROWS = 3
# Places are counted in steps of this many points.
_STEP = 2
# In lines of the body: how far it stands from a header or footer.
_LEAST_DISTANCE = 1.3
_LARGER = 1.15


@dataclass(slots=True)
class _Row:
    """A row in the margin. `place` is its distance from the top, or negative from the bottom."""

    page: Page
    lines: list[Line]
    place: int
    is_above_title: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def marks(self) -> set[str | int]:
        """What it would share with its like on other pages: its words, or its count of pages."""
        counts = {int(n) - self.page.number for n in _NUMBER_AT_AN_END.findall(self.text)}
        return {_DIGITS.sub("#", self.text), *counts}


class Margins:
    """The rows near the top and bottom of all pages, and what they have in common."""

    def __init__(self, pages: Sequence[Page], body_size: float) -> None:
        self._pages, self._body_size = len(pages), body_size
        leading = usual_leading(pages, body_size) * body_size
        self._margins: list[list[list[_Row]]] = []
        # How near the top, and how near the bottom, each page's body comes.
        self._reach: dict[bool, list[int]] = {True: [], False: []}
        for page, from_top in product(pages, (True, False)):
            rows = rows_of(page.lines)[:: 1 if from_top else -1]
            self._margins.append(groups := list(_margin(page, rows, leading, from_top=from_top)))
            if body := rows[sum(map(len, groups)) :]:
                insort(self._reach[from_top], _distance(page, body[0], from_top=from_top))
        outer = [row for margin in self._margins for group in margin for row in group]
        self._seen = Counter(
            (row.place + by, key) for row in outer for key in row.marks for by in (-1, 0, 1)
        )
        self._at_place = Counter(row.place for row in outer)
        self._repeating = Counter(row.place for row in outer if self._repeats(row))

    def furniture(self) -> Iterator[_Row]:
        for margin in self._margins:
            for group in takewhile(lambda group: all(map(self._is_furniture, group)), margin):
                yield from group

    def _is_furniture(self, row: _Row) -> bool:
        # The title of a short chapter heads one page only, but where the others do.
        is_usual_place = (
            2 * self._repeating[row.place] > self._at_place[row.place] > self._pages / 2
        )
        return is_usual_place or self._repeats(row) or _looks_like_furniture(row, self._body_size)

    def _repeats(self, row: _Row) -> bool:
        most = max(self._seen[row.place, key] for key in row.marks)
        # Where the body of other pages stands, a line repeats by chance, or as a refrain.
        if bisect_right(self._reach[row.place > 0], abs(row.place)) >= min(
            most, self._pages / 3 + 1
        ):
            return False
        # Chapters open with "Chapter 1" and "Chapter 2" in one place, but in large type.
        if max(line.size for line in row.lines) > _LARGER * self._body_size:
            return most > 2 and 2 * most > self._pages and not _DIGITS.search(row.text)
        return most > 1


def _margin(
    page: Page, rows: Sequence[list[Line]], leading: float, *, from_top: bool
) -> Iterator[list[_Row]]:
    """From the edge inward, the groups of rows that a gap sets off from the rest."""
    group = []
    for row, inner in zip(rows[:_MOST_ROWS], [*rows[1 : _MOST_ROWS + 1], None], strict=False):
        distance = _distance(page, row, from_top=from_top)
        if _STEP * distance > _MARGIN * page.height:
            return
        group.append(_Row(page, row, distance if from_top else -distance))
        group[-1].is_above_title = from_top and bool(
            inner and inner[0].size > _LARGER * row[0].size
        )
        if inner is None or _is_set_off(row[0], inner[0], leading):
            yield group
            group = []


def _distance(page: Page, row: Sequence[Line], *, from_top: bool) -> int:
    return round((row[0].baseline if from_top else page.height - row[0].baseline) / _STEP)


def _is_set_off(line: Line, inner: Line, leading: float) -> bool:
    distance = abs(inner.baseline - line.baseline)
    is_next_line = inner.has_size(line.size) and abs(distance - leading) < 0.05 * leading
    return not is_next_line and distance > _LEAST_DISTANCE * min(leading, 1.2 * line.size)


def _looks_like_furniture(row: _Row, body_size: float) -> bool:
    """For a single page, or a first page with a header of its own."""
    size = max(line.size for line in row.lines)
    if size > _LARGER * body_size:
        return False
    if row.lines[-1].text == str(row.page.number) and row.lines[-1].left > 0.5 * row.page.width:
        return True
    if any(PAGE_NUMBER.fullmatch(line.text) for line in (row.lines[0], row.lines[-1])):
        return len(row.lines) == 1 or abs(_STEP * row.place) < 0.1 * row.page.height
    if _WITH_PAGE_LABEL.search(row.text):
        return True
    if ENDED.search(row.text) or row.lines[0].is_item:
        return False
    is_lesser = size < 0.95 * body_size or (row.is_above_title and not row.lines[0].is_bold)
    is_header = is_lesser and 0 < _STEP * row.place < _HEADER_MARGIN * row.page.height
    return is_header or abs(_STEP * row.place) < _OUTER_MARGIN * row.page.height
