"""A network as JSON and arrays, from which it is rebuilt without the Hub."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification
from transformers.initialization import no_init_weights

from readlevel.models.encoder.network import Network
from readlevel.models.encoder.pooled import PooledNetwork
from readlevel.models.encoder.runtime import choose_runtime
from readlevel.models.encoder.stock import StockNetwork
from readlevel.models.encoder.windows import Layout, Splitter

# They name a place on the trainer's computer, or code to fetch and run.
_NOT_STORED = ("_name_or_path", "auto_map", "attn_implementation", "_attn_implementation")


def network_to_data(network: Network) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    config = json.loads(network.config.to_json_string(use_diff=False))
    settings: dict[str, Any] = {"head": "stock", "layout": asdict(network.splitter.layout)}
    if isinstance(network, PooledNetwork):
        outputs = network.head.linear.out_features
        settings |= {"head": "pooled", "depth": network.depth, "outputs": outputs}
    settings["config"] = _without_code(config)
    tensors = {name: each.cpu().float().numpy() for name, each in network.state_dict().items()}
    return settings, tensors


def network_from_data(
    settings: dict[str, Any], tensors: dict[str, np.ndarray], tokenizer_json: str
) -> Network:
    """Raises a ValueError, KeyError or TypeError for damaged data."""
    try:
        splitter = Splitter(tokenizer_json, Layout(**settings["layout"]))
        config = AutoConfig.for_model(**_without_code(settings["config"]))
    # The tokenizers library raises bare exceptions.
    except Exception as error:
        raise ValueError(f"its tokenizer or configuration cannot be read ({error})") from error
    is_stock = settings["head"] == "stock"
    builder: Any = AutoModelForSequenceClassification if is_stock else AutoModel
    with no_init_weights():
        model = builder.from_config(config, dtype=torch.float32, trust_remote_code=False)
    model.tie_weights()
    runtime = choose_runtime()
    network = (
        StockNetwork(model, splitter, runtime)
        if is_stock
        else PooledNetwork(model, splitter, runtime, settings["depth"], settings["outputs"])
    )
    if not all(np.isfinite(array).all() for array in tensors.values()):
        raise ValueError("some weights are not numbers")
    try:
        network.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
    except RuntimeError as error:
        raise ValueError("the weights do not fit the configuration") from error
    network.requires_grad_(False).eval()
    network.halve_frozen_weights()
    return network


def _without_code(config: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if key not in _NOT_STORED}
