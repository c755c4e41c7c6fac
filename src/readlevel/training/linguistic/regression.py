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
    targets = values
    if extra is not None:
        table = FeatureTable(table.names, np.vstack([table.values, extra[0].values]))
        targets = np.append(values, extra[1])
    scores = np.empty((len(values), len(table.names)))
    for fold in folds:
        others = np.delete(np.arange(len(targets)), fold)
        training, tested = table.rows(others), table.rows(fold)
        order = _elimination_order(training, targets[others])
        for column in range(len(table.names)):
            fit = fit_ridge(training.columns(order[: column + 1]), targets[others])
            scores[fold, column] = fit.predict(tested)
    best = int(np.argmin(np.sum((scores - values[:, None]) ** 2, axis=0)))
    kept = _elimination_order(table, targets)[: best + 1]
    return Selection(fit_ridge(table.columns(kept), targets), scores[:, best])


def fit_ridge(table: FeatureTable, values: Floats, row_weights: Floats | None = None) -> LinearFit:
    if not table.names:
        return LinearFit((), np.zeros(0), float(np.average(values, weights=row_weights)))
    standard, means, deviations = _standardised(table.values)
    regression = Ridge(_PENALTY).fit(standard, values, row_weights)
    weights = regression.coef_ / deviations
    return LinearFit(table.names, weights, float(regression.intercept_ - weights @ means))


def _elimination_order(table: FeatureTable, values: Floats) -> list[str]:
    """The features that vary, with the last to be eliminated first."""
    order = np.flatnonzero(table.values.std(axis=0) > _LEAST_DEVIATION)
    if len(order) > 1:
        standard, *_ = _standardised(table.values[:, order])
        ranks = RFE(Ridge(_PENALTY), n_features_to_select=1).fit(standard, values).ranking_
        order = order[np.argsort(ranks)]
    return [table.names[place] for place in order]


def _standardised(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    means, deviations = matrix.mean(axis=0), matrix.std(axis=0)
    deviations[deviations <= _LEAST_DEVIATION] = 1.0
    return (matrix - means) / deviations, means, deviations
