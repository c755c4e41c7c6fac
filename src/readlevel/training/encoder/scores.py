"""The loss for scores."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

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
            [part.mean() for part in squares.split(self.batch_size or len(squares))]
        )
        return means.clamp_min(_LEAST_SQUARE).sqrt().mean()
