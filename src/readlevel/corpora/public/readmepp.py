"""ReadMe++, in each of its five languages."""

import hashlib
import html
from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record
from readlevel.corpora.public.repairs import close_up, one_line, unglue
from readlevel.readers import read_table

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_readmepp(folder: Path, language: str) -> Iterator[Record]:
    for part, split in [("train", "train"), ("val", "dev"), ("test", "test")]:
        path = folder / "dataset" / language / f"readme_{language}_{part}.xlsx"
        for number, row in enumerate(read_table(path).rows(), start=1):
            # Hard sentences come from PDFs, with double spaces and ligatures. Easy ones come
            # from tokenised captions and dialogues, with a space before the full stop.
            text = one_line(html.unescape(row.cells["Sentence"]).translate(_LIGATURES))
            if language == "en":
                text = unglue(close_up(text))
            paragraph = one_line(row.cells["Paragraph"]) or text
            yield Record(
                text,
                float(row.cells["Rating"]),
                f"{path.name}, sentence {number}",
                group=hashlib.sha256(paragraph.encode()).hexdigest()[:16],
                split=split,
            )
