"""Reports as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TextIO

from readlevel.assessment.report import Report
from readlevel.render.columns import FIRST, LAST, Cell, Kind, all_columns, headings
from readlevel.render.grid import rearranged, to_grid
from readlevel.render.pieces import Piece, Scored, repeatable
from readlevel.render.safety import spreadsheet_cell

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)?")
_NAMES = ("source", "id")


@dataclass(frozen=True, slots=True)
class Csv:
    """The rows wait until all the columns are known.

    With `same_columns`, the first scored row settles them, and the rest are written as they come.
    `for_spreadsheet` adds the byte-order mark without which Excel misreads all but ASCII.
    """

    by_sentence: bool = False
    same_columns: bool = False
    for_spreadsheet: bool = False

    def render(self, scored: Sequence[Scored]) -> Piece:
        columns, rows = to_grid(scored, self.by_sentence)
        for row in rows:
            for place, cell in enumerate(row):
                if isinstance(cell, str):
                    row[place] = csv_cell(cell, columns[place])
        return Piece(_lines(rows).encode(), dict.fromkeys(columns, Kind.TEXT))

    def write(self, pieces: Iterable[Piece], file: TextIO) -> None:
        later: Iterable[Piece] = ()
        if self.same_columns and not self.for_spreadsheet:
            later = iter(pieces)
            pieces = _up_to_a_score(later)
        with repeatable(pieces) as waiting:
            columns = list(all_columns(waiting))
            header = _lines([map(spreadsheet_cell, headings(columns))])
            if self.for_spreadsheet and not (
                header.isascii() and all(piece.data.isascii() for piece in waiting)
            ):
                file.write("\ufeff")
            file.write(header)
            for piece in chain(waiting, later):
                file.write(_in_columns(piece, columns))


def write_csv(reports: Iterable[Report], file: TextIO, *, for_spreadsheet: bool = False) -> None:
    """For reports that are all at hand."""
    format = Csv(for_spreadsheet=for_spreadsheet)
    format.write([format.render([Scored(report) for report in reports])], file)


def csv_cell(cell: Cell, column: str) -> Cell:
    is_text = isinstance(cell, str) and not _is_number(cell, column)
    return spreadsheet_cell(str(cell)) if is_text else cell


def _is_number(cell: str, column: str) -> bool:
    return cell[:1] == "-" and column not in _NAMES and bool(_NEGATIVE_NUMBER.fullmatch(cell))


def _lines(rows: Iterable[Iterable[Cell]]) -> str:
    lines = io.StringIO(newline="")
    csv.writer(lines, lineterminator="\r\n").writerows(rows)
    return lines.getvalue()


def _up_to_a_score(pieces: Iterable[Piece]) -> Iterable[Piece]:
    for piece in pieces:
        yield piece
        if piece.columns.keys() - {*FIRST, *LAST}:
            return


def _in_columns(piece: Piece, columns: list[str]) -> str:
    if list(piece.columns) == columns:
        return piece.data.decode()
    # The limit is shared by the whole process, and a cell of the input may be a book.
    usual_limit = csv.field_size_limit(max(len(piece.data), csv.field_size_limit()))
    try:
        rows = csv.reader(io.StringIO(piece.data.decode(), newline=""))
        return _lines(rearranged(rows, piece.columns, columns))
    finally:
        csv.field_size_limit(usual_limit)
