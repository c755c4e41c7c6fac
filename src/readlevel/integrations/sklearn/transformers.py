"""Texts to columns of numbers. A text that cannot be read gets NaN, never a score."""

import os
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from readlevel.assessment.api import assess_many
from readlevel.core.arrays import Floats
from readlevel.core.dataset import Dataset, Example
from readlevel.core.errors import DataError
from readlevel.core.scale import Scale
from readlevel.corpora.languages import in_one_language
from readlevel.integrations.sklearn.inputs import TakesTexts, Texts, as_texts
from readlevel.measures.linguistic import feature_names, features_of_analysis
from readlevel.models.store import default_model, load
from readlevel.readers import parse
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language
from readlevel.text.parsing.pipelines import require_pipeline

_BATCH_TEXTS = 256


class DifficultyScorer(TransformerMixin, TakesTexts):  # type: ignore[misc]
    """A ready model's `difficulty`, and its value on each of the model's scales.

    `fit` learns nothing. It only settles the model: without one, the language's fast model.
    """

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, lang: str | None = None
    ) -> None:
        self.model = model
        self.lang = lang

    def fit(self, X: Texts, y: ArrayLike | None = None) -> Self:  # noqa: N803
        self.model_ = load(self.model) if self.model else default_model(_settle(X, self.lang))
        return self

    def transform(self, X: Texts) -> Floats:  # noqa: N803
        texts, width = as_texts(X), len(self.get_feature_names_out())
        table = np.full((len(texts), width), np.nan)
        reports = assess_many(texts, self.lang or self.model_.info.language, self.model_)
        for row, report in zip(table, reports, strict=True):
            if report.difficulty is not None:
                row[:] = [report.difficulty, *(level.value for level in report.levels.values())]
        return table

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(["difficulty", *(scale.name for scale in self.model_.scales)], object)


class LinguisticFeatures(TransformerMixin, TakesTexts):  # type: ignore[misc]
    """The features of `readlevel features`. `fit` only settles the language."""

    def __init__(self, *, lang: str | None = None) -> None:
        self.lang = lang

    def fit(self, X: Texts, y: ArrayLike | None = None) -> Self:  # noqa: N803
        self.lang_ = _settle(X, self.lang)
        require_pipeline(get_language(self.lang_))
        return self

    def transform(self, X: Texts) -> Floats:  # noqa: N803
        texts, width = as_texts(X), len(self.get_feature_names_out())
        table = np.full((len(texts), width), np.nan)
        for start in range(0, len(texts), _BATCH_TEXTS):
            documents = [parse(text) for text in texts[start : start + _BATCH_TEXTS]]
            analysis = analyse(documents, get_language(self.lang_))
            worded = np.flatnonzero(analysis.document_words)
            table[start + worded] = features_of_analysis(analysis).values[worded]
        return table

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(feature_names(get_language(self.lang_)), object)


def _settle(texts: Texts, lang: str | None) -> str:
    """The language that was named, or else that of most of the texts."""
    if lang:
        return get_language(lang).code
    documents = (parse(text) for text in as_texts(texts) if text.strip())
    examples = [Example(document, 0.0, "", "X") for document in documents]
    if not examples:
        raise DataError("X has no text to tell its language by. Name it with lang=.")
    return in_one_language(Dataset("X", Scale.of_scores("none", 0, 0), examples))[1].code
