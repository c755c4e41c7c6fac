"""From a grid of cells to a table: finding the header, and naming each row's cells."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from readlevel.core.errors import DataError
from readlevel.readers.tables.table import TEXT_COLUMN, Row, Table, fold

SAMPLE_RECORDS = 100
_MAX_TITLE_RECORDS = 20
_MAX_NAME_LENGTH = 80
_NUMBER_OR_SENTENCE = re.compile(r"[-+]?[\d.,]+|.* .* .*[.!]|.*[。！]", re.DOTALL)


class Record(NamedTuple):
    """A row that is not wholly empty, before its cells have names. `line` counts from 1."""

    line: int
    cells: Sequence[str]
    error: str | None = None


Records = Generator[Record, None, None]


def take_sample(records: Records) -> list[Record]:
    with closing(records):
        return list(islice(records, SAMPLE_RECORDS))


def find_header(sample: Sequence[Record]) -> int:
    """The index of the header. A title or notes may stand above it."""
    top = sample[:_MAX_TITLE_RECORDS]
    for index, record in enumerate(top):
        if names_text_column(record):
            # Unless "text" is only a value, under a header that is just as wide.
            width = _filled(record)
            above = (i for i in range(index) if _filled(top[i]) >= width and _has_names(top[i]))
            return next(above, index)
    for index, record in enumerate(top):
        if _filled(record) > 1 and _has_names(record) and _heads(record, sample[index + 1 :]):
            # A space after each comma is a sign of prose in a file of one column.
            is_prose = index > 0 and all(cell.startswith(" ") for cell in record.cells[1:])
            if not is_prose:
                return index
    return 0


def names_text_column(record: Record) -> bool:
    return any(fold(cell) == TEXT_COLUMN for cell in record.cells if len(cell) < _MAX_NAME_LENGTH)


def _filled(record: Record) -> int:
    return sum(bool(cell.strip()) for cell in record.cells)


def _has_names(record: Record) -> bool:
    return not any(
        len(cell) > _MAX_NAME_LENGTH or _NUMBER_OR_SENTENCE.fullmatch(cell.strip())
        for cell in record.cells
    )


def _heads(header: Record, body: Sequence[Record]) -> bool:
    """Whether most of `body` fits under `header`, allowing for one column without a name."""
    room = _filled(header) + (not header.cells[0].strip())
    return 2 * sum(1 < _filled(record) <= room for record in body) > len(body)


def build_table(name: str, read_records: Callable[[], Records], warnings: Sequence[str]) -> Table:
    sample = take_sample(read_records())
    if not sample:
        raise DataError(f"{name}: the table is empty. It needs a row of column names, then texts.")
    index = find_header(sample)
    header, body = sample[index], sample[index + 1 :]
    if header.error:
        raise DataError(f"{name}:{header.line}: the column names cannot be read. {header.error}")
    positions, renamed = name_columns(header, body)
    columns = tuple(positions)
    width = _usual_width(header, body)

    def read_rows() -> Iterator[Row]:
        for line, cells, error in islice(read_records(), index + 1, None):
            where = f"{name}:{line}"
            if len(cells) > width or any(cell.strip() for cell in cells[len(header.cells) :]):
                error = (
                    f"The row has {len(cells)} cells, but the header has {len(header.cells)}. "
                    "Put quotation marks around a text that holds the separator."
                )
            if error:
                yield Row.broken(where, columns, error)
            elif not _is_filler(cells, header):
                # Fixed-width exports pad their cells with NULs.
                padded = [cell.rstrip("\0") for cell in cells] + [""] * (width - len(cells))
                yield Row(where, {column: padded[at] for column, at in positions.items()})

    return Table(name, columns, (*warnings, *_doubts(header, index), *renamed), read_rows)


def _is_filler(cells: Sequence[str], header: Record) -> bool:
    """Joined files repeat their header, and a table copied from a chat ends with a code fence."""
    return cells == ["```"] or (len(cells) > 1 and cells == header.cells)


def _doubts(header: Record, index: int) -> Iterator[str]:
    if index:
        yield f"The column names were found in row {header.line}. The rows above it were skipped."
    if not _has_names(header) and not names_text_column(header):
        yield (
            f"Row {header.line} was taken as the column names, but it looks like data. "
            "If it is, add a row of names above it."
        )


def _usual_width(header: Record, body: Sequence[Record]) -> int:
    """How many cells a row may have: some programs end each row with a separator."""
    usual = Counter(len(record.cells) for record in body).most_common(1)
    return max(len(header.cells), usual[0][0] if usual else 0)


def name_columns(header: Record, body: Sequence[Record]) -> tuple[dict[str, int], list[str]]:
    """The position of each column by a name of its own, and a warning for each one renamed."""
    positions: dict[str, int] = {}
    uses: Counter[str] = Counter()
    warnings = []
    for position, cell in enumerate(header.cells):
        name = " ".join(cell.split())
        if not name:
            if not any("".join(record.cells[position : position + 1]).strip() for record in body):
                continue
            name = f"column {position + 1}"
        unique = name
        uses[fold(name)] += 1
        if uses[fold(name)] > 1 or name in positions:
            unique = f"{name} (column {position + 1})"
            warnings.append(f"Two columns are called {name!r}. The later one is now {unique!r}.")
        positions[unique] = position
    return positions, warnings
