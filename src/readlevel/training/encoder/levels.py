"""Teaching a network ordered levels, with a loss chosen by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from readlevel import losses
from readlevel.core.errors import UsageError
from readlevel.models.windows import Text
from readlevel.training.encoder.job import Fit, Job
from readlevel.training.encoder.learner import Learner

LEARNT = "-learnt"
# Breaks ties in the MAE, which are common on few validation rows.
_MSE_WEIGHT = 1e-3
_LOG_TEMPERATURES = torch.linspace(-3, 3, 121)


@dataclass(frozen=True, slots=True)
class LevelFit:
    """`gaps` is empty unless the distances were learnt."""

    fit: Fit
    gaps: list[float]
    validation_logits: Tensor
    temperature: float

    def logits(self, texts: Sequence[Text]) -> Tensor:
        return self.fit.outputs(texts) / self.temperature


def loss_named(name: str) -> losses.Loss:
    """Any name of `losses.get`. With "-learnt" after it, training chooses the distances."""
    if name == "ce" + LEARNT:
        raise UsageError("ce reads no distances, so there are none to learn. Try oll-1-learnt.")
    return losses.get(name.removesuffix(LEARNT))


def fit_levels(learner: Learner, job: Job, loss: str, *, calibrate: bool) -> LevelFit:
    """`job.objective` is `loss_named(loss)`."""
    gaps = []
    if loss.endswith(LEARNT):

        def with_distances(distances: Tensor) -> Job:
            objective = losses.get(loss.removesuffix(LEARNT), distances=distances)
            return replace(job, objective=objective)

        def error_with(distances: Tensor) -> float:
            fit = learner.fit(replace(with_distances(distances), checkpoint=None, is_trial=True))
            errors = fit.outputs(job.validation.texts).argmax(dim=1) - job.validation.targets
            return (errors.abs() + _MSE_WEIGHT * errors**2).mean().item()

        gaps = losses.learn_gaps(job.outputs, error_with)
        job = with_distances(losses.distances_from_gaps(gaps))
    fit = learner.fit(job)
    logits = fit.outputs(job.validation.texts)
    temperature = fit_temperature(logits, job.validation.targets) if calibrate else 1.0
    return LevelFit(fit, gaps, logits / temperature, temperature)


def fit_temperature(logits: Tensor, levels: Tensor) -> float:
    """The likeliest divisor of the logits. A prior keeps it from 0 if all answers are right."""
    costs = [
        functional.cross_entropy(logits / log.exp(), levels, reduction="sum") + log**2 / 2
        for log in _LOG_TEMPERATURES
    ]
    return _LOG_TEMPERATURES[torch.stack(costs).argmin()].exp().item()
