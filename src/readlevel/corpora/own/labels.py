"""From a column of labels to a scale and a value on it for each row."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from readlevel.core.errors import DataError, UsageError
from readlevel.core.scale import Scale
from readlevel.corpora.own.order import in_known_order, is_cefr, usual_spelling, without_gaps
from readlevel.corpora.own.problems import listed, quoted, refuse
from readlevel.corpora.own.spelling import Label, is_missing, key_of, refuse_ambiguous_numbers

Task = Literal["levels", "scores"]

SCALE_NAME = "label"
MOST_LEVELS = 20


def read_labels(
    labels: Sequence[Label],
    *,
    levels: Sequence[str] | None = None,
    task: Task | None = None,
    keep_gaps: bool = False,
) -> tuple[Scale, list[float]]:
    """The scale that the labels imply, and each label's value on it.

    With `keep_gaps`, a level that lies between two others is on the scale though no row has it.
    """
    _check_options(levels, task)
    _check_spelling(labels, levels or ())
    if levels is None:
        if _are_scores(labels, task):
            return _with_range([float(key_of(label.text)) for label in labels])
        levels = _find_levels(labels, task)
        if keep_gaps:
            levels = without_gaps(levels, MOST_LEVELS)
    scale = Scale.of_levels(SCALE_NAME, [level.strip() for level in levels])
    values = _positions(labels, scale.labels, "Correct the label, or add it to --levels.")
    return _with_range(values) if task == "scores" else (scale, values)


def read_onto(
    scale: Scale, labels: Sequence[Label], levels: Sequence[str] | None = None
) -> list[float]:
    """Each label's value on a model's scale. `levels` may give the data's names for its levels."""
    _check_options(levels, None)
    _check_spelling(labels, levels or scale.labels)
    if levels is None and scale.is_numeric:
        return _scores(labels, scale)
    # Some of the scale's own levels, as given for training, say nothing new.
    if levels is None or set(map(key_of, levels)) < set(map(key_of, scale.labels)):
        fix = "Correct the label, or list your names for these levels, in order, with --levels."
        return _positions(labels, scale.labels, fix)
    if not scale.is_numeric and len(levels) != len(scale.labels):
        raise UsageError(
            f"--levels names {len(levels)} levels, but the scale {scale.name!r} has "
            f"{len(scale.labels)}: {listed(scale.labels)}. Give one name for each, in that order."
        )
    return _positions(labels, levels, "Correct the label, or --levels.")


def _check_options(levels: Sequence[str] | None, task: Task | None) -> None:
    if task not in (None, "levels", "scores"):
        raise UsageError(f"There is no task {task!r}. Use levels or scores.")
    if levels is None:
        return
    keys = [key_of(level) for level in levels]
    if isinstance(levels, str) or len(keys) < 2 or "" in keys or len(set(keys)) < len(keys):
        raise UsageError(
            f"--levels is {levels!r}. List two or more different levels, easiest first, "
            "as in --levels easy,medium,hard."
        )


def _check_spelling(labels: Sequence[Label], levels: Sequence[str]) -> None:
    named = {key_of(level) for level in levels}
    problems = [
        f"{where}: {quoted(text)} is not a label." if text.strip() else f"{where}: no label."
        for text, where in labels
        if is_missing(text) and key_of(text) not in named
    ]
    refuse(problems, "Fill in the label, or delete the row.")
    refuse_ambiguous_numbers(labels)


def _are_scores(labels: Sequence[Label], task: Task | None) -> bool:
    keys = {key_of(label.text) for label in labels}
    numbers = [key for key in keys if isinstance(key, float)]
    if task == "levels" or len(numbers) < len(keys):
        return False
    is_fine_grained = len(numbers) > MOST_LEVELS or any(number % 1 for number in numbers)
    return task == "scores" or is_fine_grained


def _find_levels(labels: Sequence[Label], task: Task | None) -> list[str]:
    spellings: dict[str | float, str] = {}
    for label in labels:
        spellings.setdefault(key_of(label.text), usual_spelling(label.text))
    names = list(spellings.values())
    _refuse_strays(labels)
    if len(names) > MOST_LEVELS and task != "levels":
        raise DataError(
            f"{labels[0].where}: there are {len(names)} different labels, such as "
            f"{listed([quoted(name) for name in names], 3)}. Check --label-column, write scores "
            "as bare numbers, or pass --task levels."
        )
    if ordered := names if len(names) == 1 else in_known_order(names):
        return ordered
    raise DataError(
        f"{labels[0].where}: the order of the labels {listed([quoted(name) for name in names])} "
        "is not known. List them, easiest first, with --levels, as in --levels easy,medium,hard."
    )


def _refuse_strays(labels: Sequence[Label]) -> None:
    """Where most labels are numbers or CEFR levels, point at the rows that break the order."""
    kinds = [_kind(label.text) for label in labels]
    kind, count = Counter(kinds).most_common(1)[0]
    if kind is None or count <= len(labels) / 2 or count == len(labels):
        return
    distinct = {key_of(label.text): label.text for label in labels}
    if len(distinct) <= MOST_LEVELS and in_known_order(list(distinct.values())):
        return
    problems = [
        f"{where}: {quoted(text)} is not {kind}, as most labels are."
        for (text, where), own_kind in zip(labels, kinds, strict=True)
        if own_kind != kind
    ]
    refuse(problems, "Correct the label, or list all levels, easiest first, with --levels.")


def _kind(text: str) -> str | None:
    if isinstance(key_of(text), float):
        return "a number"
    return "a CEFR level" if is_cefr(text) else None


def _scores(labels: Sequence[Label], scale: Scale) -> list[float]:
    keys = [key_of(label.text) for label in labels]
    problems = [
        f"{where}: {quoted(text)} is not a number."
        for (text, where), key in zip(labels, keys, strict=True)
        if isinstance(key, str)
    ]
    refuse(problems, f"The scale {scale.name!r} is numeric. Give scores, or use another model.")
    return [float(key) for key in keys]


def _positions(labels: Sequence[Label], levels: Sequence[str], fix: str) -> list[float]:
    positions = {key_of(level): float(place) for place, level in enumerate(levels, start=1)}
    problems = [
        f"{where}: {quoted(text)} is not one of the levels {listed(levels)}."
        for text, where in labels
        if key_of(text) not in positions
    ]
    refuse(problems, fix)
    return [positions[key_of(label.text)] for label in labels]


def _with_range(values: list[float]) -> tuple[Scale, list[float]]:
    return Scale.of_scores(SCALE_NAME, min(values), max(values)), values
