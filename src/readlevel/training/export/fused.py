"""A network on BERT or its kin, as the fused graph with the network's head on top."""

import numpy as np
from onnx import TensorProto
from torch import Tensor

from readlevel.models.encoder.network import Network
from readlevel.models.encoder.pooled import PooledNetwork
from readlevel.models.encoder.scorer import ScorerNetwork
from readlevel.models.onnx.bert import BertBuilder, is_bert
from readlevel.models.onnx.graph import Graph

_TOKEN_AXIS = np.array([1])


def can_fuse(network: Network) -> bool:
    types = network.splitter.opening_types + network.splitter.closing_types
    return is_bert(network.config.to_dict()) and not any(types)


def fused_graph(network: Network) -> Graph:
    """From one window to the network's (1, outputs). The heads use Gemm, which stays in fp32."""
    body = network.encoder.base_model.state_dict()
    builder = BertBuilder(network.config.to_dict(), lambda name: body[name].numpy())
    is_pooled = isinstance(network, PooledNetwork)
    depth = len({name.split(".")[2] for name in body if name.startswith("encoder.layer.")})
    hidden = builder.embed()
    for index in range(depth):
        hidden = builder.layer(index, hidden, first_token_only=index == depth - 1 and not is_pooled)
    head = _mean_head if is_pooled else _first_token_head
    builder.graph.outputs = [head(builder.graph, hidden, network)]
    return builder.graph


def _mean_head(graph: Graph, hidden: str, network: Network) -> str:
    add, state, splitter = graph.add, network.state_dict(), network.splitter
    start, end = len(splitter.opening), -len(splitter.closing) or splitter.layout.size
    inner = add("Slice", hidden, np.array([start]), np.array([end]), _TOKEN_AXIS)
    count = add("Cast", add("Shape", inner, start=1, end=2), to=TensorProto.FLOAT)
    total = add("ReduceSum", inner, _TOKEN_AXIS, keepdims=0)
    mean = add("Div", total, add("Max", count, np.ones(1, np.float32)))
    centred = add("Sub", mean, state["head.centre"].numpy())
    return _linear(graph, add("Div", centred, state["head.spread"].numpy()), state, "head.linear")


def _first_token_head(graph: Graph, hidden: str, network: Network) -> str:
    """Each is a dense layer, tanh and a last layer, under names of its own."""
    state = network.state_dict()
    if isinstance(network, ScorerNetwork):
        dense, last = "encoder.pooler.dense", "head.1"
    elif network.config.model_type == "bert":
        dense, last = "encoder.bert.pooler.dense", "encoder.classifier"
    else:
        dense, last = "encoder.classifier.dense", "encoder.classifier.out_proj"
    first = graph.add("Squeeze", hidden, _TOKEN_AXIS)
    return _linear(graph, graph.add("Tanh", _linear(graph, first, state, dense)), state, last)


def _linear(graph: Graph, rows: str, state: dict[str, Tensor], name: str) -> str:
    weight, bias = (state[f"{name}.{part}"].numpy() for part in ("weight", "bias"))
    return graph.add("Gemm", rows, weight, bias, transB=1)
