"""The gradient of one batch, taken in parts so that memory stays bounded."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import torch
from torch import Tensor, nn

from readlevel.models.encoder.network import Network
from readlevel.models.windows import Text
from readlevel.training.encoder.seeding import seeded

# A base-size encoder keeps about 1 MB a token for the backward pass in bf16, and 2 MB in fp32.
_PART_TOKENS = {"bf16": 2048, "fp32": 1024}


class Objective(Protocol):
    """Outputs and targets to a scalar. A loss for levels is one, and a loss for scores may be."""

    @property
    def is_mean(self) -> bool: ...

    def __call__(self, outputs: Tensor, targets: Tensor, /) -> Tensor: ...


def add_to_embeddings_in_place(network: Network) -> None:
    """Otherwise each call fills a gradient as large as the vocabulary, for a few hundred words.

    The sum stays dense, as AdamW needs, so long as it is zeroed between steps and not dropped.
    """
    for module in network.modules() if network.runtime.device.type == "cpu" else ():
        if isinstance(module, nn.Embedding) and module.weight.requires_grad:
            module.sparse = True
            module.weight.grad = torch.zeros_like(module.weight)


def accumulate(
    network: Network, texts: Sequence[Text], targets: Tensor, objective: Objective, seed: int
) -> float:
    """Adds the gradient of the whole batch's loss to the parameters, and returns that loss."""
    device = network.runtime.device
    parts = list(_parts(texts, _PART_TOKENS[network.runtime.precision]))

    def outputs_of(number: int) -> Tensor:
        with seeded(device, seed, number):
            outputs: Tensor = network([texts[row] for row in parts[number]])
        return outputs

    if objective.is_mean or len(parts) == 1:
        total = 0.0
        for number, rows in enumerate(parts):
            loss = objective(outputs_of(number), targets[rows].to(device)) * len(rows) / len(texts)
            torch.autograd.backward(loss)
            total += loss.item()
        return total

    # The loss needs all outputs at once. Each part then runs again, with the same dropout.
    with torch.no_grad():
        outputs = torch.cat([outputs_of(number) for number in range(len(parts))])
    order = [row for rows in parts for row in rows]
    loss = objective(outputs.requires_grad_(), targets[order].to(device))
    slopes = torch.split(torch.autograd.grad(loss, outputs)[0], [len(rows) for rows in parts])
    for number, slope in enumerate(slopes):
        torch.autograd.backward(outputs_of(number), slope)
    return loss.item()


def _parts(texts: Sequence[Text], most_tokens: int) -> Iterator[list[int]]:
    sizes = [sum(map(len, text)) for text in texts]
    part: list[int] = []
    for row in sorted(range(len(texts)), key=lambda row: -sizes[row]):
        if part and sum(sizes[member] for member in part) + sizes[row] > most_tokens:
            yield part
            part = []
        part.append(row)
    yield part
