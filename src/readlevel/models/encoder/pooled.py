"""A linear head on the mean of all the tokens of a text, however long it is."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from readlevel.models.encoder.batches import inputs_of
from readlevel.models.encoder.network import FullPrecisionLinear, Network
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.stack import layers_of
from readlevel.models.windows import Splitter, Text, Window


class Head(nn.Module):
    """Standardises each feature as in the training texts, then weighs them."""

    centre: Tensor
    spread: Tensor

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        # Made without values, which would draw on the caller's random numbers.
        self.linear = FullPrecisionLinear(width, outputs, device="meta").to_empty(device="cpu")
        for parameter in self.linear.parameters():
            nn.init.zeros_(parameter)

    def forward(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.linear((features - self.centre) / self.spread)
        return outputs


class PooledNetwork(Network):
    """The lowest `depth` layers of an encoder. Of a model that has a decoder, that is dropped."""

    def __init__(
        self, model: PreTrainedModel, splitter: Splitter, runtime: Runtime, depth: int, outputs: int
    ) -> None:
        super().__init__(encoder_of(model), splitter, runtime)
        self.config = model.config
        self.layers = [*layers_of(self.encoder)][:depth]
        del layers_of(self.encoder)[depth:]
        self.depth = depth
        self.eval()
        with torch.no_grad():
            sample = inputs_of(splitter.split("a b c d"), splitter, torch.device("cpu"))
            self.head = Head(self.encoder(**sample)[0].shape[-1], outputs)
        # Training sets this, to put in the stored work of the frozen layers.
        self.shortcut: Callable[[list[Window]], AbstractContextManager[object]] = nullcontext
        self.to(runtime.device)

    def forward(self, texts: Sequence[Text]) -> Tensor:
        outputs: Tensor = self.head(self.features(texts))
        return outputs

    def features(self, texts: Sequence[Text]) -> Tensor:
        """(texts, width). Nothing in them tells how long a text is."""
        windows = [window for text in texts for window in text]
        sums = torch.split(self._of_each(windows, self._sums), [len(text) for text in texts])
        special = len(self.splitter.opening) + len(self.splitter.closing)
        counts = (max(1, sum(len(window) - special for window in text)) for text in texts)
        return torch.stack([rows.sum(0) / count for rows, count in zip(sums, counts, strict=True)])

    def _sums(self, windows: list[Window]) -> Tensor:
        """Special tokens are left out: their share would give away the length of a window."""
        with self.shortcut(windows):
            hidden = self.encoder(**inputs_of(windows, self.splitter, self.runtime.device))[0]
        before, after = len(self.splitter.opening), len(self.splitter.closing)
        sums = []
        for row, window in zip(hidden.float(), windows, strict=True):
            start = len(row) - len(window) if self.splitter.layout.pad_left else 0
            sums.append(row[start + before : start + len(window) - after].sum(dim=0))
        return torch.stack(sums)


def encoder_of(model: PreTrainedModel) -> PreTrainedModel:
    encoder: PreTrainedModel = model.get_encoder() if model.config.is_encoder_decoder else model
    return encoder
