"""A model's arrays to the plain numbers of reports."""

import numpy as np

from readlevel.assessment.report import Level
from readlevel.core.arrays import Ints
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


def _levels(estimates: Estimates, rows: Ints) -> list[Level]:
    scale = estimates.scale
    decimals = max(DECIMALS, scale.decimals + 3)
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
        Level(scale.label_of(value), value, (low, high), of_row)
        for (value, low, high), of_row in zip(places.round(decimals).tolist(), chances, strict=True)
    ]
