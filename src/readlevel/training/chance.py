"""Whether a model orders held-out texts better than chance would."""

import math

from readlevel.training.held_out import HeldOut

_STANDARD_ERRORS = 2


def chance_warnings(held_out: HeldOut) -> list[str]:
    # A correlation by chance alone has a standard error of about 1/√n.
    if held_out.figures()["spearman"] > _STANDARD_ERRORS / math.sqrt(len(held_out.gold)):
        return []
    return [
        "On held-out texts, the model is not clearly better than chance at ordering the "
        "labels. Do not rely on it: check the label and group columns, or add texts."
    ]
