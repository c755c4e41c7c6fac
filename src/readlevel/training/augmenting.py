"""Sentences of lexica that join a user's rows, on the user's scale."""

from dataclasses import replace

from readlevel.core.dataset import Dataset
from readlevel.core.errors import UsageError
from readlevel.corpora import augmentation
from readlevel.corpora.catalogue import shares_texts
from readlevel.text.language import Language
from readlevel.training.labelled import Labelled


def extra_rows(dataset: Dataset, language: Language, seed: int) -> Dataset:
    """As many as `dataset` has. Where its labels fall with difficulty, so do theirs."""
    if language.code != augmentation.LANGUAGE:
        raise UsageError(
            f"--augment adds German sentences, and {dataset.name} is in {language.name}. "
            "Leave it out."
        )
    if shares_texts(dataset, [augmentation.CORPUS]):
        raise UsageError(f"--augment would add sentences of {dataset.name} itself. Leave it out.")
    extra = augmentation.lexica_sentences(len(dataset), dataset.scale, seed=seed)
    if Labelled.of(dataset, language).direction > 0:
        return extra
    ends = dataset.scale.low + dataset.scale.high
    return replace(extra, examples=[replace(e, value=ends - e.value) for e in extra.examples])
