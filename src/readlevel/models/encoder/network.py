"""What training and prediction ask of a network."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from readlevel.models.encoder.batches import alike
from readlevel.models.encoder.kernels import tune
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.windows import Splitter, Text, Window


class Network(nn.Module, ABC):
    """Texts to rows of outputs, which may be the logits of levels or one score."""

    def __init__(self, encoder: PreTrainedModel, splitter: Splitter, runtime: Runtime) -> None:
        super().__init__()
        tune(encoder, runtime)
        self.encoder = encoder
        self.config = encoder.config
        self.splitter = splitter
        self.runtime = runtime

    @abstractmethod
    def forward(self, texts: Sequence[Text]) -> Tensor:
        """(texts, outputs), in fp32."""

    def train(self, mode: bool = True) -> Self:
        """Frozen parts of the encoder never drop out, so their work can be stored."""
        super().train(mode)
        for module in self.encoder.modules():
            weights = list(module.parameters())
            if weights and not any(weight.requires_grad for weight in weights):
                module.eval()
        return self

    def halve_frozen_weights(self) -> None:
        """Autocast would convert them to bf16 again at every call."""
        for module in self.encoder.modules() if self.runtime.precision == "bf16" else ():
            if type(module) is nn.Linear and not module.weight.requires_grad:
                module.bfloat16()

    @torch.no_grad()
    def predict(self, texts: Sequence[Text]) -> Tensor:
        """On the CPU. Each text runs alone, as rounding depends on the shape of a batch."""
        self.eval()
        # Within one such block, each weight is converted to bf16 only once.
        with self.runtime.autocast():
            return torch.cat([self([text]) for text in texts]).cpu()

    def validate(self, texts: Sequence[Text]) -> Tensor:
        """As `predict`, but free to run texts together, which changes the rounding."""
        return self.predict(texts)

    def _of_each(self, windows: Sequence[Window], run: Callable[[list[Window]], Tensor]) -> Tensor:
        """A row for each window, in order. Without gradients, each window runs alone."""
        if torch.is_grad_enabled() or self.training:
            groups = list(alike(windows, self.runtime.device))
        else:
            groups = [[place] for place in range(len(windows))]
        with self.runtime.autocast():
            rows = torch.cat([run([windows[place] for place in group]) for group in groups])
        order = torch.tensor([place for group in groups for place in group])
        return rows[order.argsort().to(rows.device)].float()


class FullPrecisionLinear(nn.Linear):
    """For the last layer: in bf16, close outputs would tie."""

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float())
