import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as oracle

from readlevel.core.errors import UsageError
from readlevel.metrics import bootstrap, confusion_matrix, mcnemar


def paired(only_first, only_second, both=5):
    first = [True] * only_first + [False] * only_second + [True] * both + [False] * both
    second = [False] * only_first + [True] * only_second + [True] * both + [False] * both
    return first, second


def test_mcnemar_gives_the_published_p():
    assert mcnemar(*paired(8, 1)) == pytest.approx(0.0390625, rel=1e-12)
    assert mcnemar(*paired(0, 0)) == 1


@pytest.mark.parametrize(
    "counts", [(0, 1), (0, 6), (3, 3), (4, 3), (5, 3), (40, 70), (50_000, 50_900)]
)
def test_mcnemar_agrees_with_the_binomial_test(counts):
    expected = stats.binomtest(counts[0], sum(counts)).pvalue
    assert mcnemar(*paired(*counts)) == pytest.approx(expected, rel=1e-8)


def test_the_confusion_matrix_has_gold_rows_and_keeps_unused_levels():
    gold, predicted = [0, 0, 1, 1, 2, 2, 2, 3, 4, 4], [0, 2, 1, 0, 2, 3, 2, 3, 1, 3]
    expected = oracle.confusion_matrix(gold, predicted, labels=range(6))
    assert confusion_matrix(gold, predicted, 6).tolist() == expected.tolist()


def test_the_interval_of_a_mean_is_two_standard_errors_each_way():
    values = np.random.default_rng(0).normal(size=400)
    low, high = bootstrap(lambda rows: {"mean": values[rows].mean()}, range(400))["mean"]
    reach = 1.96 * values.std() / 20
    assert (low, high) == pytest.approx((values.mean() - reach, values.mean() + reach), abs=0.012)


def test_copies_in_one_group_do_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=50)
    copies = np.tile(values, 4)
    once = bootstrap(lambda rows: {"mean": values[rows].mean()}, range(50))
    grouped = bootstrap(lambda rows: {"mean": copies[rows].mean()}, [*range(50)] * 4)
    assert grouped["mean"] == pytest.approx(once["mean"])


def test_an_undefined_figure_and_a_single_group_have_no_interval():
    assert np.isnan(bootstrap(lambda rows: {"r": math.nan}, range(9))["r"]).all()
    assert np.isnan(bootstrap(lambda rows: {"n": len(rows)}, ["a", "a"])["n"]).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: mcnemar([True], [True, False]),
        lambda: mcnemar([0, 2], [1, 1]),
        lambda: confusion_matrix([1, 3], [1, 2], 3),
        lambda: bootstrap(lambda rows: {}, []),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(UsageError):
        call()
