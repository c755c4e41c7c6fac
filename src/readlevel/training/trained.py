"""What training on a user's data gives, whatever the method."""

from collections.abc import Sequence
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
    """`findings` are sentences on what was learnt, such as the features that matter."""

    model: Model
    card: str
    held_out: HeldOut
    warnings: list[str]
    findings: Sequence[str] = ()


def on_own_scale(dataset: Dataset) -> Dataset:
    """A user's model calls its scale `label`, even where it learnt from a public corpus."""
    return replace(dataset, scale=replace(dataset.scale, name=SCALE_NAME))


def describe_own_model(
    name: str, dataset: Dataset, language: Language, extra: Dataset | None = None
) -> ModelInfo:
    """`extra` holds rows of a public corpus that were added to the user's."""
    origins = origins_of(dataset)
    terms = "; ".join(corpus.terms for corpus in origins)
    terms = f"learnt from {dataset.name} ({terms})" if origins else "those of its data"
    added = origins_of(extra) if extra else []
    return ModelInfo(
        name=name,
        version="1",
        language=language.code,
        analysis_version=ANALYSIS_VERSION,
        terms="; ".join([terms, *(f"also from {each.name} ({each.terms})" for each in added)]),
        commercial_use=all(corpus.commercial_use for corpus in origins) if origins else None,
        corpora=[corpus.name for corpus in (*origins, *added)],
    )
