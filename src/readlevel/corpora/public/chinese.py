"""The two Chinese corpora."""

import re
from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record, tabbed_lines
from readlevel.corpora.public.repairs import as_paragraphs, tidy_chinese

# A tag that follows Latin words, footnote marks, and characters of a private font.
_CMER_DEBRIS = re.compile("_ying|[①-⑳\ue000-\uf8ff]")


def read_cmer(folder: Path) -> Iterator[Record]:
    for split in ("train", "test"):
        for grade in range(1, 13):
            for path in sorted((folder / split / str(grade)).glob("*.txt"), key=Path.as_posix):
                text = _CMER_DEBRIS.sub("", path.read_text(encoding="utf-8"))
                where = path.relative_to(folder).as_posix()
                yield Record(as_paragraphs(tidy_chinese(text)), grade, where, split=split)


def read_ctrdg(folder: Path) -> Iterator[Record]:
    for split in ("train", "dev", "test"):
        for where, (text, label) in tabbed_lines(folder / f"{split}.txt"):
            # A star starts the exam's question about the passage.
            passage = text.partition("★")[0]
            yield Record(tidy_chinese(passage).strip(), int(label) + 1, where, split=split)
