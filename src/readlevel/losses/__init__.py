"""Losses for ordered levels, for any torch loop. Needs the `encoder` extra.

loss = readlevel.losses.get("oll-1.5")(logits, labels)
"""

from importlib.util import find_spec

from readlevel.core.errors import MissingExtraError

if find_spec("torch") is None:
    raise MissingExtraError("readlevel.losses", "encoder")

from readlevel.losses.distances import distances_from_gaps, learn_gaps
from readlevel.losses.named import NAMES, Loss, get

__all__ = ["NAMES", "Loss", "distances_from_gaps", "get", "learn_gaps"]
