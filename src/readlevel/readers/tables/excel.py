"""Excel workbooks (xlsx), read row by row."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any

from readlevel.core.errors import ReadlevelError, TooLargeError, UnreadableError
from readlevel.readers.binary import refuse_known_binary
from readlevel.readers.files import File, read_whole
from readlevel.readers.tables.table import Hints, Record, Records, Table
from readlevel.readers.tables.workbooks import number_text, read_workbook, refuse_large_sheet

_ROWS_AT_ONCE = 100
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")
_FORMAT_PART = re.compile(r'(0)|"([^"]*)"|\\(.)|([-/ ()])')
_ID_FORMAT = re.compile(f"(?:{_FORMAT_PART.pattern})++")
_UNCALCULATED = (
    "The program that wrote this workbook did not work out its formulas, so they read as empty "
    "or 0. Open it in a spreadsheet program and save it again."
)


def read_excel(file: File, hints: Hints) -> Table:
    from openpyxl.reader.excel import ExcelReader

    from readlevel.readers.tables.excel_archive import WorkbookArchive

    data = read_whole(file)
    if not data.startswith(b"PK"):
        refuse_known_binary(data)
    with _parsing():
        reader = ExcelReader(BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.archive = archive = WorkbookArchive(data)
        reader.read()
        # Libraries that write formulas, but cannot work them out, ask the next reader to.
        is_stale = b'fullCalcOnLoad="1"' in archive.read(reader.parser.workbook_part_name)
        notes = [_UNCALCULATED] if is_stale and archive.has_formulas else []
        sheets = {
            sheet.title: partial(_read_sheet, sheet)
            for sheet in reader.wb.worksheets
            if sheet.sheet_state == "visible"
        }
    return read_workbook(file.name, sheets, hints.text_column, notes)


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        # openpyxl warns about styles and extensions, which have no bearing on the cells.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ReadlevelError, MemoryError):
        raise
    except Exception as error:  # Damage surfaces as almost any error of zip, XML or openpyxl.
        if isinstance(error.__cause__, TooLargeError):
            raise error.__cause__ from None
        raise UnreadableError(
            "This is not an xlsx workbook, or it is damaged. "
            "Open it in a spreadsheet program and save it again, as .xlsx or .csv."
        ) from error


def _read_sheet(sheet: Any) -> Records:  # noqa: ANN401 (the stubs lack read-only sheets)
    # Some programs record a wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        # Warnings must not stay muted while the caller works on a row.
        with _parsing():
            records = [_to_record(*row) for row in islice(rows, _ROWS_AT_ONCE)]
        if not records:
            return
        yield from (record for record in records if record.cells)


def _to_record(number: int, row: tuple[Any, ...]) -> Record:
    refuse_large_sheet(number, len(row))
    cells = ["" if c.value is None else _to_string(c.value, c.number_format) for c in row]
    while cells and not cells[-1].strip():
        cells.pop()
    return Record(number, cells)


def _to_string(value: object, number_format: str | None) -> str:
    """A cell much as the spreadsheet shows it."""
    match value:
        case str():
            return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float():
            return _as_id(number_text(value), (number_format or "").partition(";")[0])
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)


def _as_id(number: str, number_format: str) -> str:
    """An id such as 007 or T-0012 is often a number with the format 000 or "T-"0000."""
    if not (number.isdigit() and "00" in number_format and _ID_FORMAT.fullmatch(number_format)):
        return number
    parts = _FORMAT_PART.findall(number_format)
    places = [place for place, (zero, *_) in enumerate(parts) if zero]
    shown = ["".join(part) for part in parts]
    digits = number.zfill(len(places))
    for place in reversed(places):
        shown[place] = digits if place == places[0] else digits[-1]
        digits = digits[:-1]
    return "".join(shown) if places else number
