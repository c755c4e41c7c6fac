"""From a grid of cells to a table: naming each row's cells, and saying what looks wrong."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice

from readlevel.core.errors import DamagedTableError, DataError
from readlevel.readers.tables.headers import find_header, has_names, name_columns, names_column
from readlevel.readers.tables.table import Record, Records, Row, Table, refuse_many_columns

_SAMPLE_RECORDS = 100
_SAMPLE_CHARACTERS = 5_000_000
_LONGEST_IN_EXCEL = 32_767


def take_sample(records: Records) -> list[Record]:
    sample, characters = [], 0
    with closing(records):
        for record in islice(records, _SAMPLE_RECORDS):
            sample.append(record)
            characters += len(record.cells) + sum(map(len, record.cells))
            if characters > _SAMPLE_CHARACTERS:
                break
    return sample


def empty_table(name: str) -> DataError:
    return DataError(f"{name}: the table is empty. It needs a row of column names, then texts.")


def build_table(
    name: str, read_records: Callable[[], Records], text_column: str, warnings: Sequence[str]
) -> Table:
    sample = take_sample(read_records())
    if not sample:
        raise empty_table(name)
    index = find_header(sample, text_column)
    header, body = sample[index], sample[index + 1 :]
    if header.error:
        raise DamagedTableError(
            f"{name}:{header.line}: the column names cannot be read. {header.error}"
        )
    refuse_many_columns(len(header.cells))
    positions, renamed = name_columns(header, body)
    if not positions:
        raise empty_table(name)
    width = _usual_width(header, body)
    last = max(positions.values())

    def read_rows() -> Iterator[Row]:
        for line, cells, error in islice(read_records(), index + 1, None):
            if len(cells) > width or any(cell.strip() for cell in cells[len(header.cells) :]):
                error = error or (
                    f"The row has {len(cells)} cells, but the header has {len(header.cells)}. "
                    "Put quotation marks around a text that holds the separator."
                )
                cells = [*cells[:last], ",".join(cells[last:])]
            if error or not _is_filler(cells, header):
                # Fixed-width exports pad their cells with NULs.
                padded = [cell.rstrip("\0") for cell in cells] + [""] * (width - len(cells))
                named = {column: padded[at] for column, at in positions.items()}
                yield Row(f"{name}:{line}", named, error)

    doubts = [*_header_doubts(header, index, text_column), *renamed]
    return Table(
        name, tuple(positions), (*warnings, *doubts, *_body_doubts(header, body, last)), read_rows
    )


def _is_filler(cells: Sequence[str], header: Record) -> bool:
    """Joined files repeat their header, and a table copied from a chat ends with a code fence."""
    return cells == ["```"] or (len(cells) > 1 and cells == header.cells)


def _header_doubts(header: Record, index: int, text_column: str) -> Iterator[str]:
    if index:
        yield f"The column names were found in row {header.line}. The rows above it were skipped."
    if not has_names(header) and not names_column(header, text_column):
        yield (
            f"Row {header.line} was taken as the column names, but it looks like data. "
            "If it is, add a row of names above it."
        )


def _body_doubts(header: Record, body: Sequence[Record], last_column: int) -> Iterator[str]:
    sound = [record for record in body if not (record.error or _is_filler(record.cells, header))]
    if short := next((record for record in sound if len(record.cells) <= last_column), None):
        yield (
            f"Row {short.line} has fewer cells than the header, so its last columns are empty. "
            "If a text runs over several lines, put quotation marks around it."
        )
    if full := next((each for each in sound if _LONGEST_IN_EXCEL in map(len, each.cells)), None):
        yield (
            f"A cell in row {full.line} has {_LONGEST_IN_EXCEL:,} characters, which is where Excel "
            "cuts a text short. Give longer texts as files, or in a table that Excel has not saved."
        )


def _usual_width(header: Record, body: Sequence[Record]) -> int:
    """How many cells a row may have: some programs end each row with a separator."""
    usual = Counter(len(record.cells) for record in body).most_common(1)
    return max(len(header.cells), usual[0][0] if usual else 0)
