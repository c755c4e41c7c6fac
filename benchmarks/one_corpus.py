"""The best models' encoder and features, trained on one corpus alone, as the papers' models are.

With one corpus there is no shared score to keep, and with few rows the ridge can take its kernel
form. So this ridge has an output for each level, and it may see the length of a text.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.linalg import solve
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from readlevel.core.arrays import Floats, Ints
from readlevel.training.best.rows import StateRows
from readlevel.training.ordinal import Task, fit_ordinal

PENALTIES = (0.3, 1.5)
SCORE_PENALTY = 0.3
AVERAGED = 3
# An n-gram in more rows than this is quicker to multiply as a dense column.
COMMON_ROWS = 60

# A candidate's chances of each level for the test rows, after its cost on the training rows.
Candidate = tuple[float, Floats]


def ngram_counts(corpus: StateRows) -> list[sparse.csr_array]:
    matrices = [corpus.ngrams.sqrt()]
    if corpus.dataset.language == "zh":
        texts = [document.source for document in corpus.dataset.documents]
        for size in (1, 2):
            counter = CountVectorizer(analyzer="char", ngram_range=(size, size), dtype=np.float32)
            counts = sparse.csr_array(counter.fit_transform(texts))
            counts.data = 1 + np.log(counts.data)
            matrices.append(counts)
    return matrices


def predict_levels(
    corpus: StateRows, counts: Sequence[sparse.csr_array], levels: Ints, train: Ints
) -> dict[str, Ints]:
    """The median level of every row, with and without length. `levels` are those of `train`.

    Each kernel, penalty and head is judged by leaving single training rows out, and the best few
    are averaged.
    """
    blind: list[Candidate] = []
    sighted: list[Candidate] = []
    for kernel, sees_length in _kernels(corpus, counts, train):
        for penalty in PENALTIES:
            left_out, outputs = _ridge(kernel + 1, levels, train, penalty)
            found = [head(left_out, levels, outputs) for head in (_ordinal, _by_level)]
            sighted += found
            blind += [] if sees_length else found
    return {"with_length": _median(sighted), "without_length": _median(blind)}


def predict_scores(
    corpus: StateRows, counts: Sequence[sparse.csr_array], scores: Floats, train: Ints
) -> Floats:
    """The score of every row, without length. `scores` are those of `train`."""
    of_states, of_content = _content(corpus, counts, train)
    kernel = 0.3 * (of_states + _linear(_standard(corpus.surface, train), train)) + of_content
    system = kernel[train] + SCORE_PENALTY * np.eye(len(train), dtype=np.float32)
    centred = (scores - scores.mean()).astype(np.float32)
    return kernel @ solve(system, centred, assume_a="pos") + scores.mean()


def _median(candidates: list[Candidate]) -> Ints:
    best = sorted(candidates, key=lambda candidate: candidate[0])[:AVERAGED]
    return (np.mean([chances for _, chances in best], axis=0).cumsum(axis=1) < 0.5).sum(axis=1)


def _kernels(
    corpus: StateRows, counts: Sequence[sparse.csr_array], train: Ints
) -> Iterator[tuple[np.ndarray, bool]]:
    """Each is (rows, training rows), and comes with whether it is given the length."""
    surface = _standard(corpus.surface, train)
    length = _standard(np.log(corpus.extent.words)[:, None], train)
    of_states, of_content = _content(corpus, counts, train)
    of_length = _radial(length, train, 0.5) + _linear(length, train)
    of_form = _radial(np.hstack([surface, 3 * length]), train, 0.3)
    yield of_states, False
    yield of_states + of_length, True
    yield of_content + 0.3 * (of_length + of_form), True
    yield of_content * (1 + of_form) + 0.3 * of_length, True


def _content(
    corpus: StateRows, counts: Sequence[sparse.csr_array], train: Ints
) -> tuple[np.ndarray, np.ndarray]:
    """The linear kernel of the states, and their radial one together with the n-grams."""
    states = _standard(corpus.states, train)
    of_ngrams = sum(_cosines(each, train) for each in counts) / len(counts)
    return _linear(states, train), _radial(states, train, 0.5) + of_ngrams


def _standard(matrix: np.ndarray, train: Ints) -> np.ndarray:
    known = matrix[train]
    return ((matrix - known.mean(axis=0)) / (known.std(axis=0) + 1e-6)).astype(np.float32)


def _linear(matrix: np.ndarray, train: Ints) -> np.ndarray:
    return matrix @ matrix[train].T / matrix.shape[1]


def _radial(matrix: np.ndarray, train: Ints, sharpness: float) -> np.ndarray:
    squares = (matrix**2).mean(axis=1)
    return np.exp(-sharpness * (squares[:, None] + squares[train] - 2 * _linear(matrix, train)))


def _cosines(counts: sparse.csr_array, train: Ints) -> np.ndarray:
    holders = np.bincount(counts[train].indices, minlength=counts.shape[1])
    weighted = counts.copy()
    weighted.data *= np.log((len(train) + 1) / (holders + 1))[weighted.indices]
    columns = sparse.csc_array(normalize(weighted))
    common = columns[:, holders > COMMON_ROWS].toarray()
    rare = sparse.csr_array(columns[:, (holders > 1) & (holders <= COMMON_ROWS)])
    cosines = common @ common[train].T + (rare @ rare[train].T).toarray()
    cosines[train, np.arange(len(train))] = 1
    return cosines


def _ridge(kernel: np.ndarray, levels: Ints, train: Ints, penalty: float) -> tuple[Floats, Floats]:
    """The outputs for each training row as if it were left out, and for all rows."""
    targets = np.eye(levels.max() + 1)[levels] - 1 / (levels.max() + 1)
    inverse = np.linalg.inv(kernel[train] + penalty * np.eye(len(train), dtype=np.float32))
    duals = inverse @ targets
    return targets - duals / np.diag(inverse)[:, None], kernel @ duals


def _ordinal(left_out: Floats, levels: Ints, outputs: Floats) -> Candidate:
    ranks = np.arange(outputs.shape[1])[:, None]
    task = Task(left_out @ ranks, sparse.csr_array((len(levels), 0)), levels, 1.0)
    fit = fit_ordinal([task], least_dense=np.zeros(1), dense_penalty=1.0)
    known, chances = (
        np.diff(
            expit(fit.thresholds[0] - each @ ranks * fit.dense - fit.intercept), prepend=0, append=1
        )
        for each in (left_out, outputs)
    )
    return _cost(known, levels, len(ranks)), chances


def _by_level(left_out: Floats, levels: Ints, outputs: Floats) -> Candidate:
    """For levels that differ in kind, such as exams with their own sorts of text."""
    ranks = np.arange(outputs.shape[1])
    known, new = (
        np.column_stack([5 * each, 2 * each @ ranks / levels.std()]) for each in (left_out, outputs)
    )
    fit = LogisticRegression(C=0.3, max_iter=500).fit(known, levels)
    return _cost(fit.predict_proba(known), levels, fit.coef_.size // 2), fit.predict_proba(new)


def _cost(chances: Floats, levels: Ints, free_weights: int) -> float:
    """Akaike's criterion, halved. A penalised weight counts as half free."""
    return free_weights - float(np.log(chances[np.arange(len(levels)), levels] + 1e-9).sum())
