"""A data set as linguistic features, computed once and reused by every fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats, Ints, bounds_of, owners
from readlevel.core.document import Document
from readlevel.measures.linguistic import FeatureTable
from readlevel.measures.linguistic.profile import profile, profile_names
from readlevel.models.linguistic import extent_of
from readlevel.text.analysis import analyse
from readlevel.text.language import Language

_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class Rows:
    """`owners` has the row of each sentence, and `single` is as in `Extent`."""

    documents: FeatureTable
    single: Floats
    sentences: FeatureTable
    sentence_words: Ints
    owners: Ints


def cut_batches(documents: Sequence[Document]) -> list[Sequence[Document]]:
    """Runs of documents that each take a few seconds to parse."""
    numbers = np.cumsum([len(document.source) for document in documents]) // _BATCH_CHARACTERS
    starts = np.unique(numbers, return_index=True)[1].tolist()
    return [documents[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def to_rows(
    batches: Sequence[Sequence[Document]], language: Language, step: Callable[[], None]
) -> Rows:
    """Calls `step` after each batch."""
    names, parts = profile_names(language), []
    for batch in batches:
        analysis = analyse(batch, language)
        features, single = profile(analysis, names), extent_of(analysis).single
        counts = analysis.sentence_words, analysis.document_sentences
        parts.append((features.documents.values, single, features.sentences.values, *counts))
        step()
    documents, single, sentences, words, sizes = map(np.concatenate, zip(*parts, strict=True))
    tables = FeatureTable(names, documents), FeatureTable(names, sentences)
    return Rows(tables[0], single, tables[1], words, owners(bounds_of(sizes)))
