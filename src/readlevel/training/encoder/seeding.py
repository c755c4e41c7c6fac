"""Randomness that depends on a seed and a step alone, so that a resumed run repeats exactly."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch


def derived(*parts: int) -> int:
    return int(np.random.SeedSequence(parts).generate_state(1)[0])


@contextmanager
def seeded(device: torch.device, *parts: int) -> Iterator[None]:
    """Seeds torch within the block, and gives the caller's random state back afterwards."""
    on_cpu = device.type == "cpu"
    devices = [] if on_cpu else [device.index or 0]
    with torch.random.fork_rng(devices, device_type="cuda" if on_cpu else device.type):
        (torch.default_generator.manual_seed if on_cpu else torch.manual_seed)(derived(*parts))
        yield


@contextmanager
def deterministic(device: torch.device) -> Iterator[None]:
    """CUDA adds in any order unless told not to. A CPU repeats for one number of threads."""
    if device.type != "cuda" or torch.are_deterministic_algorithms_enabled():
        yield
        return
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
            yield
    finally:
        torch.use_deterministic_algorithms(False)
