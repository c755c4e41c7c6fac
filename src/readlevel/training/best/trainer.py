"""Fitting a best model. Each head is a weighted sum of a fast head and a ridge on hidden states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from readlevel.core.arrays import Floats, Ints
from readlevel.models.best import BestModel
from readlevel.models.contract import ModelInfo
from readlevel.models.fast import Head
from readlevel.models.onnx.encoders import Encoder
from readlevel.training.best.ridge import Lesson, Ridge, RidgeRecipe, fit_ridges, lessons_of
from readlevel.training.best.rows import StateRows, require_states, weights_by_layer
from readlevel.training.fast.heads import Part, head_scores, ranks_of
from readlevel.training.fast.rows import Rows
from readlevel.training.fast.trainer import Heads, fit_heads
from readlevel.training.ordinal import Task, fit_ordinal
from readlevel.training.two_heads import FOLDS, FastRecipe, Progress, TwoHeadTrainer

_LEAST_WEIGHT = 1e-3


@dataclass(frozen=True, slots=True)
class BestRecipe:
    """The shares bound the ridge's learnt share of each head.

    Rows like the training rows favour whichever member knows their house style, and on text from
    elsewhere the two do better together. `house_styles` is that of `fit_ridges`.

    `pupil_weights` say how much a sentence that it labels counts in a pupil's short and text head.
    """

    fast: FastRecipe
    encoder: Encoder
    short: RidgeRecipe
    text: RidgeRecipe
    short_share: tuple[float, float] = (0.5, 0.85)
    text_share: tuple[float, float] = (0.5, 0.85)
    house_styles: Mapping[str, float] = field(default_factory=dict)
    pupil_weights: tuple[float, float] = (0.3, 0.3)


@dataclass(frozen=True, slots=True)
class _Members:
    heads: Heads
    ridges: tuple[Ridge, Ridge]


class BestTrainer(TwoHeadTrainer[_Members]):
    """The rows of `foreign`, in another language of the encoder, teach the ridges alone."""

    def __init__(
        self,
        corpora: Sequence[StateRows],
        recipe: BestRecipe,
        *,
        foreign: Sequence[StateRows] = (),
        folds: int = FOLDS,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(corpora, recipe.fast, folds=folds, progress=progress)
        self._best = recipe
        self._foreign = list(map(Lesson.of_all, foreign))

    def model(self, info: ModelInfo) -> BestModel:
        """The model that learns from every row."""
        members, mixing, calibration = self._fit(frozenset())
        encoder, no_ngrams = self._best.encoder, np.zeros_like(members.heads[0].ngrams)
        heads = [*members.heads, *(Head(r.surface, no_ngrams, r.intercept) for r in members.ridges)]
        short, text = map(Head.sum_of, [heads] * 2, mixing.weights, mixing.shifts)
        of_states = mixing.weights[:, 2:] @ [ridge.states for ridge in members.ridges]
        by_layer = np.array([weights_by_layer(each, encoder.depth) for each in of_states])
        names = self._corpora[0].feature_names
        return BestModel(
            info, calibration, names, short, text, self._recipe.blend, encoder, by_layer
        )

    def _fit_members(self, parts: list[Part]) -> _Members:
        best, lessons = self._best, lessons_of(parts) + self._foreign
        short, text = fit_ridges(lessons, (best.short, best.text), best.house_styles)
        return _Members(fit_heads(parts, self._recipe), (short, text))

    def _scores(self, members: _Members, corpus: Rows, rows: Ints) -> Floats:
        return np.array(
            [head_scores(head, corpus, rows) for head in members.heads]
            + [ridge.scores(require_states(corpus), rows) for ridge in members.ridges]
        )

    def _weights(self, parts: list[Part], scores: list[Floats]) -> Floats:
        """An ordinal regression for each head, on the out-of-fold scores of its two members."""
        weights = np.zeros((2, 4))
        best = self._best
        heads = ((best.short, best.short_share), (best.text, best.text_share))
        for head, (recipe, shares) in enumerate(heads):
            tasks = [
                Task(
                    each[head::2].T,
                    sparse.csr_array((len(part.rows), 0)),
                    ranks_of(part.values),
                    recipe.weights.get(part.corpus.dataset.name, 1.0),
                )
                for part, each in zip(parts, scores, strict=True)
            ]
            weights[head, head::2] = _learn_weights(tasks, shares)
        return weights


def _learn_weights(tasks: Sequence[Task], shares: tuple[float, float]) -> Floats:
    fit = fit_ordinal(tasks, least_dense=np.full(2, _LEAST_WEIGHT), dense_penalty=1.0)
    deviations = np.vstack([task.dense - task.dense.mean(axis=0) for task in tasks]).std(axis=0)
    deviations = np.maximum(deviations, 1e-9)
    sizes = fit.dense * deviations
    share = np.clip(sizes[1] / sizes.sum(), *shares)
    weights: Floats = np.array([1 - share, share]) * sizes.sum() / deviations
    return weights
