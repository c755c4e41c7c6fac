"""reStructuredText, with Sphinx's roles and directives."""

import re
from collections.abc import Iterator, Sequence

from readlevel.core.document import Block
from readlevel.readers.rst.collector import Collector
from readlevel.readers.rst.states import parse_lines

_PART_LINES = 500
_SIMPLE_TABLE_BORDER = re.compile(r"=+(?: +=+)+")
_FRESH_START = re.compile(r"\w|\.\. ")


def find_blocks(text: str) -> list[Block]:
    collector = Collector(text)
    for part in _parts(collector.lines):
        parse_lines(part, collector)
    return collector.finish()


def _parts(lines: Sequence[str]) -> Iterator[range]:
    """Runs of lines that can be parsed alone: docutils copies all later lines for every list."""
    start = 0
    in_table = False
    for number in range(1, len(lines)):
        before, line = lines[number - 1], lines[number]
        if _SIMPLE_TABLE_BORDER.fullmatch(before):
            in_table = bool(line)
        if number - start >= _PART_LINES and not (before or in_table) and _FRESH_START.match(line):
            yield range(start, number)
            start = number
    yield range(start, len(lines))
