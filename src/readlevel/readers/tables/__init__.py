"""Tables to rows: one module for each family of formats."""

from pathlib import Path

from readlevel.core.errors import UnreadableError
from readlevel.readers.files import reading
from readlevel.readers.tables.delimited import read_delimited
from readlevel.readers.tables.excel import read_excel
from readlevel.readers.tables.json_objects import read_json
from readlevel.readers.tables.table import Row, Table

__all__ = ["Row", "Table", "is_table", "read_table"]

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".xlsx": read_excel,
}


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def read_table(path: Path, *, encoding: str | None = None) -> Table:
    """Find a table's columns. Its rows are read when they are asked for."""
    with reading(path):
        if not is_table(path):
            raise UnreadableError(f"This is not a table. Use one of {', '.join(_READERS)}.")
        return _READERS[path.suffix.lower()](path, encoding)
