"""The squared earth mover's distance."""

import torch
from torch import Tensor


def earth_mover_loss(logits: Tensor, levels: Tensor, distances: Tensor) -> Tensor:
    """The squared differences between the predicted and the true cumulative distribution.

    Each is weighted by the distance from its level to the next, the only distances it reads.
    """
    # The last difference is always 0.
    below = torch.softmax(logits, dim=1).cumsum(dim=1)[:, :-1]
    reached = torch.arange(below.shape[1], device=logits.device) >= levels[:, None]
    return ((below - reached.to(below.dtype)) ** 2 * distances.diagonal(1)).sum(dim=1).mean()
