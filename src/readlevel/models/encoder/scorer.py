"""The head of Asghari & Hewett (2022): the pooler's output, dropout, and one linear unit."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from readlevel.models.encoder.batches import inputs_of
from readlevel.models.encoder.network import FullPrecisionLinear, Network
from readlevel.models.encoder.pooled import encoder_of
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.stack import top_attention_output
from readlevel.models.windows import Splitter, Text, Window

_DROPOUT = 0.2
# Their positions count on from the padding token's id, and BERT's from 0.
_OFFSET_POSITIONS = {"camembert", "roberta", "xlm-roberta"}
_PACKED_TOKENS = 1024


class ScorerNetwork(Network):
    """Reads one window of each text. An encoder without a pooler gives its first token."""

    def __init__(self, model: PreTrainedModel, splitter: Splitter, runtime: Runtime) -> None:
        super().__init__(encoder_of(model), splitter, runtime)
        self.config = model.config
        self.head = nn.Sequential(
            nn.Dropout(_DROPOUT), FullPrecisionLinear(model.config.hidden_size, 1)
        )
        self._starts = [0]
        top = top_attention_output(self.encoder)
        self._packs = top is not None and runtime.device.type == "cpu"
        if top is not None and self._packs:
            top.register_forward_pre_hook(self._first_tokens_only)
        self.to(runtime.device)

    def forward(self, texts: Sequence[Text]) -> Tensor:
        windows = [text[0] for text in texts]
        if not self._packs:
            return self._of_each(windows, self._padded)
        with self.runtime.autocast():
            return self._packed(windows).float()

    @torch.no_grad()
    def validate(self, texts: Sequence[Text]) -> Tensor:
        """One short sentence a call leaves the processor waiting for the weights."""
        self.eval()
        size = max(1, _PACKED_TOKENS * len(texts) // sum(len(text[0]) for text in texts))
        parts = (texts[start : start + size] for start in range(0, len(texts), size))
        return torch.cat([self(part) for part in parts]).cpu()

    def _padded(self, windows: list[Window]) -> Tensor:
        return self.scores(**inputs_of(windows, self.splitter, self.runtime.device))

    def _packed(self, windows: list[Window]) -> Tensor:
        """All windows end to end in one row, each attending to itself: nothing is padded."""
        lengths = [len(window) for window in windows]
        self._starts = [*accumulate(lengths[:-1], initial=0)]
        first = self.config.pad_token_id + 1 if self.config.model_type in _OFFSET_POSITIONS else 0
        positions = [first + place for length in lengths for place in range(length)]
        return self.scores(
            input_ids=torch.tensor([[token for window in windows for token in window]]),
            position_ids=torch.tensor([positions]),
            packed_lengths=lengths,
        )

    def scores(self, **inputs: object) -> Tensor:
        outputs = self.encoder(**inputs)
        pooled = outputs.get("pooler_output")
        scores: Tensor = self.head(outputs[0][:, 0] if pooled is None else pooled)
        return scores

    def _first_tokens_only(self, _: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        """A row for each window. Nothing that follows is read for the other tokens."""
        return tuple(hidden[0, self._starts, None] for hidden in inputs)
