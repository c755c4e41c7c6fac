"""Files and uploads to documents."""

import re
from pathlib import Path, PurePath

from readlevel.core.document import Document
from readlevel.readers.decoding import decode
from readlevel.readers.files import File, read_whole, reading, refuse_large_file
from readlevel.readers.formats import FORMAT_OF_EXTENSION, parse
from readlevel.readers.packed import read_packed

_HTML_START = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:(?><!--.*?-->)\s*+)*+<(?:!doctype\s+html|html)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# Files whose markup or code no reader here can tell from their prose.
_OTHER_MARKUP = re.compile(
    r"\.(?:adoc|asciidoc|dita|eml|ipynb|js|org|py|qmd|rmd|srt|tex|textile|toml|typ|vtt|wiki|xml|ya?ml)"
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
    """Read a file's content. `name` is for messages, and gives a text's format if none is set."""
    with reading(name):
        refuse_large_file(len(data))
        if packed := read_packed(data, name):
            return packed
        decoded = decode(data, encoding)
        format = format or format_of(name, decoded.text)
        document = parse(decoded.text, format)
    doubts = _doubts(name) if format == "txt" else ()
    warnings = (*decoded.warnings, *(doubts or document.warnings))
    return Document(document.source, document.blocks, warnings)


def _doubts(name: str) -> tuple[str, ...]:
    if not _OTHER_MARKUP.fullmatch(extension := PurePath(name).suffix.lower()):
        return ()
    return (
        f"There is no reader for {extension} files. This one was read as plain text, so its "
        "markup or code counts as words. Convert it to plain text, Markdown or HTML.",
    )


def format_of(name: str, text: str) -> str:
    if format := FORMAT_OF_EXTENSION.get(PurePath(name).suffix.lower()):
        return format
    return "html" if _HTML_START.match(text) else "txt"
