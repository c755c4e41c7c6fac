"""TextComplexityDE, its simplified sentences, and its copy in GermEval 2022."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record, csv_rows
from readlevel.corpora.public.repairs import one_line

# GermEval's file names no article. It keeps the sentences' ids, which run article by article.
_FIRST_ID_OF_EACH_ARTICLE = (
    *(3, 33, 80, 115, 166, 202, 255, 290, 335, 392, 433, 481, 522),
    *(574, 626, 667, 719, 771, 817, 860, 910, 948, 976, 1020, 1072),
)


def read_ratings(folder: Path) -> Iterator[Record]:
    for where, row in csv_rows(folder / "TextComplexityDE19" / "ratings.csv", "cp1252"):
        group = f"article {row['Article_ID']}"
        yield Record(one_line(row["Sentence"]), float(row["MOS_Complexity"]), where, group)


def read_pairs(folder: Path) -> Iterator[Record]:
    for where, row in csv_rows(folder / "TextComplexityDE19" / "parallel_corpus.csv", "cp1252"):
        if row["Rating"].startswith("Nicht einfacher"):
            continue
        for level, column in enumerate(["Simplification", "Original_Sentence"], start=1):
            # Only the originals have Wikipedia's footnote marks.
            text = one_line(re.sub(r"\[\d+\]", "", row[column]))
            yield Record(text, level, f"{where}, {column}", group=f"pair {row['Sentence_Id']}")


def read_germeval(folder: Path) -> Iterator[Record]:
    for where, row in csv_rows(folder / "data_training.csv"):
        article = bisect_right(_FIRST_ID_OF_EACH_ARTICLE, int(row["idx"]))
        yield Record(one_line(row["sentence"]), float(row["label"]), where, f"article {article}")
