"""The stock Transformers sequence classifier, which reads one window of each text."""

from collections.abc import Sequence

from torch import Tensor, nn
from transformers import PreTrainedModel

from readlevel.models.encoder.batches import inputs_of
from readlevel.models.encoder.network import FullPrecisionLinear, Network
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.stack import top_attention_output
from readlevel.models.windows import Splitter, Text, Window


class StockNetwork(Network):
    def __init__(self, encoder: PreTrainedModel, splitter: Splitter, runtime: Runtime) -> None:
        super().__init__(encoder, splitter, runtime)
        last = [module for module in encoder.modules() if type(module) is nn.Linear][-1]
        last.__class__ = FullPrecisionLinear
        if top := top_attention_output(encoder):
            top.register_forward_pre_hook(_first_token_only)
        self.to(runtime.device)

    def forward(self, texts: Sequence[Text]) -> Tensor:
        return self._of_each([text[0] for text in texts], self._logits)

    def _logits(self, windows: list[Window]) -> Tensor:
        logits: Tensor = self.encoder(
            **inputs_of(windows, self.splitter, self.runtime.device)
        ).logits
        return logits


def _first_token_only(module: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """After the last attention, nothing that is computed for the other tokens is ever read."""
    return tuple(hidden[:, :1] for hidden in inputs)
