"""Fitting a linear head to features that do not change."""

import math

import torch
from torch import Tensor

from readlevel.core.errors import ModelError
from readlevel.models.encoder.pooled import Head
from readlevel.training.encoder.job import Job
from readlevel.training.encoder.recipes import HeadSchedule

_STEPS_BETWEEN_CHECKS = 5
# As a share of the mean spread: a feature that never varies in training must not be blown up.
_LEAST_SPREAD = 0.01
# For each feature.
_PENALTIES = torch.logspace(-3, 2, 21, dtype=torch.float64)


def fit_head(train: Tensor, validation: Tensor, job: Job, schedule: HeadSchedule) -> Head:
    head = Head(train.shape[1], job.outputs)
    spread = train.std(dim=0, correction=0)
    head.centre.copy_(train.mean(dim=0))
    head.spread.copy_(spread.clamp_min(_LEAST_SPREAD * spread.mean().item() or 1.0))
    train = (train - head.centre) / head.spread
    if job.outputs == 1:
        _solve(head, train, (validation - head.centre) / head.spread, job)
    else:
        _descend(head, train, validation, job, schedule)
    return head


@torch.no_grad()
def _solve(head: Head, train: Tensor, validation: Tensor, job: Job) -> None:
    """Ridge regression. Its penalty is the best for the validation rows and for rows left out.

    The validation rows alone are too few to choose well.
    """
    mean = job.train.targets.double().mean()
    targets = job.train.targets.double() - mean
    left, singular, right = torch.linalg.svd(train.double(), full_matrices=False)
    kept = singular**2 / (singular**2 + _PENALTIES[:, None] * train.shape[1])
    along = kept * (targets @ left)
    weights = along / singular.clamp_min(1e-9) @ right
    leverages = kept @ left.T**2 + 1 / len(targets)
    left_out = (targets - along @ left.T) / (1 - leverages).clamp_min(1e-9)
    misses = weights @ validation.double().T + mean - job.validation.targets
    best = ((left_out**2).sum(dim=1) + (misses**2).sum(dim=1)).argmin()
    head.linear.weight.copy_(weights[best])
    head.linear.bias.fill_(mean)


def _descend(
    head: Head, train: Tensor, validation: Tensor, job: Job, schedule: HeadSchedule
) -> None:
    """From zero weights, with all rows in each step: stopping early is the only regulariser."""
    # Adam moves every weight alike, so a wider head would otherwise learn faster.
    rate = schedule.step_size / train.shape[1]
    optimiser = torch.optim.Adam(head.parameters(), rate, fused=True)
    best, best_step, least = None, 0, math.inf
    for step in range(1, schedule.steps + 1):
        optimiser.zero_grad()
        torch.autograd.backward(job.objective(head.linear(train), job.train.targets))
        optimiser.step()
        if step % _STEPS_BETWEEN_CHECKS:
            continue
        with torch.no_grad():
            loss = job.objective(head(validation), job.validation.targets).item()
        if loss < least:
            best = {name: each.clone() for name, each in head.state_dict().items()}
            best_step, least = step, loss
        elif step - best_step >= schedule.patience:
            break
    if best is None:
        raise ModelError("The loss is not finite. Use a smaller α, or another loss.")
    head.load_state_dict(best)
    optimiser.zero_grad()
