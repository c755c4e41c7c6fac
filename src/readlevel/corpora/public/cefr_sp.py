"""The two public parts of CEFR-SP."""

from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record, tabbed_lines
from readlevel.corpora.public.repairs import detokenise


def read_wiki_part(folder: Path) -> Iterator[Record]:
    return _read_part(folder / "CEFR-SP" / "Wiki-Auto", "Wikiauto")


def read_score_part(folder: Path) -> Iterator[Record]:
    return _read_part(folder / "CEFR-SP" / "SCoRE", "SCoRE")


def _read_part(folder: Path, part: str) -> Iterator[Record]:
    for split in ("train", "dev", "test"):
        for where, (text, first, second) in tabbed_lines(folder / f"CEFR-SP_{part}_{split}.txt"):
            yield Record(detokenise(text), (int(first) + int(second)) / 2, where, split=split)
