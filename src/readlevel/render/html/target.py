"""The level that sentences are held against."""

import math
from dataclasses import dataclass
from typing import Literal

from readlevel.assessment.report import Level, Report
from readlevel.core import scale as scales
from readlevel.core.scale import Scale

Band = Literal["within", "above", "far"]

_TITLES = {"cefr": "CEFR", "us_grade": "US grade", "hsk": "HSK", "label": "Level"}
_NUMERIC = {scales.COMPLEXITY.name: scales.COMPLEXITY}


@dataclass(frozen=True, slots=True)
class Target:
    """`value` is a position counted from 1, or the score itself on a numeric scale."""

    scale: str
    value: float

    def band(self, level: Level) -> Band:
        """A level is `far` above the target when even the lower end of its interval is above."""
        low, value = level.interval[0], level.value
        if level.probabilities is not None:
            low, value = math.floor(low + 0.5), math.floor(value + 0.5)
        return "far" if low > self.value else "above" if value > self.value else "within"


def own_level(report: Report) -> Target:
    """The text's level on its first scale, which marks the sentences harder than the whole."""
    name, level = next(iter(report.levels.items()))
    is_numeric = level.probabilities is None
    return Target(name, level.value if is_numeric else math.floor(level.value + 0.5))


def scale_title(name: str) -> str:
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def scale_of(report: Report, name: str) -> Scale:
    """A report does not hold the range of a numeric scale, so a user's own spans its scores."""
    level = report.levels[name]
    if level.probabilities is not None:
        return Scale.of_levels(name, list(level.probabilities))
    if name in _NUMERIC:
        return _NUMERIC[name]
    ends = [*level.interval, *(x for each in report.sentences for x in each.levels[name].interval)]
    return Scale.of_scores(name, min(ends), max(ends) if max(ends) > min(ends) else min(ends) + 1)
