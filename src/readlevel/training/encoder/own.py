"""An encoder model of one data set, whose labels become the scale `label`."""

from dataclasses import replace
from pathlib import Path

from readlevel.core.dataset import Dataset
from readlevel.core.errors import UsageError
from readlevel.corpora.folds import check_seed
from readlevel.models.encoder.model import EncoderModel
from readlevel.text.language import Language
from readlevel.training.card import limit_of, write_card
from readlevel.training.direction import FALLING
from readlevel.training.encoder.levels import loss_named
from readlevel.training.encoder.presets import preset_for
from readlevel.training.encoder.protocols import on_folds, on_one_split
from readlevel.training.encoder.recipes import get_recipe
from readlevel.training.encoder.runs import Choices, open_runs
from readlevel.training.labelled import Labelled
from readlevel.training.progress import Progress
from readlevel.training.trained import Trained, describe_own_model, on_own_scale

_LOSS_FOR_LEVELS, _LOSS_FOR_SCORES = "oll-1", "rmse"


def train_encoder(
    dataset: Dataset,
    language: Language,
    choices: Choices,
    *,
    name: str,
    work: Path,
    progress: Progress | None = None,
    extra: Dataset | None = None,
    test_folds: int | None = None,
) -> Trained:
    """`dataset` has passed `check_training_data`. `work` is a folder for resuming after a kill.

    With `test_folds` or `choices.folds`, every row gets a held-out score; otherwise one part does.
    """
    choices = check_choices(dataset, language, choices)
    labelled = Labelled.of(on_own_scale(dataset), language)
    with open_runs(labelled, extra, choices, work, progress or Progress()) as runs:
        if count := choices.folds or test_folds:
            outcome = on_folds(runs, labelled, count, average=bool(choices.folds))
        else:
            outcome = on_one_split(runs, labelled)
    info = describe_own_model(name, dataset, language, extra)
    model = EncoderModel(info, outcome.calibration, outcome.networks, outcome.temperatures)
    held_out, layout = outcome.held_out, outcome.networks[0].splitter.layout
    warnings = [FALLING] * (labelled.direction < 0) + held_out.cautions()
    limits = [
        limit_of(labelled.unit),
        "It can learn topics that go with a level in its data, as well as difficulty.",
        "The terms of the pretrained encoder apply too.",
        *[f"It reads only the first {layout.size} tokens of a text."] * (not layout.whole),
        *warnings,
    ]
    summary = f"{_summary(choices)} {outcome.note}".strip()
    card = write_card(model, summary, outcome.protocol, [held_out], limits)
    return Trained(model, card, held_out, warnings)


def check_choices(dataset: Dataset, language: Language, choices: Choices) -> Choices:
    """The same choices, with the loss filled in."""
    get_recipe(choices.recipe)
    if preset_for(choices.encoder).language not in (None, language.code):
        raise UsageError(
            f"The encoder {choices.encoder} does not read {language.name}. Leave out --encoder, "
            "or name one for that language."
        )
    check_seed(choices.seed)
    if choices.folds is not None and choices.folds < 2:
        raise UsageError(f"--folds is {choices.folds}. Use 2 or more, or leave it out.")
    if dataset.scale.is_numeric:
        if choices.loss not in (None, _LOSS_FOR_SCORES):
            raise UsageError(
                f"{dataset.name} is labelled with scores, and {choices.loss} is no loss for those. "
                "Leave out --loss, or add --task levels."
            )
        return replace(choices, loss=_LOSS_FOR_SCORES)
    if choices.loss == _LOSS_FOR_SCORES:
        raise UsageError(
            f"{dataset.name} is labelled with levels, and rmse is the loss for scores. "
            "Leave out --loss, or add --task scores."
        )
    loss = choices.loss or _LOSS_FOR_LEVELS
    loss_named(loss)
    return replace(choices, loss=loss)


def _summary(choices: Choices) -> str:
    source = preset_for(choices.encoder).source
    return (
        f"The encoder {Path(source).name if Path(source).is_dir() else source}, trained with the "
        f"{choices.recipe} recipe, the loss {choices.loss} and seed {choices.seed}."
    )
