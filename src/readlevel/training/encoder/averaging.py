"""The networks of k-fold training, as one model's."""

from collections.abc import Iterable, Iterator

import numpy as np

from readlevel.models.encoder.network import Network
from readlevel.models.encoder.saving import Tensors, name_in, networks_from_data, networks_to_data
from readlevel.training.encoder.runs import Run

_HEAD = ("head.centre", "head.spread", "head.linear.weight", "head.linear.bias")


def gather(runs: Iterable[Run]) -> tuple[tuple[Network, ...], tuple[float, ...]]:
    """The networks and their temperatures, copied from each run before the next one starts."""
    temperatures: list[float] = []
    tokenizers: list[str] = []

    def networks() -> Iterator[Network]:
        for run in runs:
            temperatures.append(run.temperature)
            tokenizers.append(run.fit.network.splitter.tokenizer_json)
            yield run.fit.network

    settings, tensors = networks_to_data(networks())
    differing = {name.partition("/")[2] for name in tensors if "/" in name}
    if settings["head"] == "pooled" and differing and differing <= set(_HEAD):
        tensors, temperatures = _with_mean_head(tensors, temperatures), [1.0]
    count = len(temperatures)
    return networks_from_data(settings, tensors, tokenizers[0], count), tuple(temperatures)


def _with_mean_head(tensors: Tensors, temperatures: list[float]) -> Tensors:
    """The mean of linear heads on the same features is one head, so a text is read only once."""
    first_centre, first_spread = (tensors[name].astype(np.float64) for name in _HEAD[:2])
    weights, biases = [], []
    for number, temperature in enumerate(temperatures):
        centre, spread, weight, bias = (
            tensors.get(name_in(number, name), tensors[name]).astype(np.float64) for name in _HEAD
        )
        weights.append(weight * first_spread / spread / temperature)
        biases.append((bias + weight @ ((first_centre - centre) / spread)) / temperature)
    means = (np.mean(each, axis=0).astype(np.float32) for each in (weights, biases))
    first = {name: array for name, array in tensors.items() if "/" not in name}
    return first | dict(zip(_HEAD[2:], means, strict=True))
