"""What workbooks share, whatever their format: choosing a sheet, and writing numbers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial

from readlevel.core.errors import TooLargeError
from readlevel.core.limits import MAX_COLUMNS, MAX_SHEET_ROWS
from readlevel.readers.tables.grid import build_table, empty_table, take_sample
from readlevel.readers.tables.headers import find_header, names_column
from readlevel.readers.tables.table import Record, Records, Table, listed_names

Sheet = Callable[[], Records]


def read_workbook(
    name: str, sheets: Mapping[str, Sheet], text_column: str, warnings: Sequence[str] = ()
) -> Table:
    """The first sheet with the text column, else with several columns, else with any cell."""
    samples = {title: sample for title, read in sheets.items() if (sample := take_sample(read()))}
    if not samples:
        raise empty_table(name)
    title = max(samples, key=lambda title: _promise(samples[title], text_column))
    if others := [other for other in samples if other != title]:
        warnings = [
            f"Only the sheet {title!r} was read, not {listed_names(others)}. "
            "To read another sheet, save it as a file of its own.",
            *warnings,
        ]
    width = max(len(record.cells) for record in samples[title])
    return build_table(name, partial(_of_width, width, sheets[title]), text_column, warnings)


def _promise(sample: Sequence[Record], text_column: str) -> tuple[bool, bool]:
    header = sample[find_header(sample, text_column)]
    has_texts = names_column(header, text_column)
    return has_texts, has_texts or len(header.cells) > 1


def _of_width(width: int, sheet: Sheet) -> Records:
    """A note beside the table cannot shift a cell, as a stray comma can, so no row is too long."""
    with closing(sheet()) as records:
        for line, cells, _ in records:
            yield Record(line, [*cells[:width], *[""] * (width - len(cells))])


def refuse_large_sheet(row: int, columns: int) -> None:
    if row > MAX_SHEET_ROWS or columns > MAX_COLUMNS:
        raise TooLargeError(
            f"A sheet is past the limit of {MAX_SHEET_ROWS:,} rows or {MAX_COLUMNS:,} columns. "
            "Save its texts as CSV."
        )


def number_text(number: float) -> str:
    """A whole number without its .0, and any other in full."""
    return str(int(number) if isinstance(number, float) and number.is_integer() else number)
