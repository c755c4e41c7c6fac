"""CSV and TSV: finding the separator."""

import re
from contextlib import closing
from functools import partial
from itertools import islice

from readlevel.readers.decoding import Encoding
from readlevel.readers.files import File
from readlevel.readers.tables.grid import (
    Record,
    Records,
    build_table,
    find_header,
    names_text_column,
    take_sample,
)
from readlevel.readers.tables.lines import encoding_of, read_lines
from readlevel.readers.tables.records import NO_SEPARATOR, split_records
from readlevel.readers.tables.table import Table

_SEPARATORS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)


def read_delimited(file: File, requested_encoding: str | None) -> Table:
    encoding = encoding_of(file, requested_encoding)
    with closing(read_lines(file, encoding)) as lines:
        declared = _SEPARATOR_LINE.fullmatch(next(lines, ""))
    read_records = partial(_read_records, file, encoding, 1 if declared else 0)

    samples = {
        separator: take_sample(read_records(separator))
        for separator in (declared[1] if declared else _SEPARATORS)
    }
    separator = max(samples, key=lambda separator: _fit(samples[separator]))
    sample = samples[separator]
    names = sample[find_header(sample)].cells if sample else ()
    if len(names) == 1:
        separator = NO_SEPARATOR
    elif all(name.startswith(" ") for name in names[1:]):
        separator += " "
    return build_table(file.name, partial(read_records, separator), encoding.warnings)


def _read_records(file: File, encoding: Encoding, skip: int, separator: str) -> Records:
    with closing(read_lines(file, encoding)) as lines:
        yield from split_records(enumerate(islice(lines, skip, None), skip + 1), separator)


def _fit(sample: list[Record]) -> tuple[float, ...]:
    """How well a separator explains the first rows: the higher, the better."""
    if not sample:
        # Only the right separator makes a file of nothing but separators empty.
        return (2,)
    index = find_header(sample)
    header, body = sample[index], sample[index + 1 :]
    width = len(header.cells)
    fitting = sum(len(record.cells) == width for record in body) / len(body) if body else 1
    return names_text_column(header), width > 1, fitting, -index, width
