"""Where a network runs, and in which precision."""

import os
from dataclasses import dataclass
from typing import Literal

import torch

from readlevel.core.errors import UsageError

Precision = Literal["bf16", "fp32"]


@dataclass(frozen=True, slots=True)
class Runtime:
    device: torch.device
    precision: Precision

    def __str__(self) -> str:
        return f"{self.device.type} {self.precision}"

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")


def choose_runtime() -> Runtime:
    """The fastest at hand, unless READLEVEL_DEVICE or READLEVEL_PRECISION says otherwise."""
    device = _device(os.environ.get("READLEVEL_DEVICE"))
    asked = os.environ.get("READLEVEL_PRECISION")
    if asked and asked not in ("bf16", "fp32"):
        raise UsageError(f"READLEVEL_PRECISION is {asked!r}. Use bf16 or fp32, or unset it.")
    halved = asked == "bf16" if asked else _has_bf16(device)
    return Runtime(device, "bf16" if halved else "fp32")


def _device(asked: str | None) -> torch.device:
    at_hand = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    at_hand = ["cuda"] * bool(at_hand) + at_hand + ["mps"] * torch.backends.mps.is_available()
    at_hand.append("cpu")
    if asked and asked not in at_hand:
        raise UsageError(
            f"READLEVEL_DEVICE is {asked!r}. Use one of {', '.join(at_hand)}, or unset it."
        )
    return torch.device(asked or at_hand[0])


def _has_bf16(device: torch.device) -> bool:
    """Without instructions for it, bf16 is emulated, and far slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    probe = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and probe is not None and bool(probe())
