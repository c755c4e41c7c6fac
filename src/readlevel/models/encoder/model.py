"""A trained encoder as a model."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from readlevel.models.calibration import Calibration
from readlevel.models.contract import ModelInfo
from readlevel.models.encoder.network import Network
from readlevel.models.encoder.saving import networks_from_data, networks_to_data
from readlevel.models.store import TOKENIZER
from readlevel.models.windowed import WindowedModel
from readlevel.models.windows import Splitter, Text


@dataclass(frozen=True, eq=False, repr=False)
class EncoderModel(WindowedModel):
    """Its outputs are the mean of those of its networks.

    There is one network, or one for each fold of k-fold training. All share one splitter.
    """

    kind: ClassVar[str] = "encoder"

    networks: tuple[Network, ...]
    temperatures: tuple[float, ...]
    # One text at a time already uses every core, and more would only take memory.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def splitter(self) -> Splitter:
        return self.networks[0].splitter

    def outputs(self, texts: Sequence[Text]) -> np.ndarray:
        with self._lock:
            outputs = [
                network.predict(texts) / temperature
                for network, temperature in zip(self.networks, self.temperatures, strict=True)
            ]
        return (sum(outputs[1:], outputs[0]) / len(outputs)).numpy()

    def to_data(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings, tensors = networks_to_data(self.networks)
        return {
            "network": settings,
            "temperature": self.temperatures[0],
            "more_temperatures": self.temperatures[1:],
            "calibration": asdict(self.calibration),
        }, tensors

    def to_files(self) -> Mapping[str, bytes]:
        return {TOKENIZER: self.splitter.tokenizer_json.encode()}

    @classmethod
    def from_data(
        cls,
        info: ModelInfo,
        settings: dict[str, Any],
        tensors: dict[str, np.ndarray],
        folder: Path,
    ) -> "EncoderModel":
        calibration = Calibration.from_data(settings["calibration"])
        tokenizer_json = (folder / TOKENIZER).read_text("utf-8")
        temperatures = (settings["temperature"], *settings.get("more_temperatures", ()))
        networks = networks_from_data(
            settings["network"], tensors, tokenizer_json, len(temperatures)
        )
        return cls(info, calibration, networks, tuple(map(float, temperatures)))
