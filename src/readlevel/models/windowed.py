"""What a trained encoder is as a model, whether torch or ONNX Runtime runs it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.models.calibrated import CalibratedModel
from readlevel.models.contract import Prediction
from readlevel.models.windows import Splitter, Text, plain, prose_of
from readlevel.text.analysis import Analysis
from readlevel.text.spans import locate_sentences


class WindowedModel(CalibratedModel, ABC):
    """A text's outputs give a latent score, which the calibration makes a report."""

    @property
    @abstractmethod
    def splitter(self) -> Splitter: ...

    @abstractmethod
    def outputs(self, texts: Sequence[Text]) -> np.ndarray:
        """(texts, outputs): the logits of the levels, or one score."""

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
        splitter = self.splitter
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

    def _scores(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return np.zeros(0)
        return latent_scores(self.outputs([self.splitter.split(text) for text in texts]))


def latent_scores(outputs: np.ndarray) -> Floats:
    """The expected level, as a logit: sure texts at either end of the scale keep their order.

    A single output is a score already.
    """
    logits = outputs.astype(np.float64)
    if logits.shape[1] == 1:
        return logits[:, 0]
    above = np.append(-np.inf, np.log(np.arange(1, logits.shape[1])))
    up, down = (np.logaddexp.reduce(logits + each, axis=1) for each in (above, above[::-1]))
    scores: Floats = up - down
    return scores
