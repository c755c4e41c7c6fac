"""Labelled texts, or gold labels and predictions, from the columns of a table."""

from collections.abc import Sequence
from pathlib import Path

from readlevel.core.document import Document
from readlevel.core.errors import DataError, TextError, UsageError
from readlevel.core.scale import Scale
from readlevel.corpora.own.entries import Entry, require_prose
from readlevel.corpora.own.labels import Task, read_labels
from readlevel.corpora.own.problems import listed, refuse
from readlevel.corpora.own.spelling import Label, is_missing, plain
from readlevel.corpora.own.totals import refuse_totals
from readlevel.readers import Row, Table, parse, read_table


def is_other_table(path: Path, encoding: str | None) -> bool:
    """Excel exports "Unicode Text" as .txt. An old .xls raises an error that says what to do."""
    is_likely = path.suffix.lower() in (".txt", ".xls")
    return is_likely and len(read_table(path, encoding=encoding).columns) > 1


def table_entries(
    path: Path,
    *,
    text_column: str | None,
    label_column: str | None,
    group_column: str | None,
    encoding: str | None,
) -> tuple[list[Entry], list[str]]:
    """An entry for each row, and the warnings from reading the file."""
    table = read_table(path, encoding=encoding, text_column=text_column)
    labels = _column(table, label_column or "label", "--label-column")
    texts = table.text_column(text_column)
    groups = _column(table, group_column, "--group-column") if group_column else None
    if texts == labels:
        raise UsageError(
            f"{path}: the column {texts!r} cannot hold both the texts and the labels. "
            "Name one with --text-column and the other with --label-column."
        )
    if groups == labels:
        raise UsageError(
            f"{path}: grouping by the labels would keep each level out of its own training. "
            "Name a column such as the article or the book with --group-column, or leave it out."
        )
    entries = [
        Entry(
            _document(row, texts),
            Label(row.cells[labels], row.where),
            _group(row.cells[groups]) if groups else "",
        )
        for row in _sound_rows(table, path, labels)
    ]
    require_prose(entries, "Fill in the text, or delete the row.")
    warnings = list(table.warnings)
    if doubtful := [entry for entry in entries if entry.document.warnings]:
        places = listed([entry.label.where for entry in doubtful], 3)
        warnings.append(f"{places}: {doubtful[0].document.warnings[0]}")
    if groups and (alone := [entry.label.where for entry in entries if not entry.group]):
        warnings.append(
            f"The column {groups!r} is empty in {len(alone)} of {len(entries)} rows, so each of "
            f"them is a group of its own: {listed(alone, 3)}. If cells are merged, fill in each."
        )
    return entries, warnings


def read_predictions(
    path: str | Path,
    *,
    predicted_column: str,
    label_column: str | None = None,
    levels: Sequence[str] | None = None,
    task: Task | None = None,
    encoding: str | None = None,
) -> tuple[Scale, list[float], list[float], list[str]]:
    """The scale of gold labels and predictions together, the values of each, and any warnings."""
    path = Path(path)
    table = read_table(path, encoding=encoding, text_column=predicted_column)
    gold = _column(table, label_column or "label", "--label-column")
    predicted = _column(table, predicted_column, "--predicted-column")
    if gold == predicted:
        raise UsageError(
            f"{path}: the column {gold!r} cannot hold both the labels and the predictions. "
            "Name one with --label-column and the other with --predicted-column."
        )
    labels = [
        Label(row.cells[column], f"{row.where}, column {column!r}")
        for row in _sound_rows(table, path, gold)
        for column in (gold, predicted)
    ]
    # An error from 2 to 5 is three levels, whether or not some row has a 3 or a 4.
    scale, values = read_labels(labels, levels=levels, task=task, keep_gaps=True)
    return scale, values[::2], values[1::2], list(table.warnings)


def _column(table: Table, name: str, option: str) -> str:
    try:
        return table.find_column(name)
    except DataError as error:
        raise DataError(f"{error} Name the right one with {option}.") from None


def _group(cell: str) -> str:
    """Two spellings of one group would put its texts on both sides of a split."""
    return "" if is_missing(cell) else " ".join(plain(cell).split())


def _document(row: Row, column: str) -> Document:
    try:
        return parse(row.text(column))
    except TextError as error:
        raise DataError(f"{row.where}: {error}") from error


def _sound_rows(table: Table, path: Path, label_column: str) -> list[Row]:
    rows = list(table.rows())
    refuse([f"{row.where}: {row.error}" for row in rows if row.error])
    if not rows:
        raise DataError(f"{path} has no rows below its header. Add a row for each text.")
    refuse_totals(rows, label_column)
    return rows
