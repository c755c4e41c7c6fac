"""Metrics for numeric scores."""

import math

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.arrays import Floats
from readlevel.metrics.correlation import pearson, spearman
from readlevel.metrics.pairs import mean, paired


def score_metrics(gold: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """`mae`, `mse`, `rmse`, `mapped_rmse`, `pearson` and `spearman`."""
    gold, predicted = paired(gold, predicted)
    return {
        **error_sizes(gold, predicted),
        "mapped_rmse": _mapped_rmse(gold, predicted),
        "pearson": pearson(gold, predicted),
        "spearman": spearman(gold, predicted),
    }


def error_sizes(gold: Floats, predicted: Floats) -> dict[str, float]:
    errors = predicted - gold
    mse = mean(errors**2)
    return {"mae": mean(np.abs(errors)), "mse": mse, "rmse": math.sqrt(mse)}


def _mapped_rmse(gold: Floats, predicted: Floats) -> float:
    """The RMSE left by a least-squares cubic from prediction to gold, as in GermEval 2022."""
    if not gold.size:
        return float("nan")
    # The cubes of scores in the thousands, such as Lexile measures, would swamp the fit.
    powers = np.vander((predicted - predicted.mean()) / (np.ptp(predicted) or 1.0), 4)
    coefficients = np.linalg.lstsq(powers, gold)[0]
    return math.sqrt(mean((powers @ coefficients - gold) ** 2))
