"""The weighted kappa loss."""

import torch
from torch import Tensor

_FLOOR = 1e-7
_LEAST_EXPECTED = 1e-12


def weighted_kappa_loss(logits: Tensor, levels: Tensor, distances: Tensor) -> Tensor:
    """log(1 - κ) of the whole batch, with squared distances as the weights.

    A batch whose labels are all equal has κ = 0, and so no gradient.
    """
    probabilities = torch.softmax(logits, dim=1)
    weights = distances[levels] ** 2
    observed = (weights * probabilities).sum()
    expected = (weights.mean(dim=0) * probabilities.sum(dim=0)).sum()
    ratio = observed / expected.clamp_min(_LEAST_EXPECTED)
    return torch.log(torch.where(expected > _LEAST_EXPECTED, ratio, 1.0) + _FLOOR)
