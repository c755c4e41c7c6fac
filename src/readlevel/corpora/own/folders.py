"""Labelled texts from a folder that has a subfolder for each level."""

from pathlib import Path

from readlevel.core.errors import DataError, TextError
from readlevel.corpora.own.entries import Entry, require_prose
from readlevel.corpora.own.problems import listed, refuse
from readlevel.corpora.own.spelling import Label
from readlevel.readers import find_files, is_table, read_document


def folder_entries(folder: Path, *, encoding: str | None) -> tuple[list[Entry], list[str]]:
    """An entry for each document below a subfolder, and the warnings from reading them."""
    found = find_files(folder)
    documents = [path for path in found.paths if path.parent != folder and not is_table(path)]
    if not documents:
        tables = [str(path) for path in found.paths if is_table(path)]
        instead = f", or pass one table: {listed(tables, 3)}" if tables else ""
        raise DataError(
            f"{folder} has no subfolders with texts. Put each text in a subfolder that is named "
            f"after its level, such as {folder / 'B1'}{instead}."
        )

    entries, warnings, problems = [], [], []
    for path in documents:
        try:
            document = read_document(path, encoding=encoding)
        except TextError as error:
            problems.append(str(error))
            continue
        entries.append(Entry(document, Label(path.relative_to(folder).parts[0], str(path))))
        warnings += [f"{path}: {warning}" for warning in document.warnings]
    refuse(problems)
    require_prose(entries, "Fill in the text, or delete the file.")

    if unused := sorted({*found.paths, *found.skipped} - set(documents)):
        names = listed([str(path.relative_to(folder)) for path in unused], 5)
        warnings.append(f"{folder}: left out what is not a text in a level's subfolder: {names}.")
    if found.hidden:
        names = listed([str(path.relative_to(folder)) for path in found.hidden], 5)
        warnings.append(f"{folder}: left out hidden files, lock files and link loops: {names}.")
    return entries, warnings
