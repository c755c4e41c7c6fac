"""Linear and rank correlation."""

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.arrays import Floats
from readlevel.metrics.pairs import paired


def pearson(gold: ArrayLike, predicted: ArrayLike) -> float:
    """Pearson's r, or NaN when either side has fewer than two distinct values."""
    x, y = paired(gold, predicted)
    # Tested on the range: the variance of a constant such as 0.1 need not round to zero.
    if not x.size or np.ptp(x) == 0 or np.ptp(y) == 0:
        return float("nan")
    return float(np.clip(_direction(x) @ _direction(y), -1.0, 1.0))


def spearman(gold: ArrayLike, predicted: ArrayLike) -> float:
    """Pearson's r of the ranks. Tied values share the mean of their ranks."""
    x, y = paired(gold, predicted)
    return pearson(_ranks(x), _ranks(y))


def _direction(values: Floats) -> Floats:
    centred: Floats = (values - values.mean()) / np.ptp(values)
    return centred / np.linalg.norm(centred)


def _ranks(values: Floats) -> Floats:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = np.cumsum(counts) - (counts - 1) / 2
    return ranks[inverse]
