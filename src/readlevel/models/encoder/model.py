"""A trained encoder as a model."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from readlevel.core.arrays import Floats
from readlevel.models.calibrated import CalibratedModel
from readlevel.models.calibration import Calibration
from readlevel.models.contract import ModelInfo, Prediction
from readlevel.models.encoder.network import Network
from readlevel.models.encoder.saving import networks_from_data, networks_to_data
from readlevel.models.encoder.windows import plain, prose_of
from readlevel.models.store import TOKENIZER
from readlevel.text.analysis import Analysis
from readlevel.text.spans import locate_sentences


@dataclass(frozen=True, eq=False, repr=False)
class EncoderModel(CalibratedModel):
    """The mean outputs of the networks give a latent score, which the calibration makes a report.

    There is one network, or one for each fold of k-fold training. All share one splitter.
    """

    kind: ClassVar[str] = "encoder"

    networks: tuple[Network, ...]
    temperatures: tuple[float, ...]
    # One text at a time already uses every core, and more would only take memory.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def predict(self, analysis: Analysis) -> Prediction:
        scores = self._scores([prose_of(document) for document in analysis.documents])
        words = analysis.document_words.astype(np.float64)
        return self.calibration.predict(scores, words, np.zeros(len(words)), whole=True)

    def predict_sentences(self, analysis: Analysis) -> Prediction:
        texts = [
            plain(sentence.text)
            for document in analysis.documents
            for sentence in locate_sentences(document, analysis.language)
        ]
        words = analysis.sentence_words.astype(np.float64)
        return self.calibration.predict(
            self._scores(texts), words, np.ones(len(words)), whole=False
        )

    def cautions(self, analysis: Analysis) -> list[list[str]]:
        """The warnings for each document's report."""
        splitter = self.networks[0].splitter
        if splitter.layout.whole:
            return [[] for _ in analysis.documents]
        shares = (splitter.share_of_first(prose_of(document)) for document in analysis.documents)
        return [
            [
                f"{self.info.name} read only the start of this text ({int(100 * share)}% of it). "
                "A model trained with the default recipe reads it all."
            ]
            * (share < 1)
            for share in shares
        ]

    def to_data(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings, tensors = networks_to_data(self.networks)
        return {
            "network": settings,
            "temperature": self.temperatures[0],
            "more_temperatures": self.temperatures[1:],
            "calibration": asdict(self.calibration),
        }, tensors

    def to_files(self) -> Mapping[str, bytes]:
        return {TOKENIZER: self.networks[0].splitter.tokenizer_json.encode()}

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

    def _scores(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros(0)
        with self._lock:
            split = [self.networks[0].splitter.split(text) for text in texts]
            outputs = [
                network.predict(split) / temperature
                for network, temperature in zip(self.networks, self.temperatures, strict=True)
            ]
        return latent_scores(sum(outputs[1:], outputs[0]) / len(outputs))


def latent_scores(outputs: Tensor) -> Floats:
    """The expected level, as a logit: sure texts at either end of the scale keep their order.

    A single output is a score already.
    """
    if outputs.shape[1] == 1:
        return outputs[:, 0].double().numpy()
    logits = outputs.double()
    above = torch.arange(logits.shape[1], dtype=torch.float64).log()
    scores: Floats = ((logits + above).logsumexp(1) - (logits + above.flip(0)).logsumexp(1)).numpy()
    return scores
