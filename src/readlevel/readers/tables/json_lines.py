"""JSON Lines: an object on each line."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from io import TextIOWrapper
from itertools import islice

from readlevel.readers.decoding import Encoding
from readlevel.readers.files import File
from readlevel.readers.tables.json_rows import (
    DECODER,
    TOO_DEEP,
    Entries,
    fault,
    find_columns,
    to_cells,
    to_rows,
)
from readlevel.readers.tables.lines import BAD_BYTE, BAD_BYTE_ERROR, bounded_lines, read_lines
from readlevel.readers.tables.table import Row, Slice, Table

_MOST_SLICE_BYTES = 32_000_000
# In these, the bytes of a line end are never part of another character.
_SLICEABLE = ("utf-8", "utf-8-sig", "ascii", "cp1252", "mac-roman", "gb18030", "cp950")
_SAMPLE_LINES = 100


def read_json_lines(file: File, encoding: Encoding) -> Table:
    with closing(_read_lines(file, encoding)) as entries:
        columns = find_columns(file, entries)
    with closing(read_lines(file, encoding)) as lines:
        sizes = [
            len(line.encode(encoding.name, "replace")) for line in islice(lines, _SAMPLE_LINES)
        ]
    is_sliceable = file.content is None and encoding.name in _SLICEABLE
    return Table(
        file.name,
        columns,
        encoding.warnings,
        lambda: to_rows(file.name, _read_lines(file, encoding), columns),
        likely_rows=file.size() * len(sizes) // sum(sizes),
        cut=partial(_cut, file, encoding, columns) if is_sliceable else None,
    )


def _read_lines(file: File, encoding: Encoding, first_line: int = 1) -> Entries:
    with closing(read_lines(file, encoding)) as lines:
        for number, line in enumerate(lines, first_line):
            if BAD_BYTE in line:
                yield number, BAD_BYTE_ERROR
            elif content := line.strip().removesuffix(","):
                try:
                    yield number, to_cells(DECODER.decode(content))
                except RecursionError:
                    yield number, f"The row is {TOO_DEEP}"
                except ValueError as error:
                    yield number, f"The line is not valid JSON ({fault(error)}). Mend or drop it."


def _cut(file: File, encoding: Encoding, columns: tuple[str, ...], most: int) -> Iterator[Slice]:
    # In Latin-1, a line has as many characters as bytes.
    with TextIOWrapper(file.open(), "latin-1", newline="") as stream:
        sizes = map(len, bounded_lines(stream))
        start, first_line = 0, 1
        while True:
            size = count = 0
            while count < most and size < _MOST_SLICE_BYTES and (more := next(sizes, 0)):
                size, count = size + more, count + 1
            if not count:
                return
            read = partial(_read_slice, file, encoding, columns, start, size, first_line)
            yield Slice(file.name, count, read)
            start, first_line = start + size, first_line + count


def _read_slice(
    file: File, encoding: Encoding, columns: tuple[str, ...], start: int, size: int, line: int
) -> Iterator[Row]:
    with file.open() as stream:
        stream.seek(start)
        part = File(file.name, stream.read(size))
    return to_rows(file.name, _read_lines(part, encoding, line), columns)
