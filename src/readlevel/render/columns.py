"""The columns of a table of results: their order, their headings and their kinds of value."""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum

from readlevel.render.pieces import Piece

Cell = str | float | None

FIRST = ("source", "id", "status", "language", "model", "difficulty")
LAST = ("warnings", "message")
# Stands before the name of a column that was in the input, which may be any name.
KEPT = "input:"

_RENAMED = "readlevel_"
# A spreadsheet keeps 15 digits.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = re.compile(r"-?[0-9]{1,15}\.[0-9]+")


class Kind(IntEnum):
    """Each can hold the values of those before it."""

    EMPTY = 0
    WHOLE = 1
    DECIMAL = 2
    TEXT = 3


_KIND_OF_TYPE = {type(None): Kind.EMPTY, int: Kind.WHOLE, float: Kind.DECIMAL}


def in_order(columns: Collection[str]) -> list[str]:
    """The input's columns come first, and its ids are among them."""
    kept = [column for column in columns if column.startswith(KEPT)]
    placed = {*kept, *LAST, *(["id"] if kept else [])}
    return [*kept, *(column for column in columns if column not in placed), *LAST]


def all_columns(pieces: Iterable[Piece]) -> dict[str, int]:
    """Each language and each input table has its own, so any piece may add some."""
    kinds: dict[str, int] = dict.fromkeys((*FIRST, *LAST), Kind.EMPTY)
    for piece in pieces:
        for column, kind in piece.columns.items():
            kinds[column] = max(kind, kinds.get(column, kind))
    return {column: kinds[column] for column in in_order(kinds)}


def headings(columns: Collection[str]) -> list[str]:
    """The input's columns keep their names, and a result with one of those gives way."""
    taken = {column.removeprefix(KEPT).casefold() for column in columns if column.startswith(KEPT)}

    def heading(column: str) -> str:
        return heading(_RENAMED + column) if column.casefold() in taken else column

    return [each.removeprefix(KEPT) if each.startswith(KEPT) else heading(each) for each in columns]


def kinds_of(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> dict[str, int]:
    kinds: dict[str, int] = {}
    for place, column in enumerate(columns):
        kind_of = _kind_of_written if column.startswith(KEPT) else _kind_of_result
        kinds[column] = max((kind_of(row[place]) for row in rows), default=Kind.EMPTY)
    return kinds


def _kind_of_result(cell: Cell) -> Kind:
    return _KIND_OF_TYPE.get(type(cell), Kind.TEXT)


def _kind_of_written(cell: Cell) -> Kind:
    """A cell of the input is a number only if that changes nothing: 007 and 1.10 are text."""
    if not cell:
        return Kind.EMPTY
    if _WHOLE.fullmatch(written := str(cell)):
        return Kind.WHOLE
    is_decimal = _DECIMAL.fullmatch(written) and repr(float(written)) == written
    return Kind.DECIMAL if is_decimal else Kind.TEXT
