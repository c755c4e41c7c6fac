"""Whether a user's labels rise with difficulty, or with ease."""

from collections.abc import Sequence

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.metrics import spearman

FALLING = (
    "Higher labels go with easier text in this data, so `label` falls as `difficulty` "
    "rises. If the levels are in the wrong order, give --levels from easiest to hardest."
)

# Labels count as falling with difficulty where they fall this clearly with length and rarity.
_PLAINLY_HARDER = ("sentence_letters", "rarer_than_4.5", "word_letters")
_FALLING_CORRELATION = -0.25
_FALLING_STANDARD_ERRORS = 2.5


def direction_of(values: Floats, surface: Floats, feature_names: Sequence[str]) -> int:
    """1 if the labels rise with difficulty, and -1 if they fall. `surface` has a row for each."""
    features = surface[:, [feature_names.index(name) for name in _PLAINLY_HARDER]]
    hardness = (features / (features.std(axis=0) + 1e-9)).sum(axis=1)
    least = min(_FALLING_CORRELATION, -_FALLING_STANDARD_ERRORS / np.sqrt(len(values)))
    return -1 if spearman(values, hardness) < least else 1
