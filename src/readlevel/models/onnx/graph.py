"""ONNX graphs whose weights stay NumPy arrays until they are written.

A protocol buffer would copy each weight several times. Written beside the graph, the weights are
mapped into memory, so only the rows of the embedding table that a text uses are ever read.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

OPSET = 18
FUSED = "com.microsoft"
_IR_VERSION = 9
# Shapes and axes must be inside the graph, where shape inference can read them.
_INLINE_BYTES = 1024
_PAGE = 4096


@dataclass
class Graph:
    inputs: list[ValueInfoProto] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    nodes: list[NodeProto] = field(default_factory=list)
    weights: dict[str, np.ndarray] = field(default_factory=dict)
    prefix: str = "v"

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:  # noqa: ANN401
        """Append a node with one output, and give the name of that."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = attributes.pop("output", None) or f"{self.prefix}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: np.ndarray) -> str:
        name = f"{self.prefix}w{len(self.weights)}"
        self.weights[name] = array
        return name

    def emptied(self, prefix: str) -> "Graph":
        """The same ends and weights, for new nodes. `prefix` keeps their names apart."""
        return Graph(self.inputs, list(self.outputs), [], dict(self.weights), prefix)


def write(graphs: Mapping[str, Graph], weights: Path) -> None:
    """Write each graph, under its file name, beside one file of the weights that they share."""
    written: dict[int, int] = {}
    with weights.open("wb") as file:
        for name, graph in graphs.items():
            used = {each for node in graph.nodes for each in node.input}
            tensors = [
                _tensor(key, array, file, written)
                for key, array in graph.weights.items()
                if key in used
            ]
            outputs = [
                helper.make_tensor_value_info(each, TensorProto.FLOAT, None)
                for each in graph.outputs
            ]
            model = helper.make_model(
                helper.make_graph(graph.nodes, "encoder", graph.inputs, outputs, tensors),
                ir_version=_IR_VERSION,
                opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(FUSED, 1)],
            )
            weights.with_name(name).write_bytes(model.SerializeToString())


def _tensor(name: str, array: np.ndarray, file: BinaryIO, written: dict[int, int]) -> TensorProto:
    if array.nbytes <= _INLINE_BYTES:
        return numpy_helper.from_array(array, name)
    if id(array) not in written:
        file.write(bytes(-file.tell() % _PAGE))
        written[id(array)] = file.tell()
        file.write(np.ascontiguousarray(array).data)
    tensor = TensorProto(
        name=name,
        dims=array.shape,
        data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=TensorProto.EXTERNAL,
    )
    place = {"location": Path(file.name).name, "offset": written[id(array)], "length": array.nbytes}
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor
