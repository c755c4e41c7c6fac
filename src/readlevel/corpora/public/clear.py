"""The CLEAR corpus."""

from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record
from readlevel.corpora.public.repairs import as_paragraphs, unglue, unwrap
from readlevel.readers import read_table


def read_clear(folder: Path) -> Iterator[Record]:
    for row in read_table(folder / "CLEAR_corpus_final.xlsx").rows():
        yield Record(
            as_paragraphs(unglue(unwrap(row.cells["Excerpt"]))),
            -float(row.cells["BT_easiness"]),
            f"excerpt {row.cells['ID']}",
            group=f"{row.cells['Author']}: {row.cells['Title']}",
        )
