"""Excel workbooks (xlsx)."""

import re
import warnings
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from typing import Any

from readlevel.core.errors import ReadlevelError, TooLargeError, UnreadableError
from readlevel.core.limits import MAX_FILE_BYTES
from readlevel.readers.binary import refuse_known_binary
from readlevel.readers.files import File, read_whole
from readlevel.readers.tables.grid import (
    SAMPLE_RECORDS,
    Record,
    Records,
    build_table,
    find_header,
    names_text_column,
)
from readlevel.readers.tables.table import Table

_MAX_UNPACKED_BYTES = 10 * MAX_FILE_BYTES
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-F])_")


def read_excel(file: File, _encoding: str | None) -> Table:
    """Read the first visible sheet that has a `text` column, or else the first with any cells."""
    sheets = _read_sheets(read_whole(file))
    title = next(filter(lambda title: _has_texts(sheets[title]), sheets), next(iter(sheets), ""))
    records = sheets.get(title, [])
    notes = []
    if others := [repr(other) for other in sheets if other != title]:
        notes.append(
            f"Only the sheet {title!r} was read, not {', '.join(others)}. "
            "To read another sheet, save it as a file of its own."
        )

    def read_records() -> Records:
        yield from records

    return build_table(file.name, read_records, notes)


def _has_texts(records: list[Record]) -> bool:
    return names_text_column(records[find_header(records[:SAMPLE_RECORDS])])


def _read_sheets(data: bytes) -> dict[str, list[Record]]:
    """The visible sheets that are not empty, by title."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    try:
        with ZipFile(BytesIO(data)) as archive:
            _refuse_large_content(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns about styles and extensions, which have no bearing on the cells.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: records for sheet in visible if (records := _read_sheet(sheet))}
    except ReadlevelError:
        raise
    except Exception as error:  # Damage surfaces as almost any error of zip, XML or openpyxl.
        if not data.startswith(b"PK"):
            refuse_known_binary(data)
        raise UnreadableError(
            "This is not an xlsx workbook, or it is damaged. "
            "Open it in a spreadsheet program and save it again, as .xlsx or .csv."
        ) from error


def _refuse_large_content(size: int) -> None:
    if size > _MAX_UNPACKED_BYTES:
        raise TooLargeError(
            f"The workbook unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 1_000_000} "
            "MB. Save it as CSV, which has no limit."
        )


def _read_sheet(sheet: Any) -> list[Record]:  # noqa: ANN401 (the stubs lack read-only sheets)
    # Some programs record a wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    rows: Iterable[Iterable[Any]] = sheet.iter_rows()
    records = []
    for number, row in enumerate(rows, 1):
        cells = [_to_string(cell.value, cell.number_format) for cell in row]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            records.append(Record(number, cells))
    # A note beside the table cannot shift a cell, as a stray comma can: it is one more column.
    width = max((len(record.cells) for record in records), default=0)
    return [Record(line, [*cells, *[""] * (width - len(cells))]) for line, cells, _ in records]


def _to_string(value: object, number_format: str | None) -> str:
    """A cell much as the spreadsheet shows it."""
    match value:
        case None:
            return ""
        case str():
            return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float() if float(value).is_integer():
            # An id such as 007 is often the number 7 with the format 000.
            digits = len(number_format) if number_format and not number_format.strip("0") else 0
            return str(int(value)).zfill(digits)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)
