"""Tables to rows: one module for each family of formats."""

from pathlib import Path, PurePath

from readlevel.core.errors import UnreadableError
from readlevel.readers.binary import refuse_known_binary
from readlevel.readers.decoding import CHUNK_BYTES
from readlevel.readers.files import File, reading
from readlevel.readers.tables.delimited import read_delimited
from readlevel.readers.tables.excel import read_excel
from readlevel.readers.tables.json_objects import read_json
from readlevel.readers.tables.parquet import read_parquet
from readlevel.readers.tables.table import TEXT_COLUMN, Hints, Row, Slice, Table

__all__ = ["Row", "Slice", "Table", "is_table", "read_table", "read_table_bytes"]


def _read_ods(file: File, hints: Hints) -> Table:
    # Its zip and XML modules would slow the start of every command.
    from readlevel.readers.tables.ods import read_ods

    return read_ods(file, hints)


_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".ods": _read_ods,
    ".parquet": read_parquet,
}
# Excel exports "Unicode Text" as .txt, but most such files are documents.
_READERS_ON_REQUEST = _READERS | {".txt": read_delimited}


def is_table(path: PurePath) -> bool:
    return path.suffix.lower() in _READERS


def read_table(path: Path, *, encoding: str | None = None, text_column: str | None = None) -> Table:
    """Find a table's columns. Its rows are read when they are asked for.

    `text_column` helps to find the sheet and the header, where the column is not called `text`.
    """
    return _read(File(str(path)), Hints(encoding, text_column or TEXT_COLUMN))


def read_table_bytes(
    data: bytes, name: str, *, encoding: str | None = None, text_column: str | None = None
) -> Table:
    """Read a table in memory. `name` is for messages, and gives the format."""
    return _read(File(name, data), Hints(encoding, text_column or TEXT_COLUMN))


def _read(file: File, hints: Hints) -> Table:
    with reading(file.name):
        if reader := _READERS_ON_REQUEST.get(file.extension):
            return reader(file, hints)
        with file.open() as stream:
            refuse_known_binary(stream.read(CHUNK_BYTES))
        raise UnreadableError(f"This is not a table. Use one of {', '.join(_READERS)}.")
