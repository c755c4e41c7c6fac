"""From a network's latent scores to values, intervals and probabilities."""

import numpy as np

from readlevel.models.calibration import Calibration, Curve
from readlevel.training.calibrating import Scored
from readlevel.training.fixed_curve import calibrate_along, calibrate_values

_LATENTS = np.linspace(-8, 8, 65)
# The middle of the scale gets a difficulty of 50, and its quarters get 32 and 68.
_WIDTH = 3.0


def calibrate(validation: Scored) -> Calibration:
    """A text's value is the network's score, or its expected level. Only the spreads are fitted.

    The few validation rows would place each boundary between levels worse than the network does.
    """
    scale = validation.scale
    if scale.is_numeric:
        return calibrate_values(validation)
    expected = scale.low + (scale.high - scale.low) / (1 + np.exp(-validation.direction * _LATENTS))
    curve = Curve(tuple(_LATENTS.tolist()), tuple(expected.tolist()))
    return calibrate_along(curve, validation, 0.0, _WIDTH)
