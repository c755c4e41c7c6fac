"""A table's rows as items to assess."""

from collections.abc import Iterator

from readlevel.assessment.assessor import Item
from readlevel.core.errors import TextError, UnreadableError
from readlevel.readers.formats import parse
from readlevel.readers.tables import Row, Table


def table_items(
    table: Table, text_column: str | None = None, id_column: str | None = None
) -> Iterator[Item]:
    """One item a row, read on demand. A column that is missing raises a DataError at once."""
    texts, ids = table.text_column(text_column), table.id_column(id_column)
    return (_item(row, texts, ids) for row in table.rows())


def _item(row: Row, text_column: str, id_column: str | None) -> Item:
    if row.error:
        return Item(UnreadableError(row.error), row.where)
    row_id = row.cells[id_column] if id_column else None
    try:
        return Item(parse(row.text(text_column)), row.where, row_id)
    except TextError as error:
        return Item(error, row.where, row_id)
