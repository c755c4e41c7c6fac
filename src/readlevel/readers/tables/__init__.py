"""Tables to rows: one module for each family of formats."""

from pathlib import Path, PurePath

from readlevel.core.errors import UnreadableError
from readlevel.readers.files import File, reading
from readlevel.readers.tables.delimited import read_delimited
from readlevel.readers.tables.excel import read_excel
from readlevel.readers.tables.json_objects import read_json
from readlevel.readers.tables.parquet import read_parquet
from readlevel.readers.tables.table import Row, Table

__all__ = ["Row", "Table", "is_table", "read_table", "read_table_bytes"]

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".parquet": read_parquet,
}


def is_table(path: PurePath) -> bool:
    return path.suffix.lower() in _READERS


def read_table(path: Path, *, encoding: str | None = None) -> Table:
    """Find a table's columns. Its rows are read when they are asked for."""
    return _read(File(str(path)), encoding)


def read_table_bytes(data: bytes, name: str, *, encoding: str | None = None) -> Table:
    """Read a table in memory. `name` is for messages, and gives the format."""
    return _read(File(name, data), encoding)


def _read(file: File, encoding: str | None) -> Table:
    with reading(file.name):
        if file.extension not in _READERS:
            raise UnreadableError(f"This is not a table. Use one of {', '.join(_READERS)}.")
        return _READERS[file.extension](file, encoding)
