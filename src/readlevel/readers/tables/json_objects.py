"""JSON files: a list of objects, or else JSON Lines."""

import json
from contextlib import closing
from itertools import islice

from readlevel.core.errors import DataError, TooLargeError, UnreadableError
from readlevel.readers.decoding import Encoding
from readlevel.readers.files import File, refuse_large_file
from readlevel.readers.tables.json_lines import read_json_lines
from readlevel.readers.tables.json_rows import (
    DECODER,
    TOO_DEEP,
    Entries,
    fault,
    find_columns,
    to_cells,
    to_rows,
)
from readlevel.readers.tables.lines import BAD_BYTE, encoding_of, read_lines
from readlevel.readers.tables.table import Hints, Table, fold


def read_json(file: File, hints: Hints) -> Table:
    encoding = encoding_of(file, hints.encoding)
    if _has_an_object_a_line(file, encoding):
        return read_json_lines(file, encoding)
    items = _unwrap(file.name, _read_value(file, encoding), hints.text_column)
    columns = find_columns(file, _number_items(items))
    return Table(
        file.name,
        columns,
        encoding.warnings,
        lambda: to_rows(file.name, _number_items(items), columns),
        likely_rows=len(items),
    )


def _has_an_object_a_line(file: File, encoding: Encoding) -> bool:
    """People use both extensions for both layouts, so the content decides."""
    with closing(read_lines(file, encoding)) as lines:
        first = list(islice(filter(None, map(str.strip, lines)), 2))
    if len(first) == 2 and first[0].endswith(("}", "]")) and first[1][0] not in ",]":
        return True
    if first and (first[0].startswith("[") or first[0] == "{"):
        return False
    return not first or file.extension != ".json"


def _read_value(file: File, encoding: Encoding) -> object:
    refuse_large_file(file.size())
    text = "".join(read_lines(file, encoding))
    if BAD_BYTE in text:
        raise UnreadableError(
            f"The file is not valid {encoding.name}. Name its encoding with --encoding."
        )
    try:
        return DECODER.decode(text)
    except RecursionError:
        raise TooLargeError(f"The file is {TOO_DEEP}") from None
    except ValueError as error:
        line = f" in line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UnreadableError(
            f"The file is not valid JSON{line} ({fault(error)}). Mend it, or export it again."
        ) from error


def _unwrap(name: str, value: object, text_column: str) -> list[object]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    # Exports often wrap the rows, as in {"data": [...]}.
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1 and fold(text_column) not in map(fold, value):
        return lists[0]
    if all(isinstance(cell, dict | list) for cell in value.values()):
        raise DataError(
            f'{name}: The JSON is not a list of rows. Write it as [{{"text": "…"}}, …], '
            'which pandas does with orient="records".'
        )
    return [value]


def _number_items(items: list[object]) -> Entries:
    yield from enumerate(map(to_cells, items), 1)
