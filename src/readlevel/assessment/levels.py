"""A model's arrays to the plain numbers of reports."""

import math

import numpy as np

from readlevel.assessment.report import Level
from readlevel.core.arrays import Ints
from readlevel.core.scale import Scale
from readlevel.models.contract import Estimates, Prediction

DECIMALS = 4
_PROBABILITY_DECIMALS = 6


def scores_of(prediction: Prediction, rows: Ints) -> list[tuple[float, dict[str, Level]]]:
    """The difficulty and the levels of each of `rows`."""
    names = list(prediction.levels)
    levels = zip(*(_levels(each, rows) for each in prediction.levels.values()), strict=True)
    difficulties = prediction.difficulty[rows].round(DECIMALS).tolist()
    return [
        (difficulty, dict(zip(names, of_row, strict=True)))
        for difficulty, of_row in zip(difficulties, levels, strict=True)
    ]


def label_of(value: float, scale: Scale) -> str:
    """The nearest level, or a score to the precision that its scale's range deserves."""
    if scale.is_numeric:
        return f"{round(value, _label_decimals(scale)) + 0:.{_label_decimals(scale)}f}"
    return scale.labels[math.floor(value + 0.5) - 1]


def _label_decimals(scale: Scale) -> int:
    return max(0, math.ceil(-math.log10((scale.high - scale.low) / 20)))


def _levels(estimates: Estimates, rows: Ints) -> list[Level]:
    scale = estimates.scale
    decimals = max(DECIMALS, _label_decimals(scale) + 3)
    places = np.column_stack([estimates.values, estimates.lows, estimates.highs])[rows]
    chances = (
        [None] * len(rows)
        if estimates.probabilities is None
        else [
            dict(zip(scale.labels, row, strict=True))
            for row in estimates.probabilities[rows].round(_PROBABILITY_DECIMALS).tolist()
        ]
    )
    return [
        Level(label_of(value, scale), value, (low, high), of_row)
        for (value, low, high), of_row in zip(places.round(decimals).tolist(), chances, strict=True)
    ]
