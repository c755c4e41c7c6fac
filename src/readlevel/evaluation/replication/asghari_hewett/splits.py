"""The three ways in which the rated sentences are divided."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from readlevel.core.arrays import Ints
from readlevel.core.dataset import Dataset
from readlevel.corpora import make_folds
from readlevel.evaluation.replication.asghari_hewett.plan import FOLDS, SEED

_TEST_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Fold:
    """`inner` divides `train`, by places in it, for whatever is chosen or stopped."""

    number: int
    train: Ints
    test: Ints
    inner: list[Ints]


def folds_of(design: str, rated: Dataset) -> list[Fold]:
    rows = np.arange(len(rated))
    if design == "split":
        tests = [np.sort(train_test_split(rows, test_size=_TEST_SHARE, random_state=SEED)[1])]
    else:
        tests = _divide(design, rated)
    folds = []
    for number, test in enumerate(tests):
        train = np.setdiff1d(rows, test)
        folds.append(Fold(number, train, test, _divide(design, rated.select(train.tolist()))))
    return folds


def _divide(design: str, dataset: Dataset) -> list[Ints]:
    """By article, or as the paper does: into blocks of consecutive rows."""
    if design == "clean":
        return make_folds(dataset, FOLDS, seed=SEED)
    return np.array_split(np.arange(len(dataset)), FOLDS)
