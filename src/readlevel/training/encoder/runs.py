"""One encoder, trained any number of times on parts of one data set."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from readlevel.core.arrays import Floats, Ints, nearest_levels
from readlevel.core.dataset import Dataset
from readlevel.models.windowed import latent_scores
from readlevel.models.windows import prose_of
from readlevel.training.encoder.checkpoint import Checkpoint
from readlevel.training.encoder.job import Fit, Job, Part
from readlevel.training.encoder.learner import Learner, make_learner
from readlevel.training.encoder.levels import fit_levels, loss_named
from readlevel.training.encoder.presets import identity_of
from readlevel.training.encoder.recipes import get_recipe
from readlevel.training.encoder.scores import Rmse, fit_scores
from readlevel.training.encoder.seeding import derived
from readlevel.training.labelled import Labelled
from readlevel.training.progress import Progress


@dataclass(frozen=True, slots=True)
class Choices:
    """No `loss` means the usual one. With `folds`, the model averages a network for each fold."""

    encoder: str
    loss: str | None = None
    recipe: str = "default"
    seed: int = 0
    folds: int | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """Valid until the next one. `gaps` is empty unless the distances of levels were learnt."""

    fit: Fit
    temperature: float
    gaps: list[float]


@dataclass(frozen=True, slots=True)
class Runs:
    """`whole` has the data set's rows, and then `extra` rows that only teach."""

    dataset: Dataset
    choices: Choices
    learner: Learner
    whole: Part
    extra: list[int]
    work: Path
    progress: Progress

    def fit(self, train: Ints, validation: Ints, fold: int | None = None) -> Run:
        """Each fold has a checkpoint and a seed of its own."""
        scale, choices, rows = self.dataset.scale, self.choices, train.tolist() + self.extra
        about = (
            (choices, identity_of(choices.encoder), str(self.learner.runtime), scale),
            get_recipe(choices.recipe, scores=scale.is_numeric),
            (self.whole.texts, self.whole.targets.tolist(), rows, validation.tolist()),
        )
        digest = hashlib.sha256(repr(about).encode()).hexdigest()
        job = Job(
            self.whole.select(rows),
            self.whole.select(validation.tolist()),
            1,
            Rmse(),
            choices.seed if fold is None else derived(choices.seed, fold),
            self.progress,
            Checkpoint(self.work / f"checkpoint-{fold or 0}.safetensors", digest),
        )
        if scale.is_numeric:
            return Run(fit_scores(self.learner, job), 1.0, [])
        loss = str(choices.loss)
        job = replace(job, outputs=len(scale.labels), objective=loss_named(loss))
        levels = fit_levels(self.learner, job, loss, calibrate=True)
        return Run(levels.fit, levels.temperature, levels.gaps)

    def scores(self, run: Run, rows: Ints) -> Floats:
        """The latent scores, which rise with difficulty."""
        outputs = run.fit.outputs(self.whole.select(rows.tolist()).texts)
        return latent_scores((outputs / run.temperature).numpy())


@contextmanager
def open_runs(
    labelled: Labelled,
    extra: Dataset | None,
    choices: Choices,
    work: Path,
    progress: Progress,
) -> Iterator[Runs]:
    """Reads all texts once. `work` is a folder for resuming after a kill."""
    dataset, scale, direction = labelled.dataset, labelled.dataset.scale, labelled.direction
    examples = [*dataset.examples, *(extra.examples if extra else ())]
    values = np.array([example.value for example in examples])
    if scale.is_numeric:
        targets = torch.tensor(direction * values, dtype=torch.float32)
    else:
        levels = nearest_levels(values)
        targets = torch.tensor(levels - 1 if direction > 0 else scale.high - levels).long()
    recipe = get_recipe(choices.recipe, scores=scale.is_numeric)
    with closing(make_learner(choices.encoder, recipe, work / "frozen.sqlite")) as learner:
        progress.say(
            f"Encoder {choices.encoder}, {choices.recipe} recipe, loss {choices.loss}, "
            f"on {learner.runtime}"
        )
        texts = learner.read([prose_of(example.document) for example in examples], progress)
        extra_rows = list(range(len(dataset), len(examples)))
        yield Runs(dataset, choices, learner, Part(texts, targets), extra_rows, work, progress)
