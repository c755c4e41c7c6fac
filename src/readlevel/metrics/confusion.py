"""Which levels are taken for which."""

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.arrays import Ints
from readlevel.core.errors import UsageError
from readlevel.metrics.pairs import paired


def confusion_matrix(gold: ArrayLike, predicted: ArrayLike, levels: int) -> Ints:
    """Counts, with a row for each gold level and a column for each predicted one, from 0."""
    both = np.array(paired(gold, predicted))
    if not np.isin(both, np.arange(levels)).all():
        raise UsageError(f"Levels must be whole numbers from 0 to {levels - 1}.")
    rows, columns = both.astype(np.intp)
    return np.bincount(rows * levels + columns, minlength=levels**2).reshape(levels, levels)
