"""What a corpus's reader yields, and the ways of reading that several share."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Record(NamedTuple):
    """One text and its value on the corpus's scale. Without a `group` it stands alone."""

    text: str
    value: float
    where: str
    group: str | None = None
    split: str | None = None


def csv_rows(path: Path, encoding: str = "utf-8") -> Iterator[tuple[str, dict[str, str]]]:
    """The place and the cells of each row."""
    rows = csv.DictReader(io.StringIO(path.read_text(encoding=encoding)))
    for number, row in enumerate(rows, start=2):
        yield f"{path.name}, row {number}", row


def tabbed_lines(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of each line of a file with no header and no quoting."""
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), start=1):
        if line:
            yield f"{path.name}:{number}", line.split("\t")
