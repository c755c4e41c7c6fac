"""The level that sentences are held against."""

import math
from dataclasses import dataclass
from typing import Literal

from readlevel.assessment.report import Level, Report
from readlevel.core import scale as scales
from readlevel.core.scale import Scale

Band = Literal["within", "above", "far"]

_NUMERIC = {scales.COMPLEXITY.name: scales.COMPLEXITY}


@dataclass(frozen=True, slots=True)
class Target:
    """`value` is a position counted from 1, or the score itself on a numeric scale."""

    scale: str
    value: float
    higher_is_harder: bool = True

    def band(self, level: Level) -> Band:
        """A level is `far` above the target when even the easier end of its interval is harder."""
        sign = 1 if self.higher_is_harder else -1

        def is_harder(value: float) -> bool:
            place = value if level.probabilities is None else math.floor(value + 0.5)
            return sign * place > sign * self.value

        if all(map(is_harder, level.interval)):
            return "far"
        return "above" if is_harder(level.value) else "within"


def higher_is_harder(report: Report, scale: str) -> bool:
    """False where the report shows that values fall with difficulty, as a user's own may."""
    points = [(each.difficulty, each.levels[scale].value) for each in report.sentences]
    return not points or max(points)[1] >= min(points)[1]


def own_level(report: Report) -> Target:
    """The text's level on its first scale, which marks the sentences harder than the whole."""
    name, level = next(iter(report.levels.items()))
    is_numeric = level.probabilities is None
    value = level.value if is_numeric else math.floor(level.value + 0.5)
    return Target(name, value, higher_is_harder(report, name))


def scale_of(report: Report, name: str) -> Scale:
    """A report does not hold the range of a numeric scale, so a user's own spans its scores."""
    level = report.levels[name]
    if level.probabilities is not None:
        return Scale.of_levels(name, list(level.probabilities))
    if name in _NUMERIC:
        return _NUMERIC[name]
    ends = [*level.interval, *(x for each in report.sentences for x in each.levels[name].interval)]
    return Scale.of_scores(name, min(ends), max(ends) if max(ends) > min(ends) else min(ends) + 1)
