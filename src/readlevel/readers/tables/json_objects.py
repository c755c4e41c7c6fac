"""JSON Lines, and JSON files that hold a list of objects."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice

from readlevel.core.errors import DataError, UnreadableError
from readlevel.readers.decoding import Encoding
from readlevel.readers.files import File, refuse_large_file
from readlevel.readers.tables.cells import to_cell
from readlevel.readers.tables.lines import BAD_BYTE, BAD_BYTE_ERROR, encoding_of, read_lines
from readlevel.readers.tables.table import TEXT_COLUMN, Row, Table, fold

# A line's or an item's number, with its cells or else the reason why it has none.
Entry = tuple[int, dict[str, str] | str]
Entries = Generator[Entry, None, None]

_SAMPLE_ENTRIES = 1_000
# Not strict, so that a tab typed inside a string is accepted.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read_json(file: File, requested_encoding: str | None) -> Table:
    encoding = encoding_of(file, requested_encoding)
    read_entries: Callable[[], Entries] = partial(_read_lines, file, encoding)
    if not _has_an_object_a_line(file, encoding):
        read_entries = partial(_number_items, _read_items(file, encoding))
    with closing(read_entries()) as entries:
        columns = _find_columns(file, islice(entries, _SAMPLE_ENTRIES))

    def read_rows() -> Iterator[Row]:
        for number, cells in read_entries():
            if isinstance(cells, str):
                yield Row.broken(f"{file.name}:{number}", columns, cells)
            else:
                yield Row(f"{file.name}:{number}", _in_columns(cells, columns))

    return Table(file.name, columns, encoding.warnings, read_rows)


def _has_an_object_a_line(file: File, encoding: Encoding) -> bool:
    """People use both extensions for both layouts, so the content decides."""
    with closing(read_lines(file, encoding)) as lines:
        first = list(islice(filter(None, map(str.strip, lines)), 2))
    if len(first) == 2 and first[0].endswith(("}", "]")):
        return True
    if first and (first[0].startswith("[") or first[0] == "{"):
        return False
    return not first or file.extension != ".json"


def _read_lines(file: File, encoding: Encoding) -> Entries:
    with closing(read_lines(file, encoding)) as lines:
        for number, line in enumerate(lines, 1):
            if BAD_BYTE in line:
                yield number, BAD_BYTE_ERROR
            elif content := line.strip().removesuffix(","):
                try:
                    yield number, _to_cells(_DECODER.decode(content))
                except (ValueError, RecursionError) as error:
                    yield number, f"The line is not valid JSON ({_fault(error)}). Mend or drop it."


def _read_items(file: File, encoding: Encoding) -> list[object]:
    refuse_large_file(file.size())
    text = "".join(read_lines(file, encoding))
    if BAD_BYTE in text:
        raise UnreadableError(
            f"The file is not valid {encoding.name}. Name its encoding with --encoding."
        )
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        line = f" in line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UnreadableError(
            f"The file is not valid JSON{line} ({_fault(error)}). Mend it, or export it again."
        ) from error
    return _unwrap(value)


def _unwrap(value: object) -> list[object]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    # Exports often wrap the rows, as in {"data": [...]}.
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1 and TEXT_COLUMN not in map(fold, value):
        return lists[0]
    if all(isinstance(cell, dict | list) for cell in value.values()):
        raise UnreadableError(
            'The JSON is not a list of rows. Write it as [{"text": "…"}, …], '
            'which pandas does with orient="records".'
        )
    return [value]


def _number_items(items: list[object]) -> Entries:
    yield from enumerate(map(_to_cells, items), 1)


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return (
        "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    )


def _to_cells(value: object) -> dict[str, str] | str:
    if not isinstance(value, dict):
        return 'The row is not a JSON object. Write it as {"text": "…"}.'
    return {to_cell(key).strip(): to_cell(cell) for key, cell in value.items()}


def _find_columns(file: File, entries: Iterable[Entry]) -> tuple[str, ...]:
    columns: list[str] = []
    known: set[str] = set()
    errors = []
    for number, cells in entries:
        if isinstance(cells, str):
            errors.append(f"{file.name}:{number}: {cells}")
        else:
            columns += [key for key in cells if fold(key) not in known]
            known.update(map(fold, cells))
    if not columns:
        empty = f'{file.name}: the table is empty. It needs objects such as {{"text": "…"}}.'
        raise DataError(errors[0] if errors else empty)
    return tuple(columns)


def _in_columns(cells: dict[str, str], columns: tuple[str, ...]) -> dict[str, str]:
    if all(column in cells for column in columns):
        return {column: cells[column] for column in columns}
    # Joined files may spell a key as "Text" in one row and "text" in the next.
    folded = {fold(key): cell for key, cell in cells.items()}
    return {column: cells.get(column, folded.get(fold(column), "")) for column in columns}
