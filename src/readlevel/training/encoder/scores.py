"""Teaching a network scores."""

from dataclasses import dataclass, replace
from typing import ClassVar

import torch
from torch import Tensor

from readlevel.models.encoder.network import FullPrecisionLinear
from readlevel.training.encoder.job import Fit, Job, Part
from readlevel.training.encoder.learner import Learner

# The root has no slope at 0.
_LEAST_SQUARE = 1e-12


@dataclass(frozen=True, slots=True)
class Rmse:
    """With `batch_size`, the mean of the RMSE of each run of so many rows.

    That is how Asghari & Hewett measure a validation fold. It is below the RMSE of all rows.
    """

    is_mean: ClassVar[bool] = False
    batch_size: int | None = None

    def __call__(self, outputs: Tensor, targets: Tensor, /) -> Tensor:
        squares = (outputs[:, 0].float() - targets.float()) ** 2
        means = torch.stack(
            [part.mean() for part in torch.split(squares, self.batch_size or len(squares))]
        )
        return means.clamp_min(_LEAST_SQUARE).sqrt().mean()


def fit_scores(learner: Learner, job: Job) -> Fit:
    """The network learns standard scores, so that any unit will do, and answers in the job's."""
    centre = job.train.targets.mean().item()
    spread = job.train.targets.std(correction=0).item() or 1.0
    train, validation = (
        Part(part.texts, (part.targets - centre) / spread) for part in (job.train, job.validation)
    )
    fit = learner.fit(replace(job, train=train, validation=validation))
    [last] = (each for each in fit.network.modules() if isinstance(each, FullPrecisionLinear))
    with torch.no_grad():
        last.weight.mul_(spread)
        last.bias.mul_(spread).add_(centre)
    return fit
