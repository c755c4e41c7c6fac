"""Calibrating a model that already knows its values: only their uncertainty is fitted."""

from readlevel.models.calibration import Calibration, Curve, ScaleLink
from readlevel.training.calibrating import IDENTITY, WIDTH_IN_DEVIATIONS, Scored, fit_spread

_LEAST_DEVIATION_SHARE = 0.05


def calibrate_along(curve: Curve, scored: Scored, centre: float, width: float) -> Calibration:
    spread = fit_spread(scored, curve(scored.scores))
    return Calibration(centre, width, IDENTITY, (ScaleLink(scored.scale, curve, spread, spread),))


def calibrate_values(scored: Scored) -> Calibration:
    """For scores that are values on the scale, with their sign turned where those fall."""
    scale, rising = scored.scale, scored.values * scored.direction
    deviation = max(float(rising.std()), _LEAST_DEVIATION_SHARE * (scale.high - scale.low))
    curve = Curve((0.0, 1.0), (0.0, float(scored.direction)))
    return calibrate_along(curve, scored, float(rising.mean()), WIDTH_IN_DEVIATIONS * deviation)
