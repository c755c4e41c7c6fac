"""Cross-entropy against targets that are spread over nearby levels."""

import torch
from torch import Tensor
from torch.nn import functional

_ZENG_STEP = 1.2


def soft_label_loss(logits: Tensor, levels: Tensor, distances: Tensor, beta: float) -> Tensor:
    """The targets are softmax(-β · d(y, k)) over k: Lim & Lee (2024), equation 1.

    A large `beta` approaches one-hot targets.
    """
    return functional.cross_entropy(logits, torch.softmax(-beta * distances[levels], dim=1))


def zeng_loss(logits: Tensor, levels: Tensor, distances: Tensor) -> Tensor:
    """The soft labels of Zeng et al. (2022), which reach the two neighbouring levels only."""
    ranks = torch.arange(logits.shape[1], device=logits.device)
    beyond = (ranks - levels[:, None]).abs() > 1
    closeness = (-_ZENG_STEP * distances[levels]).masked_fill(beyond, -torch.inf)
    return functional.cross_entropy(logits, torch.softmax(closeness, dim=1))
