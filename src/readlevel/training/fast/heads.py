"""Fitting one head of a fast model to the rows of several corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from readlevel.core.arrays import Floats, Ints
from readlevel.measures.ngrams import BUCKETS
from readlevel.measures.surface import UNSIGNED
from readlevel.models.fast import Head
from readlevel.training.fast.rows import Rows
from readlevel.training.ordinal import Task, fit_ordinal

# Numeric scores are ranked into this many bands of equal size.
_MOST_RANKS = 16
_LEAST_ROWS_PER_NGRAM = 3
# N-grams whose mean square is above this get a tighter prior, as they do under IDF weighting.
_COMMON_NGRAM = 1e-8
# A sentence holds so few n-grams that, at full size, they would let a head memorise it.
_SENTENCE_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class HeadRecipe:
    """`ngram_freedom` is the prior deviation of an n-gram's weight.

    `weights` say how much a row of each corpus counts; the default is 1. `floors` are least
    weights for some features, for what is known of reading whatever a corpus shows.
    """

    ngram_freedom: float
    common_ngram_power: float = 0.2
    dense_penalty: float = 50.0
    weights: Mapping[str, float] = field(default_factory=dict)
    floors: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Part:
    """Some rows of a corpus. `values` has one item for each, and higher is harder."""

    corpus: Rows
    rows: Ints
    values: Floats


def fit_head(parts: list[Part], recipe: HeadRecipe, *, for_texts: bool) -> Head:
    parts = [part for part in parts if recipe.weights.get(part.corpus.dataset.name) != 0]
    weights = [recipe.weights.get(part.corpus.dataset.name, 1.0) for part in parts]
    matrices = [
        part.corpus.ngrams[part.rows]
        * (_SENTENCE_SHARE if for_texts and part.corpus.unit == "sentence" else 1)
        for part in parts
    ]
    columns, sizes = _ngram_columns(matrices, weights, recipe)
    tasks = []
    for part, matrix, weight in zip(parts, matrices, weights, strict=True):
        kept = sparse.csr_array(matrix[:, columns])
        kept.data *= sizes[kept.indices]
        tasks.append(Task(part.corpus.surface[part.rows], kept, ranks_of(part.values), weight))
    least = least_weights(parts[0].corpus.feature_names, recipe.floors)
    fit = fit_ordinal(tasks, least_dense=least, dense_penalty=recipe.dense_penalty)
    ngrams = np.zeros(BUCKETS, np.float32)
    ngrams[columns] = fit.hashed * sizes
    return Head(fit.dense, ngrams, fit.intercept)


def least_weights(names: Sequence[str], floors: Mapping[str, float]) -> Floats:
    return np.array([floors.get(name, -np.inf if name in UNSIGNED else 0.0) for name in names])


def head_scores(head: Head, corpus: Rows, rows: Ints) -> Floats:
    scores: Floats = corpus.surface[rows] @ head.surface + corpus.ngrams[rows] @ head.ngrams
    return scores + head.intercept


def ranks_of(values: Floats) -> Ints:
    if len(np.unique(values)) > _MOST_RANKS:
        edges = np.quantile(values, np.arange(1, _MOST_RANKS) / _MOST_RANKS)
        values = np.digitize(values, edges).astype(np.float64)
    return np.unique(values, return_inverse=True)[1]


def _ngram_columns(
    matrices: list[sparse.csr_array], weights: list[float], recipe: HeadRecipe
) -> tuple[Ints, Floats]:
    """The buckets worth a weight, and the factor for each one's column."""
    rows, squares, total = np.zeros(BUCKETS), np.zeros(BUCKETS), 0.0
    for matrix, weight in zip(matrices, weights, strict=True):
        rows += np.bincount(matrix.indices, minlength=BUCKETS)
        squares += weight * np.bincount(matrix.indices, matrix.data**2, BUCKETS)
        total += weight * matrix.shape[0]
    columns = np.flatnonzero(rows >= _LEAST_ROWS_PER_NGRAM)
    commonness = 1 + squares[columns] / total / _COMMON_NGRAM
    return columns, recipe.ngram_freedom * commonness**-recipe.common_ngram_power
