"""The trivial answers that every model has to beat."""

import numpy as np

from readlevel.core.arrays import Floats, nearest_levels
from readlevel.core.scale import Scale


def trivial_answer(values: Floats, scale: Scale) -> float:
    """The mean score, or the commonest level; of several such, the one nearest to the mean."""
    if scale.is_numeric:
        return float(values.mean())
    levels, counts = np.unique(nearest_levels(values), return_counts=True)
    commonest = levels[counts == counts.max()]
    return float(commonest[np.abs(commonest - values.mean()).argmin()])
