import numpy as np
import pytest

from readlevel.core.dataset import Dataset, Example
from readlevel.core.document import Document
from readlevel.core.errors import DataError, UsageError
from readlevel.core.scale import CEFR
from readlevel.corpora import make_folds


def dataset_of(values, groups=None):
    groups = range(len(values)) if groups is None else groups
    examples = [
        Example(Document("", []), float(value), str(group), "")
        for value, group in zip(values, groups, strict=True)
    ]
    return Dataset("sample", CEFR, examples)


def test_levels_and_sizes_are_shared_out_evenly():
    values = np.repeat([1, 2, 3, 4], [3, 22, 41, 12])
    folds = make_folds(dataset_of(values))
    counts = np.array([np.bincount(values[fold], minlength=5) for fold in folds])
    assert np.ptp(counts, axis=0).max() == 1
    assert np.ptp(counts.sum(axis=1)) == 1


def test_scores_are_stratified_too():
    values = np.random.default_rng(0).normal(size=500)
    assert (
        max(abs(values[fold].mean() - values.mean()) for fold in make_folds(dataset_of(values)))
        < 0.05
    )


@pytest.mark.parametrize(("rows", "groups"), [(400, 40), (30_000, 10_000)])
def test_every_row_is_tested_once_with_its_group(rows, groups):
    random = np.random.default_rng(1)
    group_of_row = random.integers(groups, size=rows)
    folds = make_folds(dataset_of(random.integers(1, 7, size=rows), group_of_row))
    assert sorted(np.concatenate(folds)) == list(range(rows))
    assert sum(len(set(group_of_row[fold])) for fold in folds) == len(set(group_of_row))
    assert [len(fold) for fold in folds] == pytest.approx([rows / 5] * 5, rel=0.06)


def test_no_fold_is_empty_beside_a_huge_group():
    dataset = dataset_of([1] * 50 + [2, 3], ["huge"] * 50 + ["a", "b"])
    assert sorted(map(len, make_folds(dataset, 3))) == [1, 1, 50]


def test_the_seed_decides():
    def folds(seed):
        return [fold.tolist() for fold in make_folds(dataset_of([1, 2] * 20), seed=seed)]

    assert folds(3) == folds(3) != folds(4)


@pytest.mark.parametrize(
    ("groups", "message"),
    [("abcd", r"too few texts \(4\) for 5 folds.*at most 4"), ("aabbcc", "--group-column")],
)
def test_too_little_data_is_refused(groups, message):
    with pytest.raises(DataError, match=message):
        make_folds(dataset_of([1] * len(groups), groups))


@pytest.mark.parametrize(
    ("options", "message"), [({"count": 1}, "at least 2"), ({"seed": -1}, "seed")]
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        make_folds(dataset_of([1, 2] * 5), **options)
