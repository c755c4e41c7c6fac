"""Fitting a fast model, and scoring each row with a model that never saw it.

The heads learn from all the training rows. The calibration learns from out-of-fold scores of those
rows, so a model that leaves one fold out needs heads that leave two out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import comb

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.corpora import make_folds
from readlevel.models.calibration import Calibration
from readlevel.models.contract import ModelInfo
from readlevel.models.fast import Blend, FastModel, Head
from readlevel.training.calibrating import Scored, fit_calibration
from readlevel.training.direction import direction_of
from readlevel.training.fast.heads import HeadRecipe, Part, fit_head, head_scores
from readlevel.training.fast.rows import Rows
from readlevel.training.held_out import HeldOut

FOLDS = 5
SUMMARY = "A linear ordinal model on surface, frequency and hashed n-gram features."

Heads = tuple[Head, Head]


@dataclass(frozen=True, slots=True)
class FastRecipe:
    """`linked` names the corpora whose scales the model offers; the others only teach it."""

    short: HeadRecipe
    text: HeadRecipe
    linked: tuple[str, ...]
    blend: Blend = field(default_factory=Blend)
    labels_may_fall: bool = False


class FastTrainer:
    """The rows of `extra` only teach: every fit learns from them, and none is scored.

    `progress` gets the pairs of heads fitted so far, and the number that both results need.
    """

    def __init__(
        self,
        corpora: Sequence[Rows],
        recipe: FastRecipe,
        *,
        extra: Sequence[Rows] = (),
        folds: int = FOLDS,
        seed: int = 0,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._corpora, self._recipe, self._progress = corpora, recipe, progress
        self.folds = folds
        self._extra = []
        for corpus in extra:
            rows = np.arange(len(corpus.values))
            self._extra.append(Part(corpus, rows, self._direction(corpus, rows) * corpus.values))
        self._fold_of = [_fold_of_row(corpus, folds, seed) for corpus in corpora]
        self._fitted: dict[tuple[frozenset[int], tuple[int, ...]], Heads] = {}

    def model(self, info: ModelInfo) -> FastModel:
        """The model that learns from every row."""
        (short, text), calibration = self._fit(frozenset())
        names = self._corpora[0].feature_names
        return FastModel(info, calibration, names, short, text, self._recipe.blend)

    def held_out(self) -> list[HeldOut]:
        """For each corpus, every row as scored by the whole recipe run on the other folds."""
        results = [HeldOut.blank(corpus.dataset) for corpus in self._corpora]
        for fold in range(self.folds):
            heads, calibration = self._fit(frozenset({fold}))
            for result, corpus, fold_of in zip(results, self._corpora, self._fold_of, strict=True):
                rows = np.flatnonzero(fold_of == fold)
                extent = corpus.extent_of(rows)
                short, text = (head_scores(head, corpus, rows) for head in heads)
                scores = self._recipe.blend(short, text, extent)
                prediction = calibration.predict(scores, extent.words, extent.single, whole=True)
                result.record(rows, prediction, linked=corpus.dataset.name in self._recipe.linked)
        return results

    def directions(self, without: frozenset[int] = frozenset()) -> tuple[int, ...]:
        """For each corpus, 1 if its labels rise with difficulty and -1 if they fall."""
        return tuple(map(self._direction, self._corpora, self._rows(without)))

    def _direction(self, corpus: Rows, rows: Ints) -> int:
        if not self._recipe.labels_may_fall:
            return 1
        return direction_of(corpus.values[rows], corpus.surface[rows], corpus.feature_names)

    def _fit(self, without: frozenset[int]) -> tuple[Heads, Calibration]:
        directions = self.directions(without)
        pairs = self._out_of_fold(without, directions)
        slope, shift = _alignment(self._corpora, pairs)
        scored = {}
        for corpus, rows, (short, text), direction in zip(
            self._corpora, self._rows(without), pairs, directions, strict=True
        ):
            extent = corpus.extent_of(rows)
            scores = self._recipe.blend(slope * short + shift, text, extent)
            scored[corpus.dataset.name] = Scored(
                corpus.dataset.scale,
                corpus.unit,
                corpus.values[rows],
                scores,
                extent.words,
                extent.single,
                direction,
            )
        linked = [scored[name] for name in self._recipe.linked if name in scored]
        short_head, text_head = self._heads(without, directions)
        calibration = fit_calibration(list(scored.values()), linked)
        return (short_head.scaled(slope, shift), text_head), calibration

    def _out_of_fold(self, without: frozenset[int], directions: tuple[int, ...]) -> list[Floats]:
        """For each corpus, (2, training rows): the scores of the short and the text head."""
        scores = [np.zeros((2, len(fold_of))) for fold_of in self._fold_of]
        for fold in set(range(self.folds)) - without:
            heads = self._heads(without | {fold}, directions)
            for pair, corpus, fold_of in zip(scores, self._corpora, self._fold_of, strict=True):
                rows = np.flatnonzero(fold_of == fold)
                pair[:, rows] = [head_scores(head, corpus, rows) for head in heads]
        return [pair[:, rows] for pair, rows in zip(scores, self._rows(without), strict=True)]

    def _heads(self, without: frozenset[int], directions: tuple[int, ...]) -> Heads:
        if (without, directions) not in self._fitted:
            parts = [
                Part(corpus, rows, direction * corpus.values[rows])
                for corpus, rows, direction in zip(
                    self._corpora, self._rows(without), directions, strict=True
                )
            ] + self._extra
            short = text = fit_head(parts, self._recipe.short, for_texts=False)
            if any(corpus.unit == "text" for corpus in self._corpora):
                text = fit_head(parts, self._recipe.text, for_texts=True)
            self._fitted[without, directions] = (short, text)
            if self._progress:
                done = len(self._fitted)
                self._progress(done, max(done, 1 + self.folds + comb(self.folds, 2)))
        return self._fitted[without, directions]

    def _rows(self, without: frozenset[int]) -> list[Ints]:
        return [np.flatnonzero(~np.isin(fold_of, list(without))) for fold_of in self._fold_of]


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


def _alignment(corpora: Sequence[Rows], pairs: list[Floats]) -> tuple[float, float]:
    """The slope and shift that put the short head's scores of texts on the text head's scale."""
    of_texts = [pair for corpus, pair in zip(corpora, pairs, strict=True) if corpus.unit == "text"]
    if not of_texts:
        return 1.0, 0.0
    short, text = np.hstack(of_texts)
    if short.std() < 1e-9 or text.std() < 1e-9:
        return 1.0, 0.0
    slope = max(np.corrcoef(short, text)[0, 1], 0.1) * text.std() / short.std()
    return float(slope), float(text.mean() - slope * short.mean())
