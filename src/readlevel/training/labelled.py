"""What calibrating needs to know of a data set, whatever gave the scores."""

from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Dataset, Unit
from readlevel.measures.surface import surface_features
from readlevel.models.calibration import Calibration
from readlevel.models.contract import Prediction
from readlevel.text.analysis import analyse
from readlevel.text.language import Language
from readlevel.training.calibrating import Scored
from readlevel.training.direction import direction_of


@dataclass(frozen=True, slots=True)
class Labelled:
    """`direction` is 1 if the labels rise with difficulty, and -1 if they fall."""

    dataset: Dataset
    values: Floats
    words: Floats
    unit: Unit
    direction: int

    @classmethod
    def of(cls, dataset: Dataset, language: Language) -> "Labelled":
        analysis = analyse(dataset.documents, language)
        values, surface = np.array(dataset.values), surface_features(analysis)
        return cls(
            dataset,
            values,
            analysis.document_words.astype(np.float64),
            "text" if np.median(analysis.document_sentences) > 2 else "sentence",
            direction_of(values, surface.documents, surface.names),
        )

    @property
    def rows(self) -> Ints:
        return np.arange(len(self.values))

    def without(self, rows: Ints) -> Ints:
        return np.setdiff1d(self.rows, rows)

    def scored(self, rows: Ints, scores: Floats) -> Scored:
        """`scores` has an item for each of `rows`, and rises with difficulty."""
        scale, single = self.dataset.scale, np.zeros(len(rows))
        return Scored(
            scale, self.unit, self.values[rows], scores, self.words[rows], single, self.direction
        )

    def predict(self, calibration: Calibration, rows: Ints, scores: Floats) -> Prediction:
        return calibration.predict(scores, self.words[rows], np.zeros(len(rows)), whole=True)
