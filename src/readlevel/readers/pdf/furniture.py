"""What stands on pages and is no part of the text: headers, footers, page numbers and contents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from readlevel.readers.pdf.margins import NUMBER, PAGE_NUMBER, Margins
from readlevel.readers.pdf.page import Line, Page, rows_of

_CONTENTS_ENTRY = re.compile(rf"(?:[.·…] ?){{4}} ?{NUMBER}$")
_SENTENCE_END = re.compile(r"\w[.!?。！？]$")
_MOST_UNDOTTED = 8


def remove_furniture(pages: Sequence[Page], body_size: float) -> None:
    for row in list(Margins(pages, body_size).furniture()):
        _remove(row.page, row.lines)
    for page in pages:
        rows = rows_of(page.lines)
        _remove(page, [*_contents(rows), *_page_number(page, rows)])
    heads = [_repeated_head(before, page) for before, page in pairwise(pages)]
    for page, head in zip(pages[1:], heads, strict=True):
        _remove(page, head)


def _remove(page: Page, lines: Iterable[Line]) -> None:
    unwanted = set(lines)
    page.lines = [line for line in page.lines if line not in unwanted]


def _repeated_head(before: Page, page: Page) -> set[Line]:
    """A table that goes on from the page before may show its first row again."""

    def cells(row: Sequence[Line]) -> list[tuple[str, int]]:
        return [(line.text, round(line.left)) for line in row]

    top = rows_of(page.lines)[0] if page.lines else []
    is_repeated = len(top) > 1 and cells(top) in map(cells, rows_of(before.lines))
    return set(top) if is_repeated and len(top[0].text) > 2 else set()


def _page_number(page: Page, rows: Sequence[list[Line]]) -> Iterator[Line]:
    """One that stands alone below the text, however far from the edge."""
    if len(rows) > 1 and len(rows[-1]) == 1 and PAGE_NUMBER.fullmatch((last := rows[-1][0]).text):
        gap = last.baseline - rows[-2][0].baseline
        is_set_off = gap > 1.8 * last.size or last.text == str(page.number)
        if is_set_off and last.baseline > 0.7 * page.height:
            yield last


def _contents(rows: Sequence[list[Line]]) -> Iterator[Line]:
    """Rows whose dots lead to a page number, and the entries without dots among them."""
    texts = [" ".join(line.text for line in row) for row in rows]
    dotted = [place for place, text in enumerate(texts) if _CONTENTS_ENTRY.search(text[-30:])]
    entries = set(dotted)
    for first, last in pairwise(dotted):
        if last - first <= _MOST_UNDOTTED:
            entries.update(p for p in range(first, last) if not _SENTENCE_END.search(texts[p][-3:]))
    for place, row in enumerate(rows):
        is_numbered = len(dotted) > 2 and len(row) > 1 and PAGE_NUMBER.fullmatch(row[-1].text)
        if place in entries or is_numbered:
            yield from row
