"""Splitting lines into cells, so that a stray quotation mark spoils one row and no more."""

import csv
from collections import deque
from collections.abc import Iterator

from readlevel.core.limits import MAX_COLUMNS, MAX_TEXT_CHARACTERS
from readlevel.readers.tables.lines import BAD_BYTE, BAD_BYTE_ERROR
from readlevel.readers.tables.table import Record, Records

Line = tuple[int, str]

# For a file of one column, where a comma is part of the text. No decoder yields this character.
NO_SEPARATOR = "\udc00"
_QUOTE_ERROR = (
    "A quotation mark in this row is not closed, or stands inside a quoted cell. "
    'Close it, or double it ("").'
)
_FRAGMENT_ERROR = "This line seems to be part of the badly quoted row above it. Mend that row."
_LENGTH_ERROR = (
    f"A cell is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters. Split it into parts."
)
_MAX_REREADS = 10
_LONGEST_CELL = 2 * MAX_TEXT_CHARACTERS


class _Lines:
    """Feeds lines to the csv module, and can take back those that it should not have had."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._returned: deque[Line] = deque()
        self._reread = 0
        self.taken: list[Line] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1][1]

    def take_back(self) -> bool:
        """Offer all but the record's first line again, unless that has become quadratic."""
        self._reread += len(self.taken) - 1
        if self._reread > _MAX_REREADS * self.taken[-1][0]:
            return False
        self._returned.extendleft(reversed(self.taken[1:]))
        return True


def split_records(numbered_lines: Iterator[Line], separator: str) -> Records:
    """The records that are not wholly empty, each with the number of its first line.

    `separator` is one character, followed by a space if spaces after it are to be skipped.
    """
    lines = _Lines(numbered_lines)
    width = 0
    doubtful_until = 0
    for cells in _parse(lines, separator):
        number = lines.taken[0][0]
        error = None
        if cells is None or _joins_rows(lines.taken, separator, width):
            cells, error = _recover(lines, separator, width)
            doubtful_until = max(doubtful_until, lines.taken[-1][0] if error else 0)
        elif number <= doubtful_until and len(cells) < width and "".join(cells).strip():
            error = _FRAGMENT_ERROR
        if len(cells) > MAX_COLUMNS:
            # No table is that wide, but under a wrong separator a long text may seem to be.
            cells[MAX_COLUMNS:] = [separator.join(cells[MAX_COLUMNS:])]
        if any(BAD_BYTE in cell for cell in cells):
            cells, error = [cell.replace(BAD_BYTE, "\ufffd") for cell in cells], BAD_BYTE_ERROR
        if error or any(cell.strip() for cell in cells):
            width = width if error else len(cells)
            yield Record(number, cells, error)


def _parse(lines: _Lines, separator: str) -> Iterator[list[str] | None]:
    """The cells of each record, or None where its quoting is wrong."""
    reader = csv.reader(
        lines, delimiter=separator[0], skipinitialspace=separator[1:] == " ", strict=True
    )
    while True:
        lines.taken.clear()
        # The limit is shared by the whole process, and the default is a mere 128 KB.
        usual_limit = csv.field_size_limit(_LONGEST_CELL)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        finally:
            csv.field_size_limit(usual_limit)
        yield cells


def _joins_rows(taken: list[Line], separator: str, width: int) -> bool:
    """Whether a quotation that runs over whole rows of a TSV file was taken for one cell."""
    if separator != "\t" or len(taken) == 1 or width < 2:
        return False
    return all(line.count("\t") == width - 1 for _, line in taken)


def _recover(lines: _Lines, separator: str, width: int) -> tuple[list[str], str | None]:
    """The cells of a badly quoted line, or the error, leaving later lines to be read again."""
    if not lines.take_back():
        return [], f"{_QUOTE_ERROR} The lines up to {lines.taken[-1][0]} could not be read."
    line = lines.taken[0][1]
    cells = line.rstrip("\r\n").split(separator)
    if len(line) > _LONGEST_CELL:
        return [], _LENGTH_ERROR
    # TSV and lists of one text a line are often written without quoting, so a quotation mark at
    # the start of a cell is then just part of the text.
    is_unquoted_tsv = separator == "\t" and len(cells) == width > 1
    is_unquoted_list = separator == NO_SEPARATOR and cells[0].count('"') % 2 == 0
    return cells, None if is_unquoted_tsv or is_unquoted_list else _QUOTE_ERROR
