"""The card in a model's folder: its data, their terms, held-out figures and limits."""

import math
from collections.abc import Iterable, Sequence

from readlevel.core.dataset import Dataset, Unit
from readlevel.corpora.catalogue import origins_of
from readlevel.models.contract import Model
from readlevel.text.language import get_language
from readlevel.training.held_out import HeldOut

_LIMITS = (
    "The figures and the intervals hold for text like the training data. On text from elsewhere, "
    "the order of texts carries over better than their levels, and intervals cover less.",
    "It sees words and sentences, not ideas, coherence or what a reader knows already.",
    "It rates texts. It must not be used to grade a writer or to decide about a pupil.",
)


def write_card(
    model: Model,
    summary: str,
    protocol: str,
    results: Sequence[HeldOut],
    limits: Iterable[str],
    findings: Sequence[str] = (),
    extra: Sequence[Dataset] = (),
) -> str:
    """`extra` is data that taught the model and has no figures."""
    info = model.info
    datasets = [*(each.dataset for each in results), *extra]
    sections = [
        f"# {_plain(info.name)}",
        f"{summary} Language: {get_language(info.language).name}. Version {info.version}.",
        f"**Terms:** {info.terms}.",
        "## Scales",
        markdown_table(["Scale", "Levels"], ([s.name, s.extent] for s in model.scales)),
        "## Data",
        markdown_table(["Data", "Rows", "Credit", "Terms"], map(_data_row, datasets)),
        "## Held-out figures",
        f"{protocol} In brackets is the trivial baseline: the commonest level, or the mean score, "
        "of the training rows. Its correlation is 0.",
        markdown_table(*figures_table(results)),
        *["## What it learnt", "\n".join(f"- {_plain(line)}" for line in findings)]
        * bool(findings),
        "## Limits",
        "\n".join(f"- {limit}" for limit in (*limits, *_LIMITS)),
    ]
    return "\n\n".join(sections) + "\n"


def limit_of(unit: Unit) -> str:
    """For a model that learnt from rows of one unit."""
    other = "single sentences" if unit == "text" else "whole texts"
    return f"It learnt from {unit}s, so its levels for {other} are extrapolated."


def figures_table(results: Sequence[HeldOut]) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, with only the columns that some row fills."""
    titles = {
        "spearman": "Spearman",
        "pearson": "Pearson",
        "accuracy": "Accuracy",
        "mae": "MAE",
        "rmse": "RMSE",
        "mapped_rmse": "Mapped RMSE",
        "coverage": "In 80% interval",
    }
    figures = [result.figures() for result in results]
    names = [name for name in titles if any(name in each for each in figures)]
    rows = [
        [result.dataset.name, *(_cell(each, name) for name in names)]
        for result, each in zip(results, figures, strict=True)
    ]
    return ["Data", *(titles[name] for name in names)], rows


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_plain(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(figures: dict[str, float], name: str) -> str:
    if math.isnan(figures.get(name, math.nan)):
        return "–"
    if name == "coverage":
        return f"{figures[name]:.0%}"
    baseline = figures.get(f"baseline_{name}")
    return f"{figures[name]:.3f}" + ("" if baseline is None else f" ({baseline:.3f})")


def _data_row(dataset: Dataset) -> list[str]:
    origins = origins_of(dataset)
    credit = "; ".join(dict.fromkeys(corpus.credit for corpus in origins)) or "the user's own"
    terms = "; ".join(corpus.terms for corpus in origins) or "not recorded"
    return [dataset.name, f"{len(dataset):,}", credit, terms]


def _plain(text: str) -> str:
    """A user's label or file name, which must not become markup."""
    return "".join("\\" * (c in "\\|<>[]`*") + c for c in " ".join(text.split()))
