"""Fitting a model of two heads, and scoring each row with a model that never saw it.

The members of the heads learn from all the training rows. Their weights and the calibration learn
from out-of-fold scores of those rows, so a model that leaves one fold out needs members that leave
two out.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import comb
from typing import Generic, TypeVar

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Dataset
from readlevel.corpora import make_folds
from readlevel.models.calibration import Calibration
from readlevel.models.contract import Prediction
from readlevel.models.fast import Blend
from readlevel.training.calibrating import Scored, fit_calibration
from readlevel.training.checks import count_groups
from readlevel.training.direction import direction_of
from readlevel.training.fast.heads import HeadRecipe, Part
from readlevel.training.fast.rows import Rows
from readlevel.training.held_out import HeldOut

FOLDS = 5

Members = TypeVar("Members")
Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class FastRecipe:
    """`linked` names the corpora whose scales the model offers; the others only teach it."""

    short: HeadRecipe
    text: HeadRecipe
    linked: tuple[str, ...]
    blend: Blend = field(default_factory=Blend)
    labels_may_fall: bool = False


@dataclass(frozen=True, slots=True)
class Mixing:
    """`weights` is (2, members). It and `shifts` have a row for the short and the text head."""

    weights: Floats
    shifts: Floats

    def __call__(self, of_members: Floats) -> Floats:
        scores: Floats = self.weights @ of_members + self.shifts[:, None]
        return scores


class TwoHeadTrainer(ABC, Generic[Members]):
    """`progress` gets the fits done so far, and the number that both results need."""

    def __init__(
        self,
        corpora: Sequence[Rows],
        recipe: FastRecipe,
        *,
        folds: int = FOLDS,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> None:
        self._corpora, self._recipe, self._progress = corpora, recipe, progress
        self.folds = folds
        self._fold_of = [_fold_of_row(corpus, folds, seed) for corpus in corpora]
        self._fitted: dict[tuple[frozenset[int], tuple[int, ...]], Members] = {}

    @abstractmethod
    def _fit_members(self, parts: list[Part]) -> Members: ...

    @abstractmethod
    def _scores(self, members: Members, corpus: Rows, rows: Ints) -> Floats:
        """(members, rows)."""

    @abstractmethod
    def _weights(self, parts: list[Part], scores: list[Floats]) -> Floats:
        """(2, members), given each part's out-of-fold scores."""

    def held_out(self) -> list[HeldOut]:
        """For each corpus, every row as scored by the whole recipe run on the other folds."""
        results = [HeldOut.blank(corpus.dataset) for corpus in self._corpora]
        for fold in range(self.folds):
            fit = self._fit(frozenset({fold}))
            for result, corpus, fold_of in zip(results, self._corpora, self._fold_of, strict=True):
                rows = np.flatnonzero(fold_of == fold)
                is_linked = corpus.dataset.name in self._recipe.linked
                result.record(rows, self._predict(fit, corpus, rows), linked=is_linked)
        return results

    def predict(self, corpus: Rows) -> Prediction:
        """Other rows, as scored by the model that learns from every row of the corpora."""
        return self._predict(self._fit(frozenset()), corpus, np.arange(len(corpus.values)))

    def directions(self, without: frozenset[int] = frozenset()) -> tuple[int, ...]:
        """For each corpus, 1 if its labels rise with difficulty and -1 if they fall."""
        return tuple(map(self._direction, self._corpora, self._rows(without)))

    def _predict(
        self, fit: tuple[Members, Mixing, Calibration], corpus: Rows, rows: Ints
    ) -> Prediction:
        members, mixing, calibration = fit
        extent = corpus.extent_of(rows)
        short, text = mixing(self._scores(members, corpus, rows))
        scores = self._recipe.blend(short, text, extent)
        return calibration.predict(scores, extent.words, extent.single, whole=True)

    def _direction(self, corpus: Rows, rows: Ints) -> int:
        if not self._recipe.labels_may_fall:
            return 1
        return direction_of(corpus.values[rows], corpus.surface[rows], corpus.feature_names)

    def _fit(self, without: frozenset[int]) -> tuple[Members, Mixing, Calibration]:
        directions = self.directions(without)
        parts = self._parts(without, directions)
        of_members = self._out_of_fold(without, directions)
        mixing = _aligned(self._weights(parts, of_members), parts, of_members)
        scored = {}
        for part, scores, direction in zip(parts, of_members, directions, strict=True):
            corpus, extent = part.corpus, part.corpus.extent_of(part.rows)
            short, text = mixing(scores)
            scored[corpus.dataset.name] = Scored(
                corpus.dataset.scale,
                corpus.unit,
                corpus.values[part.rows],
                self._recipe.blend(short, text, extent),
                extent.words,
                extent.single,
                direction,
            )
        linked = [scored[name] for name in self._recipe.linked if name in scored]
        calibration = fit_calibration(list(scored.values()), linked)
        return self._members(without, directions), mixing, calibration

    def _out_of_fold(self, without: frozenset[int], directions: tuple[int, ...]) -> list[Floats]:
        """For each corpus, (members, training rows)."""
        folds = sorted(set(range(self.folds)) - without)
        fitted = [self._members(without | {fold}, directions) for fold in folds]
        scores = []
        for corpus, fold_of in zip(self._corpora, self._fold_of, strict=True):
            rows = [np.flatnonzero(fold_of == fold) for fold in folds]
            by_fold = np.hstack(list(map(self._scores, fitted, [corpus] * len(folds), rows)))
            scores.append(by_fold[:, np.argsort(np.concatenate(rows))])
        return scores

    def _members(self, without: frozenset[int], directions: tuple[int, ...]) -> Members:
        if (without, directions) not in self._fitted:
            self._fitted[without, directions] = self._fit_members(self._parts(without, directions))
            if self._progress:
                done = len(self._fitted)
                self._progress(done, max(done, 1 + self.folds + comb(self.folds, 2)))
        return self._fitted[without, directions]

    def _parts(self, without: frozenset[int], directions: tuple[int, ...]) -> list[Part]:
        return [
            Part(corpus, rows, direction * corpus.values[rows])
            for corpus, rows, direction in zip(
                self._corpora, self._rows(without), directions, strict=True
            )
        ]

    def _rows(self, without: frozenset[int]) -> list[Ints]:
        return [np.flatnonzero(~np.isin(fold_of, list(without))) for fold_of in self._fold_of]


def count_folds(dataset: Dataset) -> int:
    """For a user's data, which may have fewer groups than the usual folds."""
    return min(FOLDS, count_groups(dataset))


def protocol(folds: int) -> str:
    return (
        f"Clean protocol: {folds} seeded folds, with the versions of an article in one fold. "
        "Each fold is scored by a model fitted and calibrated on the others."
    )


def _fold_of_row(corpus: Rows, folds: int, seed: int) -> Ints:
    fold_of = np.empty(len(corpus.values), np.intp)
    for fold, rows in enumerate(make_folds(corpus.dataset, folds, seed=seed)):
        fold_of[rows] = fold
    return fold_of


def _aligned(weights: Floats, parts: list[Part], of_members: list[Floats]) -> Mixing:
    """Puts the short head's scores of texts on the text head's scale."""
    unaligned = Mixing(weights, np.zeros(2))
    of_texts = [
        scores for part, scores in zip(parts, of_members, strict=True) if part.corpus.unit == "text"
    ]
    if not of_texts:
        return unaligned
    short, text = unaligned(np.hstack(of_texts))
    if short.std() < 1e-9 or text.std() < 1e-9:
        return unaligned
    slope = max(np.corrcoef(short, text)[0, 1], 0.1) * text.std() / short.std()
    shift = text.mean() - slope * short.mean()
    return Mixing(weights * np.array([[slope], [1]]), np.array([shift, 0]))
