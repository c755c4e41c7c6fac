"""JSON objects to the rows of a table."""

import json
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice

from readlevel.core.errors import DamagedTableError, DataError
from readlevel.core.limits import MAX_JSON_DEPTH
from readlevel.readers.files import File
from readlevel.readers.tables.cells import to_cell
from readlevel.readers.tables.table import Row, fold, refuse_many_columns

# A line's or an item's number, with its cells or else the reason why it has none.
Entry = tuple[int, dict[str, str] | str]
Entries = Generator[Entry, None, None]

_SAMPLE_ENTRIES = 1_000
TOO_DEEP = f"nested more than {MAX_JSON_DEPTH} levels deep. Keep only the columns that you need."
# Not strict, so that a tab typed inside a string is accepted.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def to_rows(name: str, entries: Entries, columns: tuple[str, ...]) -> Iterator[Row]:
    for number, cells in entries:
        if isinstance(cells, str):
            yield Row.broken(f"{name}:{number}", columns, cells)
        else:
            yield Row(f"{name}:{number}", _in_columns(cells, columns))


def fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "a number is too long"


def to_cells(value: object) -> dict[str, str] | str:
    if not isinstance(value, dict):
        return 'The row is not a JSON object. Write it as {"text": "…"}.'
    if _is_too_deep(value):
        return f"The row is {TOO_DEEP}"
    return {to_cell(key).strip(): to_cell(cell) for key, cell in value.items()}


def _is_too_deep(row: dict[str, object]) -> bool:
    level: Iterable[object] = row.values()
    for _ in range(MAX_JSON_DEPTH):
        if not (nested := [each for each in level if isinstance(each, dict | list)]):
            return False
        level = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in nested)
    return True


def find_columns(file: File, entries: Iterable[Entry]) -> tuple[str, ...]:
    columns: list[str] = []
    known: set[str] = set()
    errors = []
    for number, cells in islice(entries, _SAMPLE_ENTRIES):
        if isinstance(cells, str):
            errors.append(f"{file.name}:{number}: {cells}")
        else:
            columns += [key for key in cells if fold(key) not in known]
            known.update(map(fold, cells))
            refuse_many_columns(len(columns))
    if not columns:
        empty = f'{file.name}: the table is empty. It needs objects such as {{"text": "…"}}.'
        raise DamagedTableError(errors[0]) if errors else DataError(empty)
    return tuple(columns)


def _in_columns(cells: dict[str, str], columns: tuple[str, ...]) -> dict[str, str]:
    if all(column in cells for column in columns):
        return {column: cells[column] for column in columns}
    # Joined files may spell a key as "Text" in one row and "text" in the next.
    folded = {fold(key): cell for key, cell in cells.items()}
    return {column: cells.get(column, folded.get(fold(column), "")) for column in columns}
