"""The process that runs PDFium: a PDF file in, and a line of JSON out for each page.

PDFium is not safe for threads, and has no limits of its own. A small file can make it unpack
gigabytes, or draw one part inside another without end. Here that stops only this process.
"""

import faulthandler
import json
import signal
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import fields

import pypdfium2
from pypdfium2 import raw

from readlevel.core.errors import TextError, TooLargeError, UnreadableError
from readlevel.core.limits import MAX_PDF_MEMORY_BYTES, MAX_PDF_PAGE_SECONDS, MAX_PDF_PAGES
from readlevel.readers.archive import damaged
from readlevel.readers.formats import refuse_long_text
from readlevel.readers.pdf.lines import lines_of
from readlevel.readers.pdf.page import Page
from readlevel.readers.pdf.words import TextPage, Word

# Less than this across the page's own direction is a stamp in the margin, or a chart's label.
_FEWEST_TURNED_WORDS = 25
_LEAST_PICTURE_SHARE = 0.3
_FEWEST_OUTLINES = 50
_MOST_CHARACTERS_ON_A_PICTURE = 300
_SECONDS_A_PAGE = 0.2


def main() -> None:
    # Ctrl-C reaches this process too, and is for the other to report.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _limit_memory()
    data = sys.stdin.buffer.read()
    try:
        for page in _pages(data):
            print(json.dumps({field.name: getattr(page, field.name) for field in fields(page)}))
    except TextError as error:
        print(json.dumps({"status": error.status, "message": str(error)}))


def _limit_memory() -> None:
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_PDF_MEMORY_BYTES, MAX_PDF_MEMORY_BYTES))


def _pages(data: bytes) -> Iterator[Page]:
    _restart_the_clock()
    document = _open(data)
    if len(document) > MAX_PDF_PAGES:
        raise TooLargeError(
            f"It has {len(document):,} pages, and the limit is {MAX_PDF_PAGES:,}. "
            "Split it into parts."
        )
    characters = 0
    for index in range(len(document)):
        _restart_the_clock()
        if time.process_time() > MAX_PDF_PAGE_SECONDS + _SECONDS_A_PAGE * index + characters / 2e4:
            raise TooLargeError("Its pages hold too many drawings to read. Split it into parts.")
        try:
            with closing(document[index]) as page:
                text = _upright_text(page)
                characters += len(text)
                refuse_long_text(characters)
                yield from _directions(page, text, index + 1)
        except pypdfium2.PdfiumError as error:
            raise damaged(f"page {index + 1} cannot be opened") from error


def _restart_the_clock() -> None:
    """Unlike a signal, this ends a call into C, and works on Windows."""
    faulthandler.dump_traceback_later(MAX_PDF_PAGE_SECONDS, exit=True)


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(
                "This PDF is encrypted. Open it with its password, and save a copy without one."
            ) from error
        raise damaged("it does not open as a PDF") from error
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise UnreadableError(
            "This PDF is an XFA form, whose text only Adobe Reader shows. Print it to a new PDF."
        )
    return document


def _upright_text(page: pypdfium2.PdfPage) -> TextPage:
    """PDFium sorts words by how the page is shown, and so jumbles text that is shown sideways."""
    text = TextPage(page.get_textpage(), page.get_bbox())
    if page.get_rotation() != (rotation := 90 * text.usual_turns()):
        page.set_rotation(rotation)
        text = TextPage(page.get_textpage(), page.get_bbox())
    return text


def _directions(page: pypdfium2.PdfPage, text: TextPage, number: int) -> Iterator[Page]:
    """The page, and again for text that runs another way, such as a table set sideways."""
    by_turns: dict[int, list[Word]] = defaultdict(list, {text.usual_turns(): []})
    for word in text.words():
        by_turns[word.style.turns or 0].append(word)
    for place, (turns, words) in enumerate(by_turns.items()):
        if not place or len(words) >= _FEWEST_TURNED_WORDS:
            yield Page(
                number,
                *text.size(turns),
                lines_of(words),
                is_picture=len(text) < _MOST_CHARACTERS_ON_A_PICTURE and _is_picture(page),
                is_ocr=2 * sum(word.style.is_invisible for word in words) > len(words),
                unmapped=text.unmapped_share(),
            )


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    """Whether images fill much of it, or shapes that may be the outlines of letters."""
    area, outlines = 0.0, 0
    for drawn in page.get_objects(max_depth=1):
        if drawn.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = drawn.get_bounds()
            area += (right - left) * (top - bottom)
        elif drawn.type == raw.FPDF_PAGEOBJ_PATH:
            outlines += raw.FPDFPath_CountSegments(drawn) // 10
    width, height = page.get_size()
    return area > _LEAST_PICTURE_SHARE * width * height or outlines > _FEWEST_OUTLINES


if __name__ == "__main__":
    main()
