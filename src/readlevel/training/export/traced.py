"""A network on any other encoder, as torch's exporter sees it."""

import io
import warnings

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from readlevel.models.encoder.network import Network
from readlevel.models.encoder.pooled import PooledNetwork
from readlevel.models.encoder.scorer import ScorerNetwork
from readlevel.models.onnx.graph import OPSET, Graph
from readlevel.models.onnx.runtime import TOKENS


class _OneWindow(nn.Module):
    """The network's work for a window, without the lists that a trace would take as constants."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        network, splitter = self.network, self.network.splitter
        inner = slice(len(splitter.opening), -len(splitter.closing) or None)
        inputs = {"input_ids": ids}
        if any(splitter.opening_types + splitter.closing_types):
            before, after = (
                torch.tensor([types], dtype=ids.dtype)
                for types in (splitter.opening_types, splitter.closing_types)
            )
            inputs["token_type_ids"] = torch.cat([before, ids[:, inner] * 0, after], dim=1)
        outputs: Tensor
        if isinstance(network, PooledNetwork):
            hidden = network.encoder(**inputs)[0][:, inner]
            count = torch.ones_like(hidden[:, :, :1]).sum(dim=1).clamp(min=1)
            outputs = network.head(hidden.sum(dim=1) / count)
        elif isinstance(network, ScorerNetwork):
            outputs = network.scores(**inputs)
        else:
            outputs = network.encoder(**inputs).logits
        return outputs


def traced_graph(network: Network) -> Graph:
    """From one window to the network's (1, outputs). Raises whatever the exporter raises."""
    network.encoder.set_attn_implementation("eager")
    network.encoder.config.use_cache = False
    window = network.splitter.split("a b c d e f")[0]
    file = io.BytesIO()
    # It warns of each branch that it fixes. The export is then checked on texts of many lengths.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OneWindow(network).eval(),
            (torch.tensor([window]),),
            file,  # type: ignore[arg-type]
            input_names=[TOKENS],
            dynamic_axes={TOKENS: {1: "tokens"}},
            opset_version=OPSET,
            dynamo=False,
        )
    traced = onnx.load_from_string(file.getvalue()).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in traced.initializer}
    return Graph(list(traced.input), [traced.output[0].name], list(traced.node), weights)
