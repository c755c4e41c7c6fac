"""How much each member of an ensemble counts."""

import numpy as np
from scipy.optimize import nnls

from readlevel.core.arrays import Floats

# As a share of the members' mean squared error. Members that answer alike then share a weight.
_TIE_BREAK = 1e-9


def learn_weights(predicted: Floats, gold: Floats) -> Floats:
    """The weights of least squared error that are not negative and add up to 1.

    `predicted` is (rows, members), from members that did not learn from those rows.
    """
    errors = predicted - gold[:, None]
    errors /= np.linalg.norm(errors) or 1.0
    count = errors.shape[1]
    # A row of ones asks for a sum of 1. Any shortfall scales all weights alike, so it divides out.
    system = np.vstack([errors, np.sqrt(_TIE_BREAK) * np.eye(count), np.ones(count)])
    weights: Floats = nnls(system, np.eye(1, len(system), len(system) - 1)[0])[0]
    return weights / float(weights.sum())
