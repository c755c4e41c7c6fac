"""How close a model's levels, or anyone's predictions, are to the labels of some texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.core.dataset import Dataset
from readlevel.core.document import Document
from readlevel.core.errors import DataError
from readlevel.core.scale import Scale
from readlevel.corpora.languages import in_one_language
from readlevel.metrics import level_metrics, pearson, score_metrics, spearman
from readlevel.metrics.baselines import trivial_answer
from readlevel.models.contract import Model, Prediction
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language

_BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`scale` is None where the labels are on none of the model's scales: only their order counts.

    `baseline` always answers the commonest level, or the mean score, of these very rows.
    """

    scale: Scale | None
    gold: Floats
    predicted: Floats
    metrics: dict[str, float]
    baseline: dict[str, float]
    warnings: Sequence[str] = ()


def evaluate_predictions(scale: Scale, gold: Floats, predicted: Floats) -> Evaluation:
    if not scale.is_numeric:
        gold, predicted = np.floor(gold + 0.5), np.floor(predicted + 0.5)
    measure = score_metrics if scale.is_numeric else level_metrics
    trivial = np.full(len(gold), trivial_answer(gold, scale))
    return Evaluation(scale, gold, predicted, measure(gold, predicted), measure(gold, trivial))


def evaluate_model(model: Model, dataset: Dataset, lang: str | None = None) -> Evaluation:
    dataset, language = in_one_language(dataset, lang)
    if language.code != model.info.language:
        raise DataError(
            f"{dataset.name} is in {language.name}, and the model {model.info.name} reads "
            f"{get_language(model.info.language).name}. Choose a model for {language.name}."
        )
    gold = np.array(dataset.values)
    predictions = [model.predict(analyse(batch, language)) for batch in _batches(dataset.documents)]
    if dataset.scale not in model.scales:
        difficulty = np.concatenate([prediction.difficulty for prediction in predictions])
        return Evaluation(
            None, gold, difficulty, _correlations(gold, difficulty), {}, dataset.warnings
        )
    values, lows, highs = _places(predictions, dataset.scale)
    result = evaluate_predictions(dataset.scale, gold, values)
    # Rounding to levels would hide how well the model orders the texts.
    metrics = result.metrics | _correlations(gold, values)
    metrics["interval_coverage"] = float(np.mean((lows <= gold) & (gold <= highs)))
    return Evaluation(
        dataset.scale, result.gold, result.predicted, metrics, result.baseline, dataset.warnings
    )


def _correlations(gold: Floats, predicted: Floats) -> dict[str, float]:
    return {"pearson": pearson(gold, predicted), "spearman": spearman(gold, predicted)}


def _places(predictions: list[Prediction], scale: Scale) -> Floats:
    """(3, rows): the values, and the ends of their intervals."""
    estimates = (prediction.levels[scale.name] for prediction in predictions)
    return np.hstack([[each.values, each.lows, each.highs] for each in estimates])


def _batches(documents: list[Document]) -> Iterator[list[Document]]:
    start = characters = 0
    for end, document in enumerate(documents, start=1):
        characters += len(document.source)
        if characters >= _BATCH_CHARACTERS or end == len(documents):
            yield documents[start:end]
            start, characters = end, 0
