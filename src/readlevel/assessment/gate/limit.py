"""The highest level that is allowed, on one of a model's scales."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from readlevel.core.errors import UsageError
from readlevel.core.scale import Scale


@dataclass(frozen=True, slots=True)
class Limit:
    """`value` is a position counted from 1, or the score itself on a numeric scale.

    A user's own scale, such as reading ease, may fall as text gets harder. The limit is then the
    lowest value allowed.
    """

    scale: Scale
    value: float
    falls: bool = False

    @property
    def label(self) -> str:
        return f"{self.value:g}" if self.scale.is_numeric else self.scale.label_of(self.value)

    @property
    def hardest(self) -> float:
        return self.scale.low if self.falls else self.scale.high

    def is_exceeded(self, value: Any, interval: tuple[Any, Any]) -> Any:  # noqa: ANN401
        """Whether even the easier end of the interval is harder. It takes numbers or arrays."""
        excess = self.value - interval[1] if self.falls else interval[0] - self.value
        if self.scale.is_numeric:
            return excess > 0
        # A value off the end of the scale is cut back to it, which drags its interval along.
        return (excess >= 0.5) | ((value == self.hardest) & (excess > 0))


def find_limit(level: str, scale_name: str | None, scales: Sequence[Scale]) -> Limit:
    """The one scale that `level` fits. Raises a UsageError if there is none, or several."""
    named = [s for s in scales if scale_name is None or _fold(s.name) == _fold(scale_name)]
    if not named:
        raise UsageError(f"There is no scale {scale_name!r}. Use {describe_scales(scales)}.")
    limits = [Limit(s, value) for s in named if (value := _value_on(s, level)) is not None]
    if not limits:
        raise UsageError(f"The limit {level!r} fits no scale. Use {describe_scales(named)}.")
    if len(limits) > 1:
        names = " and ".join(limit.scale.name for limit in limits)
        raise UsageError(f"The limit {level!r} fits the scales {names}. Choose one with --scale.")
    return limits[0]


def describe_scales(scales: Sequence[Scale]) -> str:
    return " or ".join(
        f"{scale.name} ({', '.join(scale.labels) or f'{scale.low:g} to {scale.high:g}'})"
        for scale in scales
    )


def _value_on(scale: Scale, level: str) -> float | None:
    if not scale.is_numeric:
        labels = [_fold(label) for label in scale.labels]
        return labels.index(_fold(level)) + 1.0 if _fold(level) in labels else None
    try:
        value = float(level.replace(",", "."))
    except ValueError:
        return None
    return value if scale.low <= value <= scale.high else None


def _fold(name: str) -> str:
    return re.sub(r"(?<=\w)\s*[-–_\s]\s*(?=\w)", "-", name.strip().casefold()).removesuffix(".0")
