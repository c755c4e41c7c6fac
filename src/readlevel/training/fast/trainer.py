"""Fitting a fast model: each of its two heads is one ordinal regression."""

from collections.abc import Sequence

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.models.contract import ModelInfo
from readlevel.models.fast import FastModel, Head
from readlevel.training.fast.heads import Part, fit_head, head_scores
from readlevel.training.fast.rows import Rows
from readlevel.training.two_heads import FOLDS, FastRecipe, Progress, TwoHeadTrainer, protocol

__all__ = ["FOLDS", "SUMMARY", "FastRecipe", "FastTrainer", "fit_heads", "protocol"]

SUMMARY = "A linear ordinal model on surface, frequency and hashed n-gram features."

Heads = tuple[Head, Head]


class FastTrainer(TwoHeadTrainer[Heads]):
    """The rows of `extra` only teach: every fit learns from them, and none is scored."""

    def __init__(
        self,
        corpora: Sequence[Rows],
        recipe: FastRecipe,
        *,
        extra: Sequence[Rows] = (),
        folds: int = FOLDS,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(corpora, recipe, folds=folds, seed=seed, progress=progress)
        self._extra = []
        for corpus in extra:
            rows = np.arange(len(corpus.values))
            self._extra.append(Part(corpus, rows, self._direction(corpus, rows) * corpus.values))

    def model(self, info: ModelInfo) -> FastModel:
        """The model that learns from every row."""
        heads, mixing, calibration = self._fit(frozenset())
        short, text = (
            Head.sum_of(heads, weights, shift)
            for weights, shift in zip(mixing.weights, mixing.shifts, strict=True)
        )
        names = self._corpora[0].feature_names
        return FastModel(info, calibration, names, short, text, self._recipe.blend)

    def _fit_members(self, parts: list[Part]) -> Heads:
        return fit_heads(parts, self._recipe, self._extra)

    def _scores(self, members: Heads, corpus: Rows, rows: Ints) -> Floats:
        return np.array([head_scores(head, corpus, rows) for head in members])

    def _weights(self, parts: list[Part], scores: list[Floats]) -> Floats:
        return np.eye(2)


def fit_heads(parts: list[Part], recipe: FastRecipe, extra: Sequence[Part] = ()) -> Heads:
    """The short and the text head, which are one where no corpus holds texts."""
    short = fit_head([*parts, *extra], recipe.short, for_texts=False)
    if all(part.corpus.unit == "sentence" for part in parts):
        return short, short
    return short, fit_head([*parts, *extra], recipe.text, for_texts=True)
