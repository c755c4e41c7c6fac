"""The mean of several networks as one graph, in which what they share is worked out once."""

import hashlib
from collections.abc import Iterable

import numpy as np
from onnx import NodeProto

from readlevel.models.onnx.graph import Graph
from readlevel.models.onnx.runtime import OUTPUTS


def weighted_sum(graphs: Iterable[tuple[Graph, float]]) -> Graph:
    """The networks of k-fold training have the same frozen layers, which this finds by value."""
    merged = Graph(prefix="sum")
    known: dict[bytes, list[str]] = {}
    terms = []
    for number, (graph, weight) in enumerate(graphs):
        merged.inputs = graph.inputs
        output = _absorb(graph, f"{number}/", merged, known)
        terms.append(merged.add("Mul", output, np.array(weight, np.float32)))
    merged.outputs = [merged.add("Sum", *terms, output=OUTPUTS)]
    return merged


def _absorb(graph: Graph, prefix: str, merged: Graph, known: dict[bytes, list[str]]) -> str:
    """Add the weights and nodes that `merged` lacks, and give the new name of the output."""
    names: dict[str, str] = {}
    for name, array in graph.weights.items():
        digest = hashlib.sha256(np.ascontiguousarray(array).data).digest()
        key = digest + f"{array.dtype}{array.shape}".encode()
        [names[name]] = known.setdefault(key, [prefix + name])
        merged.weights.setdefault(names[name], array)
    for node in graph.nodes:
        copy = NodeProto(op_type=node.op_type, domain=node.domain, attribute=node.attribute)
        copy.input.extend(names.get(name, name) for name in node.input)
        key = copy.SerializeToString() + bytes(len(node.output))
        if key not in known:
            known[key] = [name and prefix + name for name in node.output]
            copy.output.extend(known[key])
            merged.nodes.append(copy)
        names.update(zip(node.output, known[key], strict=True))
    return names[graph.outputs[0]]
