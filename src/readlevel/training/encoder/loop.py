"""The training loop. It knows nothing of levels: the job's objective says what is learnt."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from readlevel.core.errors import ModelError
from readlevel.models.encoder.network import Network
from readlevel.models.windows import Text
from readlevel.training.encoder.checkpoint import Position, State
from readlevel.training.encoder.gradients import accumulate, add_to_embeddings_in_place
from readlevel.training.encoder.job import Job
from readlevel.training.encoder.memory import release_excess_memory
from readlevel.training.encoder.recipes import Schedule
from readlevel.training.encoder.seeding import derived, deterministic

# Separate streams of random numbers.
_ORDER, _DROPOUT, _WINDOWS = 1, 2, 3


def fine_tune(
    network: Network, job: Job, schedule: Schedule, rate: float, most_windows: int | None = None
) -> Position:
    """Trains the parameters that require a gradient.

    In each step, a text of more than `most_windows` is represented by a random choice of them.
    """
    parameters = {name: each for name, each in network.named_parameters() if each.requires_grad}
    state = State(parameters, _optimiser(parameters, schedule))
    per_epoch = math.ceil(len(job.train.texts) / schedule.batch_size)
    steps = per_epoch * schedule.epochs
    stops_early = schedule.patience is not None
    if job.checkpoint and job.checkpoint.restore(state):
        job.progress.say(f"Resuming after step {state.position.step} of {steps}.")
    elif stops_early:
        _validate(network, job, state)
    position = state.position
    job.progress.start("Training", steps, position.step, may_stop=stops_early)

    add_to_embeddings_in_place(network)
    with deterministic(network.runtime.device):
        while position.step < steps and not _has_stalled(position.losses, schedule):
            epoch, number = divmod(position.step, per_epoch)
            order = np.random.default_rng([job.seed, _ORDER, epoch]).permutation(
                len(job.train.texts)
            )
            rows = order[number * schedule.batch_size :][: schedule.batch_size].tolist()
            for group in state.optimiser.param_groups:
                group["lr"] = rate * rate_factor(position.step, steps, schedule.warmup)
            _step(network, job, rows, state, schedule.clip, most_windows)
            if stops_early and position.step % per_epoch == 0:
                _validate(network, job, state)
            if job.checkpoint:
                job.checkpoint.save_if_due(state)
            job.progress.advance()

    with torch.no_grad():
        for name, best in state.best.items():
            parameters[name].copy_(best)
    network.eval().zero_grad()
    return position


def rate_factor(step: int, steps: int, warmup: float) -> float:
    """As in the Transformers Trainer, whose first step has a rate of 0 after a warm-up."""
    rising = math.ceil(steps * warmup)
    return step / rising if step < rising else (steps - step) / max(1, steps - rising)


def _optimiser(parameters: Mapping[str, nn.Parameter], schedule: Schedule) -> torch.optim.AdamW:
    def decays(name: str) -> bool:
        # XLNet has biases of two dimensions.
        return parameters[name].ndim > 1 and not name.endswith("bias")

    groups = [
        {
            "params": [each for name, each in parameters.items() if decays(name) == decaying],
            "weight_decay": schedule.weight_decay * decaying,
        }
        for decaying in (True, False)
    ]
    return torch.optim.AdamW(groups, eps=schedule.epsilon, fused=True)


def _step(
    network: Network,
    job: Job,
    rows: list[int],
    state: State,
    clip: float | None,
    most_windows: int | None,
) -> None:
    step = state.position.step
    batch = job.train.select(rows)
    lots = np.random.default_rng([job.seed, _WINDOWS, step])
    texts = [_some_of(text, most_windows, lots) for text in batch.texts]
    network.train()
    seed = derived(job.seed, _DROPOUT, step)
    if not math.isfinite(accumulate(network, texts, batch.targets, job.objective, seed)):
        raise ModelError(
            f"The loss is not finite at step {step + 1}. Use a smaller α, another loss, "
            "or set READLEVEL_PRECISION=fp32."
        )
    if clip is not None:
        nn.utils.clip_grad_norm_(state.parameters.values(), clip)
    state.optimiser.step()
    state.optimiser.zero_grad(set_to_none=False)
    state.position.step += 1
    release_excess_memory()


def _some_of(text: Text, most: int | None, lots: np.random.Generator) -> Text:
    if most is None or len(text) <= most:
        return text
    return tuple(text[place] for place in sorted(lots.choice(len(text), most, replace=False)))


def _validate(network: Network, job: Job, state: State) -> None:
    outputs = network.validate(job.validation.texts)
    loss = job.objective(outputs, job.validation.targets).item()
    if job.outputs == 1:
        state.position.scores.append(outputs[:, 0].tolist())
    if loss < min(state.position.losses, default=math.inf):
        state.best = {name: each.detach().clone() for name, each in state.parameters.items()}
    state.position.losses.append(loss)


def _has_stalled(losses: list[float], schedule: Schedule) -> bool:
    if schedule.patience is None:
        return False
    return len(losses) - 1 - losses.index(min(losses)) >= schedule.patience
