"""What every kind of model promises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from readlevel.core.arrays import Floats, nearest_levels
from readlevel.core.scale import Scale
from readlevel.text.analysis import Analysis


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """`terms` says what the training data allows; `commercial_use` is None where it is unknown.

    `corpora` names the public corpora that the model learnt from.
    """

    name: str
    version: str
    language: str
    analysis_version: int
    terms: str
    commercial_use: bool | None
    corpora: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Estimates:
    """Places on one scale, with 80% intervals. `probabilities` is (rows, levels), or None.

    `unclipped` holds the values before they were cut off at the ends of the scale.
    """

    scale: Scale
    values: Floats
    lows: Floats
    highs: Floats
    probabilities: Floats | None
    unclipped: Floats

    @property
    def positions(self) -> Floats:
        """The nearest whole level of each value."""
        return nearest_levels(self.values)


@dataclass(frozen=True, slots=True)
class Prediction:
    """`difficulty` runs from 0 to 100, and fixes the value on each scale.

    `doubts` says, by row, why a score deserves less trust than its interval shows.
    """

    difficulty: Floats
    levels: Mapping[str, Estimates]
    doubts: Mapping[int, str] = field(default_factory=dict)


class Model(Protocol):
    """Scores an analysis whose documents each have a word.

    No score depends on the other documents in the analysis.
    """

    @property
    def kind(self) -> str: ...

    @property
    def info(self) -> ModelInfo: ...

    @property
    def scales(self) -> tuple[Scale, ...]: ...

    def higher_is_harder(self, scale: Scale) -> bool:
        """False for a user's scale of ease, whose values fall as the difficulty rises."""

    def cautions(self, analysis: Analysis) -> list[list[str]]:
        """The warnings for each document, such as that only its start was read."""

    def predict(self, analysis: Analysis) -> Prediction:
        """One row a document."""

    def predict_sentences(self, analysis: Analysis) -> Prediction:
        """One row a sentence."""

    def to_data(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The settings and the tensors that a saved model holds."""

    def to_files(self) -> Mapping[str, bytes]:
        """Any other files of a saved model, by name."""
