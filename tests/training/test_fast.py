from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from readlevel.core.scale import Scale
from readlevel.corpora import make_folds
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language
from readlevel.training.calibrating import Scored, fit_calibration
from readlevel.training.fast.heads import head_scores
from readlevel.training.fast.own import own_trainer, train_fast
from readlevel.training.fast.rows import to_rows
from readlevel.training.ordinal import Task, fit_ordinal

ENGLISH = get_language("en")


def simulated_task(generator, thresholds, weights=(1.5, -1.0), rows=4000):
    dense = generator.normal(size=(rows, 2))
    below = expit(np.array(thresholds) - (dense @ weights)[:, None])
    ranks = (generator.random(rows)[:, None] > below).sum(axis=1)
    return Task(dense, sparse.csr_array((rows, 0)), ranks, 1.0)


def test_corpora_share_weights_and_keep_their_own_thresholds():
    generator = np.random.default_rng(0)
    tasks = [simulated_task(generator, [-1, 0.5, 2]), simulated_task(generator, [1])]
    fit = fit_ordinal(tasks, least_dense=np.full(2, -np.inf), dense_penalty=0.1)
    assert fit.dense == pytest.approx([1.5, -1.0], abs=0.1)
    assert np.concatenate(fit.thresholds) == pytest.approx([-1, 0.5, 2, 1], abs=0.15)


def test_a_sign_constraint_holds_against_the_data():
    task = simulated_task(np.random.default_rng(0), [0])
    fit = fit_ordinal([task], least_dense=np.zeros(2), dense_penalty=0.1)
    assert fit.dense[0] > 1
    assert fit.dense[1] == 0


@pytest.mark.parametrize("scale", [Scale.of_levels("s", "abcdef"), Scale.of_scores("s", 1, 6)])
def test_intervals_cover_four_in_five_new_rows(scale):
    generator = np.random.default_rng(1)

    def sample(rows):
        scores = generator.normal(size=rows)
        values = np.clip(3.5 + scores + generator.normal(scale=0.7, size=rows), 1, 6)
        values = values if scale.is_numeric else values.round()
        return Scored(scale, "text", values, 10 * scores, np.full(rows, 200.0), np.zeros(rows))

    known, new = sample(2000), sample(4000)
    calibration = fit_calibration([known], [known])
    each = calibration.predict(new.scores, new.words, new.single, whole=True).levels["s"]
    covered = (each.lows <= new.values) & (new.values <= each.highs)
    assert covered.mean() == pytest.approx(0.8, abs=0.03)
    assert (each.values - new.values).mean() == pytest.approx(0, abs=0.06)


def test_a_folds_own_labels_never_reach_its_predictions(graded_dataset, monkeypatch):
    dataset = graded_dataset(30)
    folds = make_folds(dataset)
    monkeypatch.setattr("readlevel.training.two_heads.make_folds", lambda *_, seed: folds)
    flipped = [
        replace(example, value=4 - example.value) if row in folds[0] else example
        for row, example in enumerate(dataset.examples)
    ]
    [before], [after] = (
        own_trainer(to_rows(each, ENGLISH)).held_out()
        for each in (dataset, replace(dataset, examples=flipped))
    )
    for field in ("difficulty", "values", "lows", "highs"):
        assert (getattr(before, field)[folds[0]] == getattr(after, field)[folds[0]]).all()
    assert (before.values[folds[1]] != after.values[folds[1]]).any()


def test_training_and_scoring_see_the_same_features(graded_dataset):
    dataset = graded_dataset(30)
    model = train_fast(dataset, ENGLISH, name="own").model
    rows = to_rows(dataset, ENGLISH)
    short, text = (head_scores(head, rows, np.arange(30)) for head in (model.short, model.text))
    expected = model.calibration.predict(
        model.blend(short, text, rows.extent), rows.extent.words, rows.extent.single, whole=True
    )
    scored = model.predict(analyse(dataset.documents, ENGLISH))
    assert scored.difficulty == pytest.approx(expected.difficulty, abs=1e-3)


def test_a_model_that_learnt_nothing_says_so(graded_dataset):
    dataset = graded_dataset(30)
    # Each label goes to texts of every level alike.
    by_level = sorted(dataset.examples, key=lambda example: example.value)
    unrelated = [replace(example, value=1.0 + row % 2) for row, example in enumerate(by_level)]
    trained = train_fast(replace(dataset, examples=unrelated), ENGLISH, name="noise")
    assert any("than chance" in warning for warning in trained.warnings)
    assert "than chance" in trained.card
    assert not train_fast(dataset, ENGLISH, name="graded").warnings


def test_extra_rows_teach_and_are_not_scored(graded_dataset):
    dataset = graded_dataset(30)
    alone = train_fast(dataset, ENGLISH, name="own")
    taught = train_fast(dataset, ENGLISH, name="own", extra=graded_dataset(90))
    assert len(taught.held_out.values) == len(dataset)
    assert np.count_nonzero(taught.model.text.ngrams) > np.count_nonzero(alone.model.text.ngrams)
