"""How far apart the levels are: evenly, as the user says, or as validation data suggests."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from readlevel.core.errors import UsageError

_FACTORS = (2.0, 0.5)


def distances_from_gaps(gaps: Sequence[float] | Tensor) -> Tensor:
    """The (K, K) matrix for K - 1 positive gaps, which are first scaled to a mean of 1."""
    sizes = gaps if isinstance(gaps, Tensor) else torch.tensor(gaps, dtype=torch.float64)
    if sizes.ndim != 1 or not len(sizes) or not (sizes.isfinite() & (sizes > 0)).all():
        raise UsageError("Give one positive gap between each level and the next.")
    places = torch.cat([sizes.new_zeros(1), (sizes * len(sizes) / sizes.sum()).cumsum(dim=0)])
    return (places[:, None] - places).abs()


def learn_gaps(levels: int, error_with: Callable[[Tensor], float]) -> list[float]:
    """The gaps whose distance matrix gives the least `error_with(distances)`.

    That function trains with the distances, and measures on validation rows. The training loss
    would not do: it falls when the gaps shrink wherever the errors are. From equal gaps, each gap
    in turn is doubled or halved if that helps, which takes at most 2K - 1 calls.
    """
    gaps = np.ones(levels - 1)
    if levels <= 2:
        return [1.0] * len(gaps)
    least = error_with(distances_from_gaps(gaps.tolist()))
    for place in range(len(gaps)):
        for factor in _FACTORS:
            tried = gaps.copy()
            tried[place] *= factor
            if (error := error_with(distances_from_gaps(tried.tolist()))) < least:
                gaps, least = tried, error
                break
    return [float(gap) for gap in gaps / gaps.mean()]


def checked(distances: ArrayLike | Tensor) -> Tensor:
    """A user's matrix as a tensor. Row y holds the cost of each answer when the level is y."""
    try:
        matrix = (
            distances
            if isinstance(distances, Tensor)
            else torch.tensor(np.asarray(distances, dtype=np.float64))
        )
    except (TypeError, ValueError) as error:
        raise UsageError("The distances must be numbers, in rows of equal length.") from error
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UsageError(
            f"The distances have shape {tuple(matrix.shape)}. "
            "Give a square matrix, with a row and a column for each level."
        )
    if not (matrix.isfinite() & (matrix >= 0)).all() or matrix.diagonal().any():
        raise UsageError(
            "Distances must be finite and not negative, and 0 from each level to itself."
        )
    return matrix
