"""Pages whose text cannot be had: scans, and fonts that do not say which letters they show."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from readlevel.core.errors import UnreadableError
from readlevel.readers.extracted import UNSPACED_CHARACTER
from readlevel.readers.pdf.letters import UNKNOWN
from readlevel.readers.pdf.page import Page
from readlevel.readers.pdf.vocabulary import Vocabulary

_USE_OCR = "Run it through an OCR program, such as OCRmyPDF, or use the document it was made from."
_UNKNOWN_IN_A_WORD = re.compile(rf"[^\W\d_]{UNKNOWN.pattern}|{UNKNOWN.pattern}[^\W\d_]")
_MOST_UNKNOWN = 0.2
_LEAST_LISTED = 0.4
# A scanner's app stamps its name on the page. A page of a picture book has a sentence.
_STAMP = re.compile(r".{0,40}(?:scan|扫描).{0,40}|(?:[^.!?。！？]|\.(?=\w)){0,40}", re.IGNORECASE)
_MOST_RANGES = 12


def check_legibility(pages: Sequence[Page], vocabulary: Vocabulary) -> list[str]:
    """Empties the pages that cannot be read, and gives warnings. Raises if no other is left."""
    texts = [" ".join(line.text for line in page.lines) for page in pages]
    scanned, garbled = [], []
    for page, text in zip(pages, texts, strict=True):
        if page.is_picture and _STAMP.fullmatch(text):
            scanned.append(page)
        elif _is_garbled(page, text, vocabulary):
            garbled.append(page)
    for page in garbled:
        page.lines = []
    unread = {page.number for page in (*scanned, *garbled)}
    read = [page for page in pages if page.lines and page.number not in unread]
    if garbled and len(garbled) >= len(read):
        raise UnreadableError(
            "This PDF is garbled: its fonts do not say which letters they show, so its text comes "
            f"out as nonsense. {_USE_OCR}"
        )
    if scanned and not read:
        raise UnreadableError(f"This PDF is scanned: it holds pictures, not text. {_USE_OCR}")
    _refuse_vertical(read)
    return _warnings(read, scanned, garbled)


def _warnings(read: Sequence[Page], scanned: Sequence[Page], garbled: Sequence[Page]) -> list[str]:
    warnings = []
    if scanned:
        warnings.append(
            f"The pictures on {_pages(scanned)} were not read. If they are scanned text, the "
            "score leaves it out: run the file through an OCR program first."
        )
    if garbled:
        warnings.append(
            f"The text on {_pages(garbled)} was not read, because its fonts do not say which "
            f"letters they show. {_USE_OCR}"
        )
    if recognised := [page for page in read if page.is_ocr]:
        warnings.append(
            f"The text on {_pages(recognised)} comes from OCR. Its mistakes count as rare words."
        )
    if flawed := [p for p in read if any(_UNKNOWN_IN_A_WORD.search(line.text) for line in p.lines)]:
        warnings.append(
            f"Some letters on {_pages(flawed)} could not be read, so their words may count as rare."
        )
    return warnings


def _is_garbled(page: Page, text: str, vocabulary: Vocabulary) -> bool:
    if len(UNKNOWN.findall(text)) > _MOST_UNKNOWN * len(text):
        return True
    # PDFium then takes the font's codes for letters, which is right for some fonts.
    return bool(text) and page.unmapped > 0.5 and vocabulary.listed_share(text) < _LEAST_LISTED


def _refuse_vertical(pages: Iterable[Page]) -> None:
    lines = [line for page in pages for line in page.lines]
    alone = sum(len(line.text) == 1 and bool(UNSPACED_CHARACTER.match(line.text)) for line in lines)
    if 2 * alone > sum(len(line.text) for line in lines) > 20:
        raise UnreadableError(
            "The text of this PDF runs from top to bottom, which readlevel cannot put in order. "
            "Use the document that it was made from."
        )


def _pages(pages: Iterable[Page]) -> str:
    """Such as "pages 2, 5-9"."""
    numbers = sorted({page.number for page in pages})
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = sum(map(len, runs[_MOST_RANGES:]))
    listed = ", ".join(ranges[:_MOST_RANGES]) + f" and {more:,} more" * bool(more)
    return f"page{'s' * (len(numbers) > 1)} {listed}"
