"""Checking labelled texts before any work is spent on them."""

from collections import Counter
from dataclasses import replace

from readlevel.core.dataset import Dataset
from readlevel.core.errors import DataError
from readlevel.corpora.languages import in_one_language
from readlevel.text.language import Language

LEAST_TEXTS = 10
# A fold to score, a fold to calibrate on and a fold to learn from.
LEAST_GROUPS = 3

_FEW_TEXTS = 100
_FEW_OF_A_LEVEL = 5


def check_training_data(dataset: Dataset, lang: str | None) -> tuple[Dataset, Language]:
    """The rows to learn from, with warnings added. Raises a DataError if they cannot teach."""
    dataset, language = in_one_language(dataset, lang)
    if len(dataset) < LEAST_TEXTS:
        raise DataError(
            f"{dataset.name}: {len(dataset)} texts are too few to learn from. "
            f"Give at least {LEAST_TEXTS}; a useful model takes {_FEW_TEXTS} or more."
        )
    if len(set(dataset.values)) < 2:
        raise DataError(
            f"{dataset.name}: every text has the same label. Add texts of other levels."
        )
    if (groups := count_groups(dataset)) < LEAST_GROUPS:
        raise DataError(
            f"{dataset.name}: too few groups ({groups}) to check a model on texts it has not seen. "
            "Identical texts count as one group. Add texts, or choose a finer --group-column."
        )
    warnings = list(dataset.warnings)
    if len(dataset) < _FEW_TEXTS:
        warnings.append(
            f"With only {len(dataset)} texts, the model and its held-out figures are rough."
        )
    counts = Counter(dataset.values)
    scarce = [
        f"{label} ({counts[place]})"
        for place, label in enumerate(dataset.scale.labels, start=1)
        if counts[place] < _FEW_OF_A_LEVEL
    ]
    if scarce:
        warnings.append(f"Some levels have too few texts to be learnt well: {', '.join(scarce)}.")
    return replace(dataset, warnings=warnings), language


def count_groups(dataset: Dataset) -> int:
    return len({example.group for example in dataset.examples})
