"""What stands on pages and is no part of the text: headers, footers, page numbers and contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from readlevel.readers.pdf.page import Line, Page, rows_of
from readlevel.readers.pdf.wrapping import ENDED, usual_leading

_NUMBER = r"(?:\d{1,4}|[ivx]{1,6}|[IVX]{2,6})"
_PAGE_LABEL = rf"(?:[Pp]age|PAGE|Seite|[pS]\.) ?{_NUMBER}|第 ?\d+ ?页|第 ?\d+ ?頁"
_PAGE_NUMBER = re.compile(
    rf"[-–—(\[·| ]*(?:{_NUMBER}|{_PAGE_LABEL})"
    r"(?: ?(?:/|of|von|[，,]? ?共) ?\d+ ?[页頁]?)?[-–—)\]·| ]*"
)
_WITH_PAGE_LABEL = re.compile(rf"(?:{_PAGE_LABEL})(?: ?(?:/|of|von) ?\d+)?$")
_NUMBER_AT_AN_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_DIGITS = re.compile(r"\d+")
_CONTENTS_ENTRY = re.compile(rf"(?:[.·…] ?){{4}} ?{_NUMBER}$")
# Shares of the page's height. Hardly any text starts as near the edge as the last.
_MARGIN, _HEADER_MARGIN, _OUTER_MARGIN = 0.17, 0.12, 0.062
_MOST_ROWS = 3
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

    def keys(self) -> set[tuple[int, str | int]]:
        """What it would share with its like on other pages: its words, or its count of pages."""
        counts = {int(n) - self.page.number for n in _NUMBER_AT_AN_END.findall(self.text)}
        return {(self.place, key) for key in (_DIGITS.sub("#", self.text), *counts)}


def remove_furniture(pages: Sequence[Page], body_size: float) -> None:
    leading = usual_leading(pages, body_size) * body_size
    by_page = [rows_of(page.lines) for page in pages]
    margins = [
        list(_margin(page, rows, leading, from_top=from_top))
        for page, rows in zip(pages, by_page, strict=True)
        for from_top in (True, False)
    ]
    seen: Counter[tuple[int, str | int]] = Counter()
    at_place: Counter[int] = Counter()
    for row in (row for margin in margins for group in margin for row in group):
        seen.update((place + by, key) for place, key in row.keys() for by in (-1, 0, 1))  # noqa: SIM118
        at_place[row.place] += 1

    def repeats(row: _Row) -> bool:
        most = max(seen[key] for key in row.keys())  # noqa: SIM118
        # Chapters open with "Chapter 1" and "Chapter 2" in one place, but in large type.
        if max(line.size for line in row.lines) > _LARGER * body_size:
            return most > 2 and 2 * most > len(pages) and not _DIGITS.search(row.text)
        # Two pages of a long book may well start with the same short line.
        return most > 1 and (not ENDED.search(row.text) or 3 * most > len(pages))

    running = Counter(row.place for m in margins for group in m for row in group if repeats(row))
    dropped: dict[int, set[Line]] = defaultdict(set)
    for margin in margins:
        for group in margin:
            if not all(
                repeats(row)
                or 2 * running[row.place] > at_place[row.place] > len(pages) / 2
                or _looks_like_furniture(row, body_size)
                for row in group
            ):
                break
            dropped[id(group[0].page)].update(line for row in group for line in row.lines)
    for page, rows in zip(pages, by_page, strict=True):
        unwanted = dropped[id(page)] | set(_contents(rows)) | set(_page_number(page, rows))
        page.lines = [line for line in page.lines if line not in unwanted]
    heads = [_repeated_head(before, page) for before, page in pairwise(pages)]
    for page, head in zip(pages[1:], heads, strict=True):
        page.lines = [line for line in page.lines if line not in head]


def _repeated_head(before: Page, page: Page) -> set[Line]:
    """A table that goes on from the page before may show its first row again."""

    def cells(row: Sequence[Line]) -> list[tuple[str, int]]:
        return [(line.text, round(line.left)) for line in row]

    top = rows_of(page.lines)[0] if page.lines else []
    is_repeated = len(top) > 1 and cells(top) in map(cells, rows_of(before.lines))
    return set(top) if is_repeated and len(top[0].text) > 2 else set()


def _margin(
    page: Page, rows: Sequence[list[Line]], leading: float, *, from_top: bool
) -> Iterator[list[_Row]]:
    """From the edge inward, the groups of rows that a gap sets off from the rest."""
    inward = rows[: _MOST_ROWS + 1] if from_top else rows[: -_MOST_ROWS - 2 : -1]
    group = []
    for row, inner in zip(inward[:_MOST_ROWS], [*inward[1:], None], strict=False):
        distance = row[0].baseline if from_top else page.height - row[0].baseline
        if distance > _MARGIN * page.height:
            return
        group.append(_Row(page, row, round(distance / 2) * (1 if from_top else -1)))
        group[-1].is_above_title = from_top and bool(
            inner and inner[0].size > _LARGER * row[0].size
        )
        if inner is None or _is_set_off(row[0], inner[0], leading):
            yield group
            group = []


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
    if any(_PAGE_NUMBER.fullmatch(line.text) for line in (row.lines[0], row.lines[-1])):
        return len(row.lines) == 1 or abs(2 * row.place) < 0.1 * row.page.height
    if _WITH_PAGE_LABEL.search(row.text):
        return True
    if ENDED.search(row.text) or row.lines[0].is_item:
        return False
    is_lesser = size < 0.95 * body_size or (row.is_above_title and not row.lines[0].is_bold)
    is_header = is_lesser and 0 < 2 * row.place < _HEADER_MARGIN * row.page.height
    return is_header or abs(2 * row.place) < _OUTER_MARGIN * row.page.height


def _page_number(page: Page, rows: Sequence[list[Line]]) -> Iterator[Line]:
    """One that stands alone below the text, however far from the edge."""
    if len(rows) > 1 and len(rows[-1]) == 1 and _PAGE_NUMBER.fullmatch((last := rows[-1][0]).text):
        gap = last.baseline - rows[-2][0].baseline
        if gap > 1.8 * last.size and last.baseline > 0.7 * page.height:
            yield last


def _contents(rows: Sequence[list[Line]]) -> Iterator[Line]:
    """Rows whose dots lead to a page number, and the entries without dots among them."""
    texts = [" ".join(line.text for line in row) for row in rows]
    dotted = [bool(_CONTENTS_ENTRY.search(text[-30:])) for text in texts]
    is_contents = sum(dotted) > 2
    for row, is_dotted in zip(rows, dotted, strict=True):
        if is_dotted or (is_contents and len(row) > 1 and _PAGE_NUMBER.fullmatch(row[-1].text)):
            yield from row
