"""Finding the row that names a grid's columns, and giving each column a name of its own."""

import re
from collections import Counter
from collections.abc import Sequence

from readlevel.readers.tables.table import Record, fold

_MAX_TITLE_RECORDS = 20
_MAX_NAME_LENGTH = 80
_NUMBER_OR_SENTENCE = re.compile(r"[-+]?[\d.,]+|.* .* .*[.!]|.*[。！]", re.DOTALL)


def find_header(sample: Sequence[Record], text_column: str) -> int:
    """The index of the header. A title or notes may stand above it."""
    top = sample[:_MAX_TITLE_RECORDS]
    for index, record in enumerate(top):
        if names_column(record, text_column):
            # Unless "text" is only a value, under a header that is just as wide.
            width = _filled(record)
            above = (i for i in range(index) if _filled(top[i]) >= width and has_names(top[i]))
            return next(above, index)
    for index, record in enumerate(top):
        if _filled(record) > 1 and has_names(record) and _heads(record, sample[index + 1 :]):
            # A space after each comma is a sign of prose in a file of one column.
            is_prose = index > 0 and all(cell.startswith(" ") for cell in record.cells[1:])
            if not is_prose:
                return index
    return 0


def names_column(record: Record, name: str) -> bool:
    folded = fold(name)
    return any(fold(cell) == folded for cell in record.cells if len(cell) < _MAX_NAME_LENGTH)


def has_names(record: Record) -> bool:
    return not any(
        len(cell) > _MAX_NAME_LENGTH or _NUMBER_OR_SENTENCE.fullmatch(cell.strip())
        for cell in record.cells
    )


def _filled(record: Record) -> int:
    return sum(bool(cell.strip()) for cell in record.cells)


def _heads(header: Record, body: Sequence[Record]) -> bool:
    """Whether most of `body` fits under `header`, allowing for one column without a name."""
    room = _filled(header) + (not header.cells[0].strip())
    return 2 * sum(1 < _filled(record) <= room for record in body) > len(body)


def name_columns(header: Record, body: Sequence[Record]) -> tuple[dict[str, int], list[str]]:
    """The position of each column by a name of its own, and a warning for each one renamed."""
    positions: dict[str, int] = {}
    uses: Counter[str] = Counter()
    warnings = []
    for position, cell in enumerate(header.cells):
        name = " ".join(cell.replace("\ufeff", "").split())
        if not name:
            if not any("".join(record.cells[position : position + 1]).strip() for record in body):
                continue
            name = f"column {position + 1}"
        unique = name
        uses[fold(name)] += 1
        if uses[fold(name)] > 1 or name in positions:
            unique = f"{name} (column {position + 1})"
            warnings.append(f"Two columns are called {name!r}. The later one is now {unique!r}.")
        positions[unique] = position
    return positions, warnings
