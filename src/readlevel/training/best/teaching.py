"""Fitting a fast model that also learns from sentences which a best model labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from readlevel.training.best.ridge import Lesson, fit_ridges, lessons_of
from readlevel.training.best.rows import Sample, StateRows
from readlevel.training.best.trainer import BestRecipe
from readlevel.training.fast.heads import Part
from readlevel.training.fast.trainer import FastTrainer, Heads, fit_heads
from readlevel.training.two_heads import FOLDS

MODEL_LABELLED = "model-labelled"


class PupilTrainer(FastTrainer):
    """`samples` holds sentences from the texts of the corpora, by each corpus's name.

    Each fit has a teacher of its own, which learns from the same rows and labels sentences of those
    rows alone. So what is held out from the pupil is held out from its teacher too. The teacher is
    the ridge that scores sentences, since the pupil has the other member already.
    """

    def __init__(
        self,
        corpora: Sequence[StateRows],
        teacher: BestRecipe,
        samples: Mapping[str, Sample],
        *,
        foreign: Sequence[StateRows] = (),
        folds: int = FOLDS,
    ) -> None:
        heads = (teacher.fast.short, teacher.fast.text)
        short, text = (
            replace(head, weights={**head.weights, MODEL_LABELLED: weight})
            for head, weight in zip(heads, teacher.pupil_weights, strict=True)
        )
        super().__init__(corpora, replace(teacher.fast, short=short, text=text), folds=folds)
        self._teacher, self._samples = teacher, samples
        self._foreign = list(map(Lesson.of_all, foreign))

    def _fit_members(self, parts: list[Part]) -> Heads:
        lessons = lessons_of(parts) + self._foreign
        [ridge] = fit_ridges(lessons, [self._teacher.short], self._teacher.house_styles)
        labelled = []
        for part in parts:
            if sample := self._samples.get(part.corpus.dataset.name):
                rows = np.flatnonzero(np.isin(sample.owners, part.rows))
                named = replace(sample.sentences.dataset, name=MODEL_LABELLED)
                sentences = replace(sample.sentences, dataset=named)
                labelled.append(Part(sentences, rows, ridge.scores(sentences, rows)))
        return fit_heads(parts, self._recipe, labelled)
