"""Bytes to documents, and tables to rows."""

from readlevel.readers.decoding import Decoded, decode
from readlevel.readers.documents import read_bytes, read_document
from readlevel.readers.folders import FoundFiles, find_files
from readlevel.readers.formats import FORMATS, parse
from readlevel.readers.tables import Row, Table, is_table, read_table, read_table_bytes

__all__ = [
    "FORMATS",
    "Decoded",
    "FoundFiles",
    "Row",
    "Table",
    "decode",
    "find_files",
    "is_table",
    "parse",
    "read_bytes",
    "read_document",
    "read_table",
    "read_table_bytes",
]
