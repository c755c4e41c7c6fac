"""Where two systems that rate the same texts differ."""

from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.scale import Scale
from readlevel.metrics import pearson
from readlevel.render.html.markup import Markup, tag

_SIDE, _MARGIN = 400, 48
_MOST_TICKS = 8
_MOST_DOTS = 5000
_INK, _FAINT, _NEAR, _FAR = "#1f2328", "#d0d7de", "#0969da", "#bc4c00"


@dataclass(frozen=True, slots=True)
class Disagreement:
    """Their values on `scale`, a row a text. A difference of more than `gap` is a strong one."""

    names: tuple[str, str]
    first: Floats
    second: Floats
    scale: Scale
    gap: float

    @property
    def differences(self) -> Floats:
        return self.first - self.second

    @property
    def correlation(self) -> float:
        return pearson(self.first, self.second)

    @property
    def mean_difference(self) -> float:
        return float(self.differences.mean())

    @property
    def strong(self) -> Ints:
        return np.flatnonzero(np.abs(self.differences) > self.gap)

    def largest(self, count: int) -> Ints:
        return np.argsort(-np.abs(self.differences), kind="stable")[:count]


def scatter_plot(pair: Disagreement) -> Markup:
    """An SVG picture. Strong differences lie outside the dashed lines, and have a second colour."""
    scale, end = pair.scale, _MARGIN + _SIDE
    low = min(scale.low, pair.first.min(), pair.second.min())
    high = max(scale.high, pair.first.max(), pair.second.max())

    def x(value: float) -> float:
        return float(_MARGIN + (value - low) / (high - low) * _SIDE)

    def y(value: float) -> float:
        return end + _MARGIN / 4 - x(value)

    def line(start: tuple[float, float], stop: tuple[float, float], **style: str) -> Markup:
        return tag("line", x1=x(start[0]), y1=y(start[1]), x2=x(stop[0]), y2=y(stop[1]), **style)

    marks = [tag("rect", width="100%", height="100%", fill="white")]
    for tick in _ticks(scale):
        label = scale.label_of(tick)[:6]
        marks += [
            line((tick, low), (tick, high), stroke=_FAINT),
            line((low, tick), (high, tick), stroke=_FAINT),
            tag("text", label, x=x(tick), y=y(low) + 16, text_anchor="middle"),
            tag("text", label, x=_MARGIN - 6, y=y(tick) + 4, text_anchor="end"),
        ]
    gap = min(pair.gap, high - low)
    marks += [
        line((low, low), (high, high), stroke=_INK),
        line((low + gap, low), (high, high - gap), stroke=_INK, stroke_dasharray="4 4"),
        line((low, low + gap), (high - gap, high), stroke=_INK, stroke_dasharray="4 4"),
    ]
    step = len(pair.first) // _MOST_DOTS + 1
    for first, second in zip(pair.first[::step], pair.second[::step], strict=True):
        colour = _FAR if abs(first - second) > pair.gap else _NEAR
        marks.append(tag("circle", cx=x(first), cy=y(second), r=3, fill=colour, opacity=0.55))
    middle, turn = (low + high) / 2, f"rotate(-90 12 {y((low + high) / 2):.0f})"
    marks += [
        tag("text", pair.names[0], x=x(middle), y=y(low) + 34, text_anchor="middle"),
        tag("text", pair.names[1], x=12, y=y(middle), text_anchor="middle", transform=turn),
    ]
    size = _SIDE + _MARGIN * 1.4
    return tag(
        "svg",
        tag("title", f"{pair.names[1]} against {pair.names[0]}"),
        marks,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {size:g} {size:g}",
        width=size,
        role="img",
        font_family="sans-serif",
        font_size=12,
    )


def _ticks(scale: Scale) -> list[float]:
    span = scale.high - scale.low
    unit = 10.0 ** np.floor(np.log10(span / _MOST_TICKS)) if scale.is_numeric else 1.0
    step = next(unit * size for size in (1, 2, 5, 10, span) if span / (unit * size) <= _MOST_TICKS)
    steps = np.arange(np.ceil(scale.low / step), np.floor(scale.high / step) + 1)
    return [float(tick) for tick in steps * step]
