"""The check that every metric makes of its two arguments."""

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.arrays import Floats
from readlevel.core.errors import UsageError


def paired(gold: ArrayLike, predicted: ArrayLike) -> tuple[Floats, Floats]:
    """Both as flat arrays of finite numbers, one prediction for each gold value."""
    first = np.asarray(gold, dtype=np.float64)
    second = np.asarray(predicted, dtype=np.float64)
    if first.ndim != 1 or first.shape != second.shape:
        raise UsageError(
            f"The gold values have shape {first.shape} and the predictions {second.shape}. "
            "Pass two flat lists of the same length."
        )
    if not (np.isfinite(first).all() and np.isfinite(second).all()):
        raise UsageError("A gold value or a prediction is NaN or infinite. Leave those rows out.")
    return first, second


def mean(values: ArrayLike) -> float:
    """The mean, or NaN of nothing, without NumPy's warning."""
    array = np.asarray(values)
    return float(array.mean()) if array.size else float("nan")
