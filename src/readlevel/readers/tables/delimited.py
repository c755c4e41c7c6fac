"""CSV and TSV: finding the separator."""

import re
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

from readlevel.readers.decoding import Encoding
from readlevel.readers.files import File
from readlevel.readers.tables.grid import build_table, take_sample
from readlevel.readers.tables.headers import find_header, names_column
from readlevel.readers.tables.lines import encoding_of, read_lines
from readlevel.readers.tables.records import NO_SEPARATOR, split_records
from readlevel.readers.tables.table import Hints, Record, Records, Table

_SEPARATORS = "\t,;|"
# What a Chinese keyboard types. They are common in prose, so only a header can vouch for them.
_WIDE_SEPARATORS = "，；"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


def read_delimited(file: File, hints: Hints) -> Table:
    encoding = encoding_of(file, hints.encoding)
    with closing(read_lines(file, encoding)) as lines:
        declared = _SEPARATOR_LINE.fullmatch(next(lines, ""))
    read_records = partial(_read_records, file, encoding, 1 if declared else 0)

    candidates = declared[1] if declared else _SEPARATORS + _WIDE_SEPARATORS
    separator = max(
        candidates, key=lambda each: _fit(take_sample(read_records(each)), each, hints.text_column)
    )
    sample = take_sample(read_records(separator))
    names = sample[find_header(sample, hints.text_column)].cells if sample else ()
    if len(names) == 1:
        separator = NO_SEPARATOR
    elif all(name.startswith(" ") for name in names[1:]):
        separator += " "
    records = partial(read_records, separator)
    table = build_table(file.name, records, hints.text_column, encoding.warnings)
    sampled = "".join(",".join(record.cells) + "\n" for record in sample)
    return replace(
        table,
        separator=None if separator == NO_SEPARATOR else separator[0],
        likely_rows=file.size()
        * (len(sample) - 1)
        // len(sampled.encode(encoding.name, "replace")),
    )


def _read_records(file: File, encoding: Encoding, skip: int, separator: str) -> Records:
    with closing(read_lines(file, encoding)) as lines:
        yield from split_records(enumerate(islice(lines, skip, None), skip + 1), separator)


def _fit(sample: list[Record], separator: str, text_column: str) -> tuple[float, ...]:
    """How well a separator explains the first rows: the higher, the better."""
    if not sample:
        # Only the right separator makes a file of nothing but separators empty.
        return (2,)
    index = find_header(sample, text_column)
    header, body = sample[index], sample[index + 1 :]
    width = len(header.cells)
    fitting = sum(len(record.cells) == width for record in body) / len(body) if body else 1
    has_texts = names_column(header, text_column)
    if separator in _WIDE_SEPARATORS and not has_texts:
        return (-1,)
    return has_texts, width > 1, fitting, -index, width
