"""Reading a table's file line by line, in its encoding."""

import codecs
from collections.abc import Generator
from functools import partial
from pathlib import Path

from readlevel.readers.decoding import CHUNK_BYTES, Encoding, find_encoding

# No decoder yields a lone surrogate, so unlike U+FFFD it can only mean a bad byte.
BAD_BYTE = "\udcff"
BAD_BYTE_ERROR = (
    "The row has bytes that do not fit the encoding of the file. "
    "Save the file as UTF-8, or name its encoding with --encoding."
)
_MARK_BAD_BYTES = "readlevel.mark"


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return BAD_BYTE, error.end


codecs.register_error(_MARK_BAD_BYTES, _mark)


def encoding_of(path: Path, requested: str | None) -> Encoding:
    with path.open("rb") as file:
        return find_encoding(iter(partial(file.read, CHUNK_BYTES), b""), requested)


def read_lines(path: Path, encoding: Encoding) -> Generator[str, None, None]:
    """The lines with their ends. What cannot be decoded becomes `BAD_BYTE`."""
    with path.open(encoding=encoding.name, errors=_MARK_BAD_BYTES, newline="") as file:
        for line in file:
            # Files that were joined have a byte-order mark at each joint, and DOS ends on Ctrl-Z.
            yield line.lstrip("\ufeff").removesuffix("\x1a")
