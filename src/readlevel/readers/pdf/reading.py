"""A PDF file to its document, step by step."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator

from readlevel.core.document import Document
from readlevel.core.errors import TooLargeError, UnreadableError
from readlevel.core.limits import MAX_PDF_MEMORY_BYTES, MAX_PDF_PAGE_SECONDS
from readlevel.readers.extracted import extracted_document
from readlevel.readers.pdf.columns import in_reading_order
from readlevel.readers.pdf.furniture import remove_furniture
from readlevel.readers.pdf.legibility import check_legibility
from readlevel.readers.pdf.markers import without_markers
from readlevel.readers.pdf.page import Line, Page, usual_size
from readlevel.readers.pdf.paragraphs import paragraphs_of
from readlevel.readers.pdf.vocabulary import Vocabulary

_TAIL_BYTES = 4_096


def read(data: bytes) -> Document:
    pages = list(_pages(data))
    body_size = usual_size(line for page in pages for line in page.lines)
    remove_furniture(pages, body_size)
    for page in pages:
        page.lines = in_reading_order(list(without_markers(page.lines, body_size)))
    vocabulary = Vocabulary(line.text for page in pages for line in page.lines)
    warnings = check_legibility(pages, vocabulary)
    if b"%%EOF" not in data.rstrip(b"\0")[-_TAIL_BYTES:]:
        warnings.append("The file seems cut short, so text may be missing. Get a fresh copy.")
    return extracted_document(paragraphs_of(pages, body_size, vocabulary), warnings)


def _pages(data: bytes) -> Iterator[Page]:
    # The worker imports from where this process does, and never from the user's folder (-P).
    worker = subprocess.run(
        [sys.executable, "-P", "-m", "readlevel.readers.pdf.worker"],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
    )
    if worker.returncode:
        raise _failure(worker.stderr.decode(errors="replace").strip())
    for answer in map(json.loads, worker.stdout.splitlines()):
        if "status" in answer:
            error = TooLargeError if answer["status"] == TooLargeError.status else UnreadableError
            raise error(answer["message"])
        yield Page(**answer | {"lines": [Line(*line) for line in answer["lines"]]})


def _failure(said: str) -> TooLargeError | UnreadableError:
    advice = "Print it to a new PDF, or use the document that it was made from."
    if said.startswith("Traceback") and not said.endswith("MemoryError"):
        return UnreadableError(f"The PDF reader failed ({said.splitlines()[-1]}). {advice}")
    return TooLargeError(
        f"A page of this PDF is damaged, or needs more than the limit of {MAX_PDF_PAGE_SECONDS} "
        f"seconds or {MAX_PDF_MEMORY_BYTES // 1_000_000:,} MB of memory. {advice}"
    )
