"""Files and uploads to documents."""

import re
from pathlib import Path, PurePath

from readlevel.core.document import Document
from readlevel.readers.decoding import decode
from readlevel.readers.files import File, read_whole, reading, refuse_large_file
from readlevel.readers.formats import FORMAT_OF_EXTENSION, parse

_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:(?><!--.*?-->)\s*+)*+<(?:!doctype\s+html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def read_document(
    path: Path, *, format: str | None = None, encoding: str | None = None
) -> Document:
    """Read a file in the format that its extension names, unless `format` is set."""
    with reading(path):
        data = read_whole(File(str(path)))
    return read_bytes(data, str(path), format=format, encoding=encoding)


def read_bytes(
    data: bytes, name: str, *, format: str | None = None, encoding: str | None = None
) -> Document:
    """Read a file's content. `name` is for messages, and gives the format unless that is set."""
    with reading(name):
        refuse_large_file(len(data))
        decoded = decode(data, encoding)
        document = parse(decoded.text, format or format_of(name, decoded.text))
    return Document(document.source, document.blocks, (*decoded.warnings, *document.warnings))


def format_of(name: str, text: str) -> str:
    if format := FORMAT_OF_EXTENSION.get(PurePath(name).suffix.lower()):
        return format
    return "html" if _HTML_START.match(text) else "txt"
