"""Fitting and calibrating models. Needs the `train` extra."""

from importlib.util import find_spec

from readlevel.core.errors import MissingExtraError

if find_spec("scipy") is None:
    raise MissingExtraError("Training", "train")
