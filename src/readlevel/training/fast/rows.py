"""A data set as feature matrices, computed once and reused by every fit."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from readlevel.core.arrays import Floats, Ints, owners
from readlevel.core.dataset import Dataset, Unit
from readlevel.measures.ngrams import BUCKETS, Ngrams, RowShares, ngram_features, row_shares
from readlevel.measures.surface import surface_features
from readlevel.models.fast import Extent
from readlevel.text.analysis import analyse
from readlevel.text.language import Language

# Rows with a median of fewer words are sentences or short passages, not texts.
_LEAST_TEXT_WORDS = 45


@dataclass(frozen=True, slots=True)
class Rows:
    """The examples of one data set, each of which has a word."""

    dataset: Dataset
    values: Floats
    feature_names: tuple[str, ...]
    surface: Floats
    ngrams: sparse.csr_array
    extent: Extent

    @property
    def unit(self) -> Unit:
        return "text" if np.median(self.extent.words) >= _LEAST_TEXT_WORDS else "sentence"

    def extent_of(self, rows: Ints) -> Extent:
        return Extent(self.extent.words[rows], self.extent.beyond_sentence[rows])


def to_rows(dataset: Dataset, language: Language) -> Rows:
    analysis = analyse(dataset.documents, language)
    surface = surface_features(analysis)
    ngrams = ngram_features(analysis)
    bounds = analysis.sentence_bounds[analysis.document_bounds]
    shares = row_shares(ngrams, bounds)
    return Rows(
        dataset=dataset,
        values=np.array(dataset.values),
        feature_names=surface.names,
        surface=surface.documents,
        ngrams=_ngram_matrix(ngrams, shares, bounds),
        extent=Extent.of_documents(analysis, shares.distinct_words),
    )


def _ngram_matrix(ngrams: Ngrams, shares: RowShares, bounds: Ints) -> sparse.csr_array:
    """The matrix that `weigh_ngrams` multiplies by without ever building it."""

    def matrix(values: Floats, rows: Ints, columns: Ints, *shape: int) -> sparse.csr_array:
        places = (rows.astype(np.int32), columns.astype(np.int32))
        return sparse.csr_array((values.astype(np.float32), places), shape=(shape[0], shape[1]))

    rows, height = owners(bounds), len(bounds) - 1
    vocabulary, per_word = ngrams.word_buckets.shape
    word_rows = np.repeat(np.arange(vocabulary), per_word)
    total = matrix(shares.words, rows, ngrams.word_ids, height, vocabulary) @ matrix(
        ngrams.word_values.ravel(), word_rows, ngrams.word_buckets.ravel(), vocabulary, BUCKETS
    )
    even_shares = 1 / np.diff(bounds)[rows]
    for buckets, value in ngrams.context:
        total = total + matrix(value * even_shares, rows, buckets, height, BUCKETS)
    return sparse.csr_array(total)
