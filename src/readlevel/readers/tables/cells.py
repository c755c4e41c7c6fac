"""Typed values, as JSON and Parquet have them, to the strings that a table's cells are."""

import json
import math
import re

from readlevel.readers.tables.table import NotText

_SURROGATE = re.compile("[\ud800-\udfff]")


def to_cell(value: object) -> str:
    match value:
        case str():
            return _writable(value.rstrip("\0"))
        case None:
            return ""
        case bool() | list() | dict():
            return NotText(_writable(json.dumps(value, ensure_ascii=False, default=to_cell)))
        case float() if math.isnan(value):
            return ""
        case bytes():
            return _from_bytes(value)
        case _:
            return str(value)


def _writable(text: str) -> str:
    # Half an emoji, left by a cut in the wrong place, could not be written out again.
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _from_bytes(data: bytes) -> str:
    # Some programs store strings in Parquet without marking them as such.
    try:
        return data.decode()
    except UnicodeDecodeError:
        return NotText("binary data")
