"""What training on a user's data gives, whatever the method."""

from dataclasses import dataclass, replace

from readlevel.core.dataset import Dataset
from readlevel.corpora.catalogue import origins_of
from readlevel.corpora.own.labels import SCALE_NAME
from readlevel.models.contract import Model, ModelInfo
from readlevel.text.analysis import ANALYSIS_VERSION
from readlevel.text.language import Language
from readlevel.training.held_out import HeldOut


@dataclass(frozen=True, slots=True)
class Trained:
    model: Model
    card: str
    held_out: HeldOut
    warnings: list[str]


def on_own_scale(dataset: Dataset) -> Dataset:
    """A user's model calls its scale `label`, even where it learnt from a public corpus."""
    return replace(dataset, scale=replace(dataset.scale, name=SCALE_NAME))


def describe_own_model(name: str, dataset: Dataset, language: Language) -> ModelInfo:
    origins = origins_of(dataset)
    terms = "; ".join(corpus.terms for corpus in origins)
    return ModelInfo(
        name=name,
        version="1",
        language=language.code,
        analysis_version=ANALYSIS_VERSION,
        terms=f"learnt from {dataset.name} ({terms})" if origins else "those of its data",
        commercial_use=all(corpus.commercial_use for corpus in origins) if origins else None,
        corpora=[corpus.name for corpus in origins],
    )
