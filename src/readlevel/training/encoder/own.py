"""An encoder model of one data set, whose labels become the scale `label`."""

import hashlib
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Dataset
from readlevel.core.errors import UsageError
from readlevel.corpora import make_folds
from readlevel.metrics.baselines import trivial_answer
from readlevel.models.encoder.model import EncoderModel, latent_scores
from readlevel.models.encoder.pooled import PooledNetwork
from readlevel.models.encoder.windows import prose_of
from readlevel.text.analysis import analyse
from readlevel.text.language import Language
from readlevel.training.calibrating import Scored
from readlevel.training.card import write_card
from readlevel.training.checks import count_groups
from readlevel.training.encoder.calibrating import calibrate_levels
from readlevel.training.encoder.checkpoint import Checkpoint
from readlevel.training.encoder.job import Job, Part
from readlevel.training.encoder.learner import make_learner
from readlevel.training.encoder.levels import LevelFit, fit_levels, loss_named
from readlevel.training.encoder.presets import identity_of, preset_for
from readlevel.training.encoder.progress import Progress
from readlevel.training.encoder.recipes import get_recipe
from readlevel.training.held_out import HeldOut
from readlevel.training.trained import Trained, describe_own_model, on_own_scale

# One part is for validation and one for the card. With few texts, a tenth would tell nothing.
_FEWEST_PARTS, _MOST_PARTS, _TEXTS_A_PART = 6, 10, 30


@dataclass(frozen=True, slots=True)
class Choices:
    encoder: str
    loss: str = "oll-1"
    recipe: str = "default"
    seed: int = 0


def train_encoder(
    dataset: Dataset,
    language: Language,
    choices: Choices,
    *,
    name: str,
    work: Path,
    progress: Progress | None = None,
) -> Trained:
    """`dataset` has passed `check_training_data`. `work` is a folder for resuming after a kill."""
    _check(dataset, language, choices)
    progress = progress or Progress()
    info = describe_own_model(name, dataset, language)
    dataset = on_own_scale(dataset)
    train, validation, test = _split(dataset, choices.seed)
    fit, scores = _fit(dataset, train, validation, test, choices, work, progress)

    values = np.array(dataset.values)
    analysis = analyse(dataset.documents, language)
    words = analysis.document_words.astype(np.float64)
    seen = Scored(
        dataset.scale,
        "text" if np.median(analysis.document_sentences) > 2 else "sentence",
        values[validation],
        latent_scores(fit.validation_logits),
        words[validation],
        np.zeros(len(validation)),
    )
    calibration = calibrate_levels(seen)
    prediction = calibration.predict(scores, words[test], np.zeros(len(test)), whole=True)
    estimates = prediction.levels[dataset.scale.name]
    held_out = HeldOut(
        dataset,
        values[test],
        prediction.difficulty,
        estimates.values,
        estimates.lows,
        estimates.highs,
        np.full(len(test), trivial_answer(values[train], dataset.scale)),
    )
    model = EncoderModel(info, calibration, fit.fit.network, fit.temperature)
    protocol = (
        f"One seeded split, with the versions of an article in one part: {len(train):,} texts to "
        f"learn from, {len(validation):,} to stop and calibrate on, and {len(test):,} for these "
        "figures alone."
    )
    warnings = _cautions(held_out)
    limits = [*_limits(model, seen.unit == "text"), *warnings]
    card = write_card(model, _summary(choices, fit), protocol, [held_out], limits)
    return Trained(model, card, held_out, warnings)


def _check(dataset: Dataset, language: Language, choices: Choices) -> None:
    loss_named(choices.loss)
    get_recipe(choices.recipe)
    if dataset.scale.is_numeric:
        raise UsageError(
            f"{dataset.name} is labelled with scores, and an encoder learns levels. "
            "Add --task levels, or use --method fast."
        )
    if preset_for(choices.encoder).language not in (None, language.code):
        raise UsageError(
            f"The encoder {choices.encoder} does not read {language.name}. Leave out --encoder, "
            "or name one for that language."
        )


def _split(dataset: Dataset, seed: int) -> tuple[Ints, Ints, Ints]:
    wanted = min(max(len(dataset) // _TEXTS_A_PART, _FEWEST_PARTS), _MOST_PARTS)
    # The first parts get the largest groups, and the first text of a rare level.
    *rest, validation, test = make_folds(dataset, min(wanted, count_groups(dataset)), seed=seed)
    return np.sort(np.concatenate(rest)), validation, test


def _fit(
    dataset: Dataset,
    train: Ints,
    validation: Ints,
    test: Ints,
    choices: Choices,
    work: Path,
    progress: Progress,
) -> tuple[LevelFit, Floats]:
    """The fit, and its scores of the test rows."""
    recipe = get_recipe(choices.recipe)
    texts = [prose_of(document) for document in dataset.documents]
    levels = [int(value + 0.5) - 1 for value in dataset.values]
    with closing(make_learner(choices.encoder, recipe, work / "frozen.sqlite")) as learner:
        progress.say(
            f"Encoder {choices.encoder}, {choices.recipe} recipe, loss {choices.loss}, "
            f"on {learner.runtime}"
        )
        about = (choices, identity_of(choices.encoder), recipe, str(learner.runtime), dataset.scale)
        run = repr((about, texts, levels, train.tolist(), validation.tolist()))
        whole = Part(learner.read(texts, progress), torch.tensor(levels))
        job = Job(
            whole.select(train.tolist()),
            whole.select(validation.tolist()),
            len(dataset.scale.labels),
            loss_named(choices.loss),
            choices.seed,
            progress,
            Checkpoint(work / "checkpoint.safetensors", hashlib.sha256(run.encode()).hexdigest()),
        )
        fit = fit_levels(learner, job, choices.loss, calibrate=True)
        if isinstance(network := fit.fit.network, PooledNetwork):
            network.shortcut = nullcontext
        # The card's figures come from the very path that scores a user's text.
        outputs = network.predict(whole.select(test.tolist()).texts)
    return fit, latent_scores(outputs / fit.temperature)


def _summary(choices: Choices, fit: LevelFit) -> str:
    source = preset_for(choices.encoder).source
    summary = (
        f"The encoder {Path(source).name if Path(source).is_dir() else source}, trained with the "
        f"{choices.recipe} recipe, the loss {choices.loss} and seed {choices.seed}."
    )
    if history := fit.fit.losses:
        best = history.index(min(history))
        summary += (
            f" Epoch {best} did best on the validation texts."
            if best
            else " Training its top layers did not help on the validation texts, so only the "
            "head is trained."
        )
    if fit.gaps:
        summary += f" The learnt gaps between levels: {', '.join(f'{g:.2f}' for g in fit.gaps)}."
    return summary


def _limits(model: EncoderModel, of_texts: bool) -> list[str]:
    unit, other = ("texts", "single sentences") if of_texts else ("sentences", "whole texts")
    layout = model.network.splitter.layout
    return [
        f"It learnt from {unit}, so its levels for {other} are extrapolated.",
        "It can learn topics that go with a level in its data, as well as difficulty.",
        "The terms of the pretrained encoder apply too.",
        *[f"It reads only the first {layout.size} tokens of a text."] * (not layout.whole),
    ]


def _cautions(held_out: HeldOut) -> list[str]:
    figures = held_out.figures()
    if figures["mae"] < figures["baseline_mae"]:
        return []
    return [
        "On the held-out texts, this model is no better than always answering the commonest "
        "level. Check the labels, add texts, or try another recipe or --method fast."
    ]
