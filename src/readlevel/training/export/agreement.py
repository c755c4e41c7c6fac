"""How close an exported model's scores are to those of its original."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.core.document import Document
from readlevel.metrics import pearson
from readlevel.models.onnx.samples import sample_texts
from readlevel.readers import parse

LEAST_PEARSON = 0.995
# In points of difficulty. Scores that all but coincide agree even where they hardly vary.
_LARGEST_GAP, _NEGLIGIBLE_GAP = 5.0, 0.2


@dataclass(frozen=True, slots=True)
class Agreement:
    texts: int
    pearson: float
    largest_gap: float

    @classmethod
    def of(cls, original: Floats, exported: Floats) -> "Agreement":
        gap = float(np.abs(original - exported).max())
        return cls(len(original), pearson(original, exported), gap)

    @property
    def is_close(self) -> bool:
        correlates = self.pearson >= LEAST_PEARSON and self.largest_gap <= _LARGEST_GAP
        return correlates or self.largest_gap <= _NEGLIGIBLE_GAP

    def __str__(self) -> str:
        correlation = "" if np.isnan(self.pearson) else f"Pearson {self.pearson:.4f}, and "
        return (
            f"{correlation}a largest gap of {self.largest_gap:.2f} points of difficulty, "
            f"on {self.texts:,} text{'s' * (self.texts != 1)}"
        )


def tuning_texts(language: str) -> Sequence[str]:
    """Those that show the quantisation its ranges. None of them is used to check it."""
    return sample_texts(language)[::2]


def checking_documents(language: str) -> list[Document]:
    """From a few words to several windows, as a trace may hold for some lengths only."""
    texts = sample_texts(language)[1::2]
    starts = [text[: len(text) // 3] for text in texts]
    pairs = [
        f"{first} {second}" for first, second in zip(texts, texts[1:] + texts[:1], strict=True)
    ]
    return [parse(text) for text in (*texts, *starts, *pairs, " ".join(texts * 3))]
