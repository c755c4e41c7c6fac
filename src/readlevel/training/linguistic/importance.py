"""Which features matter, where many of them say much the same.

A coefficient cannot tell: of two near copies, one may get all the weight, or both huge weights
that cancel. Relative weights (Johnson 2000) divide the variance that a regression explains among
its features, by way of the uncorrelated variables that lie nearest to them.
"""

from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.measures.linguistic import FeatureTable

_TOLERANCE = 1e-8


@dataclass(frozen=True, slots=True)
class Importance:
    """The shares of all features sum to 1. `correlation` is the feature's own with the label."""

    name: str
    share: float
    correlation: float


def rank_features(table: FeatureTable, values: Floats) -> list[Importance]:
    """The most important first. A feature that never varies is left out."""
    varying = np.flatnonzero(np.ptp(table.values, axis=0) > _TOLERANCE)
    if not len(varying) or not np.ptp(values):
        return []
    features, labels = _unit_columns(table.values[:, varying]), _unit_columns(values)
    left, singular, right = np.linalg.svd(features, full_matrices=False)
    rank = np.count_nonzero(singular > _TOLERANCE)
    left, singular, right = left[:, :rank], singular[:rank], right[:rank]
    loadings = right.T * singular @ right
    weights = loadings**2 @ (right.T @ (left.T @ labels)) ** 2
    shares, correlations = weights / max(weights.sum(), _TOLERANCE), labels @ features
    return [
        Importance(table.names[varying[each]], float(shares[each]), float(correlations[each]))
        for each in np.argsort(-shares, kind="stable")
    ]


def _unit_columns(matrix: Floats) -> Floats:
    centred = matrix - matrix.mean(axis=0)
    unit: Floats = centred / np.linalg.norm(centred, axis=0)
    return unit
