"""Windows to tensors, with next to no padding."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from readlevel.models.windows import Splitter, Window

# The padding, in tokens, that costs about as much as one more call of the network.
_CALL_COST = {"cpu": 48}
_ACCELERATOR_CALL_COST = 512


def alike(windows: Sequence[Window], device: torch.device) -> Iterator[list[int]]:
    """The places of the windows, in groups that are cheaper to run together than apart."""
    allowed = _CALL_COST.get(device.type, _ACCELERATOR_CALL_COST)
    group: list[int] = []
    for place in sorted(range(len(windows)), key=lambda place: -len(windows[place])):
        if group and len(windows[group[0]]) - len(windows[place]) > allowed:
            yield group
            group = []
        group.append(place)
    yield group


def padded(rows: Sequence[Tensor], filler: float, *, left: bool) -> Tensor:
    side = "left" if left else "right"
    return torch.nn.utils.rnn.pad_sequence(list(rows), True, filler, side)


def inputs_of(
    windows: Sequence[Window], splitter: Splitter, device: torch.device
) -> dict[str, Tensor]:
    """The keyword arguments of a Transformers model."""
    left = splitter.layout.pad_left
    ids = [torch.tensor(window) for window in windows]
    inputs = {"input_ids": padded(ids, splitter.layout.pad_id, left=left)}
    if len(set(map(len, windows))) > 1:
        inputs["attention_mask"] = padded([torch.ones_like(row) for row in ids], 0, left=left)
    # XLNet gives its closing token a segment of its own.
    if any(splitter.opening_types + splitter.closing_types):
        before, after = splitter.opening_types, splitter.closing_types
        types = [(*before, *[0] * (len(row) - len(before + after)), *after) for row in windows]
        inputs["token_type_ids"] = padded([torch.tensor(row) for row in types], 0, left=left)
    return {name: tensor.to(device) for name, tensor in inputs.items()}
