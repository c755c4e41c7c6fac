import json
from dataclasses import replace

import numpy as np
import pytest

import readlevel
from readlevel.core.errors import ModelError
from readlevel.corpora import make_folds
from readlevel.models.store import MANIFEST, load, save
from readlevel.readers import parse
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language
from readlevel.training.best.ridge import Lesson, RidgeRecipe, fit_ridges
from readlevel.training.best.rows import sample_sentences, with_states
from readlevel.training.best.teaching import PupilTrainer
from readlevel.training.best.trainer import BestRecipe, BestTrainer
from readlevel.training.fast.heads import HeadRecipe
from readlevel.training.fast.rows import to_rows
from readlevel.training.fast.trainer import FastRecipe, FastTrainer
from readlevel.training.trained import describe_own_model

ENGLISH = get_language("en")
TEXT = "We ran home. Prolonged drought depleted the aquifer. The dog sat with my friend."


@pytest.fixture(scope="module")
def rows(graded_dataset, tiny_encoder):
    dataset = replace(graded_dataset(30), language="en")
    return with_states(to_rows(dataset, ENGLISH), tiny_encoder)


@pytest.fixture(scope="module")
def recipe(rows, tiny_encoder):
    fast = FastRecipe(HeadRecipe(8), HeadRecipe(20), linked=(rows.dataset.name,))
    return BestRecipe(fast, tiny_encoder, RidgeRecipe(2), RidgeRecipe(1))


@pytest.fixture(scope="module")
def trainer(rows, recipe):
    return BestTrainer([rows], recipe, folds=3)


@pytest.fixture(scope="module")
def model(trainer, rows):
    return trainer.model(describe_own_model("tiny", rows.dataset, ENGLISH))


def fit(rows, values, **settings):
    [ridge] = fit_ridges([Lesson(rows, np.arange(30), values)], [RidgeRecipe(**settings)])
    return ridge


def test_training_and_scoring_see_the_same_features(trainer, model, rows):
    scored = model.predict(analyse(rows.dataset.documents, ENGLISH))
    assert scored.difficulty == pytest.approx(trainer.predict(rows).difficulty, abs=0.01)


def pupil(corpora, recipe, folds):
    [rows] = corpora
    samples = {rows.dataset.name: sample_sentences(rows.dataset, recipe.encoder, 100)}
    return PupilTrainer(corpora, recipe, samples, folds=folds)


@pytest.mark.parametrize("make_trainer", [BestTrainer, pupil])
def test_a_folds_own_labels_never_reach_its_predictions(rows, recipe, make_trainer, monkeypatch):
    folds = make_folds(rows.dataset, 3)
    monkeypatch.setattr("readlevel.training.two_heads.make_folds", lambda *_, seed: folds)
    flipped = rows.values.copy()
    flipped[folds[0]] = 4 - flipped[folds[0]]
    [before], [after] = (
        make_trainer([each], recipe, folds=3).held_out()
        for each in (rows, replace(rows, values=flipped))
    )
    for field in ("difficulty", "values", "lows", "highs"):
        assert (getattr(before, field)[folds[0]] == getattr(after, field)[folds[0]]).all()
    assert (before.values[folds[1]] != after.values[folds[1]]).any()


def test_a_folds_own_sentences_are_not_labelled_for_its_pupil(rows, recipe):
    held = make_folds(rows.dataset, 3)[0]
    sample = sample_sentences(rows.dataset, recipe.encoder, 100)
    states = sample.sentences.states.copy()
    states[np.isin(sample.owners, held)] *= -1
    [before], [after] = (
        PupilTrainer([rows], recipe, {rows.dataset.name: each}, folds=3).held_out()
        for each in (sample, replace(sample, sentences=replace(sample.sentences, states=states)))
    )
    assert (before.values[held] == after.values[held]).all()
    assert (before.values != after.values).any()


def test_a_pupil_learns_only_in_the_heads_that_weigh_its_teacher(rows, recipe):
    info = describe_own_model("tiny", rows.dataset, ENGLISH)
    untaught = FastTrainer([rows], recipe.fast, folds=3).model(info)
    taught = pupil([rows], replace(recipe, pupil_weights=(1, 0)), folds=3).model(info)
    assert (taught.text.ngrams == untaught.text.ngrams).all()
    assert np.corrcoef(taught.short.ngrams, untaught.short.ngrams)[0, 1] < 0.99


def test_the_ridge_learns_what_only_the_states_show(rows):
    values = np.random.default_rng(0).normal(size=30)
    marked = replace(rows, states=np.tile(values[:, None], 96).astype(np.float32))
    scores = fit(marked, values, penalty=0.1, steadiness=0).scores(marked, np.arange(30))
    assert scores == pytest.approx((values - values.mean()) / values.std(), abs=0.05)


def test_the_ridge_never_makes_a_rarer_word_easier(rows):
    rarity = rows.feature_names.index("rarest_word")
    assert fit(rows, rows.surface[:, rarity], penalty=1).surface[rarity] > 0
    assert fit(rows, -rows.surface[:, rarity], penalty=1).surface[rarity] == 0


def test_steadiness_brings_a_sentences_two_scores_together(rows):
    loose, steady = (fit(rows, rows.values, penalty=1, steadiness=each) for each in (0, 1))
    assert np.std(rows.drifts @ steady.states) < np.std(rows.drifts @ loose.states) / 2


def test_a_house_style_takes_its_share_of_the_weights(rows):
    """Two weights on one feature act as one, and split it as their prior variances do."""
    plain = replace(rows, surface=np.zeros_like(rows.surface))
    lessons = [Lesson(plain, np.arange(30), plain.values)]
    [shared] = fit_ridges(lessons, [RidgeRecipe(1, steadiness=0)], {rows.dataset.name: 3})
    both = fit(plain, plain.values, penalty=1 / 4, steadiness=0).states
    assert shared.states == pytest.approx(both / 4, abs=np.abs(both).max() / 1000)


def test_what_one_corpus_alone_rewards_is_left_to_its_house_style(rows):
    random = np.random.default_rng(0)
    lessons = []
    for name, count, weights in (("large", 3000, (1, 1)), ("small", 300, (1, 0))):
        states = random.normal(size=(count, 2)).astype(np.float32)
        corpus = replace(
            rows,
            dataset=replace(rows.dataset, name=name),
            surface=np.zeros((count, len(rows.feature_names))),
            states=states,
            drifts=states[:0],
            drift_rows=np.zeros(0, np.intp),
        )
        lessons.append(Lesson(corpus, np.arange(count), states @ weights))
    pooled, styled = (
        fit_ridges(lessons, [RidgeRecipe(1)], styles)[0].states for styles in ({}, {"large": 0.1})
    )
    assert pooled[1] / pooled[0] > 0.8
    assert abs(styled[1] / styled[0]) < 0.1


def test_foreign_rows_teach_the_ridges_and_are_not_scored(rows, recipe, trainer):
    taught = BestTrainer([rows], recipe, foreign=[replace(rows, values=-rows.values)], folds=3)
    assert len(taught.held_out()) == 1
    assert np.abs(taught.predict(rows).difficulty - trainer.predict(rows).difficulty).max() > 1


def test_the_encoder_counts_in_documents_and_in_sentences(model):
    deaf = replace(model, state_weights=np.zeros_like(model.state_weights))
    analysis = analyse([parse(TEXT)], ENGLISH)
    for method in ("predict", "predict_sentences"):
        heard, unheard = (getattr(each, method)(analysis).difficulty for each in (model, deaf))
        assert (heard != unheard).all()


def test_repeating_a_text_moves_no_score(model):
    once, thrice = readlevel.assess_many([TEXT, "\n\n".join([TEXT] * 3)], "en", model)
    assert thrice.difficulty == pytest.approx(once.difficulty, abs=0.01)


def test_weights_for_another_depth_are_damage(model, tmp_path):
    save(model, "# Card\n", tmp_path / "copy")
    path = tmp_path / "copy" / MANIFEST
    manifest = json.loads(path.read_text())
    manifest["settings"]["encoder"]["depth"] = 2
    path.write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=r"damaged.*2 layers"):
        load(tmp_path / "copy")
