"""Whether one system is better than another on the same texts."""

import math

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.errors import UsageError


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """The exact two-sided p value. Each argument says for every text whether a system is right."""
    first, second = np.asarray(first_right), np.asarray(second_right)
    if first.ndim != 1 or first.shape != second.shape or not np.isin([first, second], (0, 1)).all():
        raise UsageError("Pass two flat lists of true and false, with one item for each text.")
    differing = int(np.count_nonzero(first != second))
    fewer = min(int(np.count_nonzero(first > second)), int(np.count_nonzero(second > first)))
    if 2 * fewer + 1 >= differing:
        return 1.0
    # The binomial tail, summed from its largest term down. Only that one needs a logarithm.
    log_largest = (
        math.lgamma(differing + 1)
        - math.lgamma(fewer + 1)
        - math.lgamma(differing - fewer + 1)
        - differing * math.log(2)
    )
    wins = np.arange(fewer, 0, -1)
    return 2 * math.exp(log_largest) * (1 + float(np.cumprod(wins / (differing - wins + 1)).sum()))
