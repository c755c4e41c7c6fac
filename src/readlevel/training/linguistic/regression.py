"""Recursive feature elimination and linear regression, from scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.errors import MissingExtraError
from readlevel.measures.linguistic import FeatureTable

try:
    from sklearn.feature_selection import RFE
    from sklearn.linear_model import LinearRegression, Ridge
except ImportError as error:
    raise MissingExtraError("Training a linguistic model", "linguistic") from error

# On standardised features. Without it, near copies such as characters and syllables get huge
# weights of opposite sign, which elimination takes for importance.
_PENALTY = 10.0
_LEAST_DEVIATION = 1e-9


@dataclass(frozen=True, slots=True)
class LinearFit:
    """`weights` apply to the unscaled features of `names`."""

    names: tuple[str, ...]
    weights: Floats
    intercept: float

    def predict(self, table: FeatureTable) -> Floats:
        scores: Floats = table.columns(self.names).values @ self.weights + self.intercept
        return scores


@dataclass(frozen=True, slots=True)
class Selection:
    """`scores` are those that each row got from the other folds, with as many features.

    They had a say in that number, so they suit a calibration and are no held-out result.
    """

    fit: LinearFit
    scores: Floats


def fit_least_squares(table: FeatureTable, values: Floats) -> LinearFit:
    """The paper's regression: every column, unscaled, with no penalty."""
    regression = LinearRegression().fit(table.values, values)
    return LinearFit(table.names, regression.coef_, float(regression.intercept_))


def eliminate_unscaled(table: FeatureTable, values: Floats, keep: int) -> tuple[str, ...]:
    """The paper's elimination. It drops the smallest raw coefficient, so units decide."""
    kept = RFE(LinearRegression(), n_features_to_select=keep).fit(table.values, values).support_
    return tuple(name for name, is_kept in zip(table.names, kept, strict=True) if is_kept)


def select_and_fit(
    table: FeatureTable,
    values: Floats,
    folds: Sequence[Ints],
    extra: tuple[FeatureTable, Floats] | None = None,
) -> Selection:
    """Keeps as many features as give the least error in `folds`, which divide these rows.

    The rows of `extra` teach in every fit, and are never scored.
    """
    matrix = table.values if extra is None else np.vstack([table.values, extra[0].values])
    targets = values if extra is None else np.append(values, extra[1])
    scores = np.empty((len(values), len(table.names)))
    for fold in folds:
        path = _Path(np.delete(matrix, fold, axis=0), np.delete(targets, fold))
        for count in range(1, len(table.names) + 1):
            kept, weights, intercept = path.fit(count)
            scores[fold, count - 1] = matrix[np.ix_(fold, kept)] @ weights + intercept
    best = int(np.argmin(np.sum((scores - values[:, None]) ** 2, axis=0)))
    kept, weights, intercept = _Path(matrix, targets).fit(best + 1)
    return Selection(
        LinearFit(tuple(table.names[each] for each in kept), weights, intercept), scores[:, best]
    )


class _Path:
    """The features in the reverse order of their elimination, and fits on the first of them."""

    def __init__(self, matrix: Floats, values: Floats) -> None:
        self._values = values
        self._means, self._deviations = matrix.mean(axis=0), matrix.std(axis=0)
        self._standard = (matrix - self._means) / np.maximum(self._deviations, _LEAST_DEVIATION)
        self._order = np.flatnonzero(self._deviations > _LEAST_DEVIATION)
        if len(self._order) > 1:
            elimination = RFE(Ridge(_PENALTY), n_features_to_select=1)
            ranks = elimination.fit(self._standard[:, self._order], values).ranking_
            self._order = self._order[np.argsort(ranks)]

    def fit(self, count: int) -> tuple[Ints, Floats, float]:
        kept = np.sort(self._order[:count])
        if not len(kept):
            return kept, np.zeros(0), float(self._values.mean())
        regression = Ridge(_PENALTY).fit(self._standard[:, kept], self._values)
        weights = regression.coef_ / self._deviations[kept]
        return kept, weights, float(regression.intercept_ - weights @ self._means[kept])
