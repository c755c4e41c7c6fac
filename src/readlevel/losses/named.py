"""From a loss's name to a function of logits and labels."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

from readlevel.core.errors import UsageError
from readlevel.losses.distances import checked
from readlevel.losses.earth_mover import earth_mover_loss
from readlevel.losses.kappa import weighted_kappa_loss
from readlevel.losses.ordinal_log import ordinal_log_loss
from readlevel.losses.soft_labels import soft_label_loss, zeng_loss

Formula = Callable[[Tensor, Tensor, Tensor], Tensor]

# The ten that Lim & Lee (2024) compare.
NAMES = ("ce", "zeng", "oll-1", "oll-1.5", "oll-2", "soft-2", "soft-3", "soft-4", "emd", "wkl")


def _cross_entropy(logits: Tensor, levels: Tensor, distances: Tensor) -> Tensor:
    return functional.cross_entropy(logits, levels)


_PLAIN: Mapping[str, Formula] = {
    "ce": _cross_entropy,
    "zeng": zeng_loss,
    "emd": earth_mover_loss,
    "wkl": weighted_kappa_loss,
}


@dataclass(frozen=True, eq=False)
class Loss:
    """Call it with logits (batch, K) and labels (batch,), counted from 0, for a scalar."""

    name: str
    _formula: Formula
    distances: Tensor | None = None

    def __repr__(self) -> str:
        return f"<readlevel loss {self.name}>"

    @property
    def is_mean(self) -> bool:
        """Whether a batch's loss is the mean of its rows', so that it can be taken in parts."""
        return self.name != "wkl"

    def __call__(self, logits: Tensor, labels: Tensor) -> Tensor:
        levels = _levels_of(labels, logits)
        # Half-precision logits are too coarse for a log-softmax.
        logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
        return self._formula(logits, levels, self._distances_for(logits))

    def for_trainer(
        self,
        outputs: Mapping[str, Tensor] | Sequence[Tensor],
        labels: Tensor,
        num_items_in_batch: Tensor | int | None = None,
    ) -> Tensor:
        """Pass this method as `compute_loss_func` to the Transformers `Trainer`."""
        loss = self(outputs["logits"] if isinstance(outputs, Mapping) else outputs[0], labels)
        # The Trainer leaves it to this function to average over accumulated batches.
        return loss if num_items_in_batch is None else loss * len(labels) / num_items_in_batch

    def _distances_for(self, logits: Tensor) -> Tensor:
        count = logits.shape[1]
        if self.distances is None:
            ranks = torch.arange(count, dtype=logits.dtype, device=logits.device)
            return (ranks[:, None] - ranks).abs()
        if len(self.distances) != count:
            raise UsageError(
                f"The distances are for {len(self.distances)} levels, and the logits for {count}."
            )
        return self.distances.to(logits.dtype).to(logits.device)


def get(name: str, *, distances: ArrayLike | Tensor | None = None) -> Loss:
    """`ce`, `oll-α`, `soft-β`, `zeng`, `emd` or `wkl`, for any α or β from 0 up.

    `distances[y][k]` replaces |y - k| as the cost of answering k when the level is y.
    """
    formula = _PLAIN.get(name) or _with_parameter(name)
    if distances is None:
        return Loss(name, formula)
    if name == "ce":
        raise UsageError("ce reads no distances. Leave them out, or use a loss such as oll-1.")
    return Loss(name, formula, checked(distances))


def _with_parameter(name: str) -> Formula:
    family, _, written = name.partition("-")
    try:
        number = float(written)
    except ValueError:
        number = math.nan
    if family not in ("oll", "soft") or not 0 <= number < math.inf:
        raise UsageError(
            f"There is no loss named {name!r}. Use ce, zeng, emd, wkl, or oll-α or soft-β with a "
            "number from 0 up, as in oll-1.5 or soft-3."
        )
    if family == "oll":
        return partial(ordinal_log_loss, alpha=number)
    return partial(soft_label_loss, beta=number)


def _levels_of(labels: Tensor, logits: Tensor) -> Tensor:
    if logits.ndim != 2 or logits.shape[1] < 2 or labels.shape != logits.shape[:1]:
        raise UsageError(
            f"The logits have shape {tuple(logits.shape)} and the labels {tuple(labels.shape)}. "
            "Pass (batch, levels) with two levels or more, and (batch,)."
        )
    levels = labels.long()
    if (wrong := (levels != labels) | (levels < 0) | (levels >= logits.shape[1])).any():
        raise UsageError(
            f"A label is {labels[wrong][0].item()}. With {logits.shape[1]} logits a row, labels "
            f"are whole numbers from 0 to {logits.shape[1] - 1}."
        )
    return levels.to(logits.device)
