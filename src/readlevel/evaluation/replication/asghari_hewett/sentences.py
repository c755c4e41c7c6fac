"""The sentences of GermEval 2022."""

import hashlib
from dataclasses import dataclass

from readlevel.core.dataset import Dataset
from readlevel.corpora import load_corpus
from readlevel.corpora.public.records import csv_rows
from readlevel.corpora.public.repairs import one_line
from readlevel.corpora.store import corpora_folder

CORPUS = "germeval-2022"
_ANSWERS = {"linear": "answer-feat", "encoder": "answer-xlmr", "ensemble": "ensemble-answer"}


@dataclass(frozen=True, slots=True)
class Sentences:
    """`rated` is in file order. `test` holds the sentences without public labels, by their ids.

    `authors` has the paper's own answers for those, by system.
    """

    rated: Dataset
    test: dict[str, str]
    authors: dict[str, list[float]]

    @property
    def texts(self) -> list[str]:
        return [document.source for document in self.rated.documents]

    @property
    def all_texts(self) -> list[str]:
        return [*self.texts, *self.test.values()]

    @property
    def digest(self) -> str:
        about = repr((self.texts, self.rated.values, self.test))
        return hashlib.sha256(about.encode()).hexdigest()[:12]


def load_sentences() -> Sentences:
    rated = load_corpus(CORPUS)

    def column(file: str, name: str) -> dict[str, str]:
        rows = csv_rows(corpora_folder() / CORPUS / f"{file}.csv", "utf-8-sig")
        return {row["ID"]: row[name] for _, row in rows}

    test = {key: one_line(text) for key, text in column("data_evaluation", "sentence").items()}
    authors = {
        system: [float(answers[key]) for key in test]
        for system, file in _ANSWERS.items()
        for answers in [column(file, "MOS")]
    }
    return Sentences(rated, test, authors)
