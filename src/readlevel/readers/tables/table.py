"""A table and its rows, whatever the format."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from readlevel.core.errors import DataError, UnreadableError
from readlevel.readers.files import reading

TEXT_COLUMN = "text"
ID_COLUMN = "id"


class NotText(str):
    """A cell that held no string: a list or an object as JSON, or an error such as #N/A."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row, with a string for every column.

    `error` says why the row cannot be trusted, without repeating `where`. Its cells are then empty.
    """

    where: str
    cells: Mapping[str, str]
    error: str | None = None

    @classmethod
    def broken(cls, where: str, columns: tuple[str, ...], error: str) -> "Row":
        return cls(where, dict.fromkeys(columns, ""), error)

    def text(self, column: str) -> str:
        """The cell, if it can be a text to read."""
        if isinstance(cell := self.cells[column], NotText):
            kind = {"[": "a list", "{": "an object"}.get(cell[0], cell)
            raise UnreadableError(f"The value of {column!r} is {kind}. Give the text as a string.")
        return cell


@dataclass(frozen=True, slots=True)
class Table:
    """Named columns, and rows that can be read any number of times."""

    name: str
    columns: tuple[str, ...]
    warnings: tuple[str, ...]
    _read_rows: Callable[[], Iterator[Row]] = field(repr=False)

    def rows(self) -> Iterator[Row]:
        with reading(self.name):
            yield from self._read_rows()

    def find_column(self, name: str) -> str:
        """The column called `name`, ignoring letter case and surrounding spaces."""
        if (column := self._match(name)) is None:
            raise DataError(f"{self.name}: there is no column {name!r}. {self._list_columns()}")
        return column

    def text_column(self, requested: str | None = None) -> str:
        """The requested column, else the one called `text`, else the only one."""
        if requested is not None:
            return self.find_column(requested)
        if column := self._match(TEXT_COLUMN):
            return column
        if len(self.columns) == 1:
            return self.columns[0]
        raise DataError(
            f"{self.name}: no column is called {TEXT_COLUMN!r}. {self._list_columns()} "
            "Name the one that holds the texts with --text-column."
        )

    def id_column(self, requested: str | None = None) -> str | None:
        """The requested column, else the one called `id`, if there is one."""
        return self._match(ID_COLUMN) if requested is None else self.find_column(requested)

    def _match(self, name: str) -> str | None:
        if name in self.columns:
            return name
        return next((column for column in self.columns if fold(column) == fold(name)), None)

    def _list_columns(self) -> str:
        return f"The columns are {', '.join(map(repr, self.columns))}."


def fold(name: str) -> str:
    """A column's name without the differences that do not matter."""
    return " ".join(name.split()).casefold()
