"""From a network's latent scores to levels, intervals and probabilities."""

import numpy as np

from readlevel.models.calibration import Calibration, Curve, ScaleLink
from readlevel.training.calibrating import IDENTITY, Scored, fit_spread

_LATENTS = np.linspace(-8, 8, 65)
# The middle of the scale gets a difficulty of 50, and its quarters get 32 and 68.
_WIDTH = 3.0


def calibrate_levels(validation: Scored) -> Calibration:
    """A text's value is the network's expected level. Only the spreads are fitted.

    The few validation rows would place each boundary between levels worse than the network does.
    """
    scale = validation.scale
    expected = scale.low + (scale.high - scale.low) / (1 + np.exp(-_LATENTS))
    curve = Curve(tuple(_LATENTS.tolist()), tuple(expected.tolist()))
    spread = fit_spread(validation, curve(validation.scores))
    return Calibration(0.0, _WIDTH, IDENTITY, (ScaleLink(scale, curve, spread, spread),))
