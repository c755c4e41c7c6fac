"""One fold of an encoder, fine-tuned with the paper's recipe."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from readlevel.evaluation.experiment.stopwatch import Stopwatch
from readlevel.evaluation.replication.asghari_hewett.sentences import Sentences
from readlevel.evaluation.replication.asghari_hewett.stored import Answers
from readlevel.training.encoder.checkpoint import Checkpoint
from readlevel.training.encoder.job import Job, Part
from readlevel.training.encoder.learner import make_learner
from readlevel.training.encoder.presets import identity_of
from readlevel.training.encoder.progress import Progress
from readlevel.training.encoder.recipes import get_recipe
from readlevel.training.encoder.scores import Rmse
from readlevel.training.encoder.seeding import derived

SEED = 42
BATCH = 8
_RECIPE = get_recipe("paper", scores=True)
_SECONDS_BETWEEN_SAVES = 600


def settings_of(encoder: str) -> dict[str, Any]:
    return {"encoder": identity_of(encoder), "recipe": asdict(_RECIPE), "seed": SEED}


def fine_tune_fold(
    sentences: Sentences,
    held_out: Sequence[int],
    fold: int,
    encoder: str,
    work: Path,
    progress: Progress,
) -> Answers:
    """As in the paper, the epoch that is kept is the best on the held-out rows themselves."""
    stopwatch = Stopwatch()
    settings = settings_of(encoder)
    saved = work / f"fold-{fold}.safetensors"
    with closing(make_learner(encoder, _RECIPE, work)) as learner:
        whole = Part(learner.read(sentences.texts, progress), torch.tensor(sentences.rated.values))
        run = repr((sentences.digest, settings, list(held_out), str(learner.runtime)))
        job = Job(
            whole.select(sorted(set(range(len(whole.texts))) - set(held_out))),
            whole.select(held_out),
            1,
            Rmse(BATCH),
            derived(SEED, fold),
            progress,
            Checkpoint(saved, run, _SECONDS_BETWEEN_SAVES),
        )
        fit = learner.fit(job)
        test = fit.network.validate(learner.read(list(sentences.test.values()), progress))
    saved.unlink(missing_ok=True)
    epochs = np.round(fit.scores, 4).tolist()
    return Answers(
        data=sentences.digest,
        settings=settings,
        rows=list(held_out),
        predicted=epochs[fit.losses.index(min(fit.losses))],
        test=test[:, 0].double().numpy().round(4).tolist(),
        epoch_losses=[round(loss, 6) for loss in fit.losses],
        epoch_predictions=epochs,
        runtime=str(learner.runtime),
        cpu_seconds=stopwatch.read()[0],
    )
