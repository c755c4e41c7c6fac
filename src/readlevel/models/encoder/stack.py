"""The layers of any Transformers encoder: dropping the top ones, and skipping the lower ones."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

# They share BERT's layers, and their heads read the first token only.
_FIRST_TOKEN_HEADS = {"bert", "camembert", "electra", "roberta", "xlm-roberta"}


def layers_of(encoder: PreTrainedModel) -> nn.ModuleList:
    """Empty where the layers are no plain list, as in ALBERT, whose layers share weights."""
    depth = getattr(encoder.config, "num_hidden_layers", None)
    lists = (module for module in encoder.modules() if isinstance(module, nn.ModuleList))
    return next((layers for layers in lists if len(layers) == depth), nn.ModuleList())


def top_attention_output(encoder: PreTrainedModel) -> nn.Module | None:
    """From this module on, each token is worked out alone. None for an unknown kind of layer."""
    if encoder.config.model_type not in _FIRST_TOKEN_HEADS:
        return None
    top = encoder.config.num_hidden_layers - 1
    return encoder.base_model.get_submodule(f"encoder.layer.{top}.attention.output")


class _ReachedError(Exception):
    """Ends a forward pass at the layer that was wanted."""


class Floor:
    """The output of a run of lower layers, which can be taken once and put back many times."""

    def __init__(self, encoder: PreTrainedModel, layers: list[nn.Module]) -> None:
        self._encoder, self._layers = encoder, layers
        # XLNet's layers put the tokens before the batch.
        self._tokens_first = encoder.config.model_type == "xlnet"
        self._extra_outputs: int | None = None

    def take(self, inputs: dict[str, Tensor]) -> Tensor:
        """(batch, tokens, width)."""
        outputs: list[Any] = []

        def stop(module: nn.Module, arguments: object, output: object) -> None:
            outputs.append(output)
            raise _ReachedError

        with self._layers[-1].register_forward_hook(stop), suppress(_ReachedError):
            self._encoder(**inputs)
        is_bare = isinstance(outputs[0], Tensor)
        self._extra_outputs = None if is_bare else len(outputs[0]) - 1
        hidden: Tensor = outputs[0] if is_bare else outputs[0][0]
        return hidden.transpose(0, 1) if self._tokens_first else hidden

    @contextmanager
    def put_back(self, hidden: Tensor) -> Iterator[None]:
        """Within the block, the lower layers do no work and give `hidden`."""
        hidden = hidden.transpose(0, 1) if self._tokens_first else hidden
        output = hidden if self._extra_outputs is None else (hidden, *[None] * self._extra_outputs)
        for layer in self._layers:
            layer.forward = lambda *_, **__: output
        try:
            yield
        finally:
            for layer in self._layers:
                del layer.forward

    @torch.no_grad()
    def is_faithful(self, inputs: dict[str, Tensor]) -> bool:
        """False where a layer passes on more than its hidden states, or pads them."""
        whole = self._encoder(**inputs)[0]
        hidden = self.take(inputs)
        if hidden.shape[:2] != inputs["input_ids"].shape:
            return False
        with suppress(AttributeError, TypeError, ValueError, RuntimeError), self.put_back(hidden):
            return torch.allclose(self._encoder(**inputs)[0], whole, atol=1e-4)
        return False
