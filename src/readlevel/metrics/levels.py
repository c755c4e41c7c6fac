"""Metrics for ordered levels: those of Lim & Lee (2024), with kappa and correlations."""

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.arrays import Floats
from readlevel.core.errors import UsageError
from readlevel.metrics.correlation import pearson, spearman
from readlevel.metrics.pairs import mean, paired
from readlevel.metrics.scores import error_sizes


def level_metrics(gold: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Every metric for whole-number positions on a scale, counted from any origin.

    An `adjacent_` metric takes a prediction within one level of the gold one as right.
    """
    gold, predicted = paired(gold, predicted)
    if (gold % 1).any() or (predicted % 1).any():
        raise UsageError("Levels must be whole numbers. Round them, or use score_metrics.")
    forgiven = np.where(np.abs(predicted - gold) <= 1, gold, predicted)
    macro_f1, weighted_f1 = _f1(gold, predicted)
    adjacent_macro_f1, adjacent_weighted_f1 = _f1(gold, forgiven)
    return {
        "accuracy": mean(predicted == gold),
        "adjacent_accuracy": mean(forgiven == gold),
        **error_sizes(gold, predicted),
        "macro_f1": macro_f1,
        "weighted_f1": weighted_f1,
        "adjacent_macro_f1": adjacent_macro_f1,
        "adjacent_weighted_f1": adjacent_weighted_f1,
        "qwk": _quadratic_kappa(gold, predicted),
        "pearson": pearson(gold, predicted),
        "spearman": spearman(gold, predicted),
    }


def _f1(gold: Floats, predicted: Floats) -> tuple[float, float]:
    """The plain and the gold-weighted mean F1 of the levels found on either side."""
    if not gold.size:
        return float("nan"), float("nan")
    levels, codes = np.unique(np.concatenate([gold, predicted]), return_inverse=True)
    gold_codes = codes[: len(gold)]
    hits = np.bincount(gold_codes[gold == predicted], minlength=len(levels))
    f1 = 2 * hits / np.bincount(codes)
    return mean(f1), mean(f1[gold_codes])


def _quadratic_kappa(gold: Floats, predicted: Floats) -> float:
    """Cohen's kappa, weighted by squared distance. A level that no row has keeps its width."""
    if not gold.size:
        return float("nan")
    # The mean squared distance over all pairs of one gold level and one prediction.
    by_chance = float(gold.var() + predicted.var() + (gold.mean() - predicted.mean()) ** 2)
    return 1 - mean((predicted - gold) ** 2) / by_chance if by_chance else float("nan")
