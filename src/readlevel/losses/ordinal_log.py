"""The ordinal log-loss."""

import torch
from torch import Tensor
from torch.nn import functional


def ordinal_log_loss(logits: Tensor, levels: Tensor, distances: Tensor, alpha: float) -> Tensor:
    """-Σ d(y, k)^α · log(1 - p_k), from Castagnos et al. (2022).

    `logits` is (batch, K), `levels` is (batch,) and counts from 0, and `distances` is (K, K).
    """
    itself = torch.eye(logits.shape[1], dtype=torch.bool, device=logits.device)
    others = logits[:, None, :].masked_fill(itself, -torch.inf).logsumexp(dim=2)
    # 1 - p_k is the sigmoid of this difference, which stays exact where p_k rounds to 0 or 1.
    log_complements = functional.logsigmoid(others - logits)
    # At a distance of 0, the power is 1 for α = 0, and has an infinite slope for α < 1.
    apart = distances > 0
    weights = torch.where(apart, distances, 1.0) ** alpha * apart
    return -(weights[levels] * log_complements).sum(dim=1).mean()
