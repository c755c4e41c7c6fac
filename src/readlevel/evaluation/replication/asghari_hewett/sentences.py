"""The sentences of GermEval 2022."""

import hashlib
from dataclasses import dataclass

from readlevel.core.dataset import Dataset
from readlevel.corpora import load_corpus
from readlevel.corpora.public.records import csv_rows
from readlevel.corpora.public.repairs import one_line
from readlevel.corpora.store import corpora_folder

CORPUS = "germeval-2022"


@dataclass(frozen=True, slots=True)
class Sentences:
    """`rated` is in file order. `test` holds the sentences without public labels, by their ids."""

    rated: Dataset
    test: dict[str, str]

    @property
    def texts(self) -> list[str]:
        return [document.source for document in self.rated.documents]

    @property
    def digest(self) -> str:
        about = repr((self.texts, self.rated.values, self.test))
        return hashlib.sha256(about.encode()).hexdigest()[:12]


def load_sentences() -> Sentences:
    rated = load_corpus(CORPUS)
    rows = csv_rows(corpora_folder() / CORPUS / "data_evaluation.csv", "utf-8-sig")
    return Sentences(rated, {row["ID"]: one_line(row["sentence"]) for _, row in rows})
