"""What a label means: a place in an ordered list of levels, or a number in a range."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scale:
    """Ordered levels, easiest first, or a numeric range when `labels` is empty.

    A value on a scale of levels is a position counted from 1, so `low` is 1 and `high` is the
    number of levels. A value on a numeric scale is the score itself.
    """

    name: str
    labels: tuple[str, ...]
    low: float
    high: float

    @classmethod
    def of_levels(cls, name: str, labels: Sequence[str]) -> "Scale":
        return cls(name, tuple(labels), 1.0, float(len(labels)))

    @classmethod
    def of_scores(cls, name: str, low: float, high: float) -> "Scale":
        return cls(name, (), float(low), float(high))

    @property
    def is_numeric(self) -> bool:
        return not self.labels

    @property
    def decimals(self) -> int:
        """The precision that a score deserves, given the range."""
        return max(0, math.ceil(-math.log10((self.high - self.low) / 20)))

    @property
    def extent(self) -> str:
        return ", ".join(self.labels) or f"scores from {self.low:g} to {self.high:g}"

    def label_of(self, value: float) -> str:
        """The nearest level, or the rounded score."""
        if self.is_numeric:
            return f"{round(value, self.decimals) + 0:.{self.decimals}f}"
        return self.labels[math.floor(value + 0.5) - 1]


CEFR = Scale.of_levels("cefr", ["A1", "A2", "B1", "B2", "C1", "C2"])
US_GRADE = Scale.of_levels("us_grade", ["2-3", "4-5", "6-8", "9-10", "11-12"])
COMPLEXITY = Scale.of_scores("complexity", 1, 7)
AUDIENCE = Scale.of_levels("audience", ["beginner reader", "child", "adult"])
GRADE = Scale.of_levels("grade", [str(grade) for grade in range(1, 13)])
HSK = Scale.of_levels("hsk", [str(level) for level in range(1, 7)])
