"""Labels whose order goes without saying."""

import re
from collections.abc import Sequence

from readlevel.core.scale import CEFR
from readlevel.corpora.own.spelling import key_of, plain

_CEFR = re.compile(r"(pre-?)?([abc][12])(\+|\.[1-9])?")
# Words, then a number or a band such as 2-3 or K-1, then words.
_NUMBERED = re.compile(
    r"(?P<before>\D*?)(?P<low>\d+(?:\.\d+)?|(?<![a-z])k(?![a-z]))(?:st|nd|rd|th)?"
    r"(?:\s*(?:-|_|to)\s*(?P<high>\d+)(?:st|nd|rd|th)?)?\+?(?P<after>\D*)"
)


def in_known_order(labels: Sequence[str]) -> list[str] | None:
    """The distinct `labels`, easiest first, or None if their spelling does not tell."""
    ranks = _cefr_ranks(labels) or _numbered_ranks(labels)
    if ranks is None or len(set(ranks)) < len(labels):
        return None
    return [label for _, label in sorted(zip(ranks, labels, strict=True))]


def is_cefr(label: str) -> bool:
    return _cefr_ranks([label]) is not None


def usual_spelling(label: str) -> str:
    """How a level is shown: "b1" as "B1" and "3.0" as "3"."""
    key = key_of(label)
    if isinstance(key, float):
        return f"{key:.15g}"
    return key.upper() if key.upper() in CEFR.labels else " ".join(label.split())


def without_gaps(levels: Sequence[str], most: int) -> list[str]:
    """Ordered `levels` with the skipped ones put in, if they are CEFR levels or close numbers."""
    if set(levels) <= set(CEFR.labels):
        return list(CEFR.labels[CEFR.labels.index(levels[0]) : CEFR.labels.index(levels[-1]) + 1])
    if all(re.fullmatch(r"-?\d+", level) for level in levels):
        low, high = int(levels[0]), int(levels[-1])
        if high - low < most:
            return [str(number) for number in range(low, high + 1)]
    return list(levels)


def _cefr_ranks(labels: Sequence[str]) -> list[tuple[float, float]] | None:
    ranks: list[tuple[float, float]] = []
    for label in labels:
        match = _CEFR.fullmatch(str(key_of(label)))
        if not match:
            return None
        before, level, step = match.groups()
        within = -1 if before else 1 if step == "+" else float(step or 0)
        ranks.append((CEFR.labels.index(level.upper()), within))
    return ranks


def _numbered_ranks(labels: Sequence[str]) -> list[tuple[float, float]] | None:
    """Ranks of labels that differ only in a number (grade1, grade2), or start with one (1-easy)."""
    ranks: list[tuple[float, float]] = []
    wordings = set()
    for label in labels:
        if isinstance(number := key_of(label), float):
            ranks.append((number, number))
            wordings.add("")
        elif match := _NUMBERED.fullmatch(plain(label)):
            low = 0.0 if match["low"] == "k" else float(match["low"])
            ranks.append((low, float(match["high"] or low)))
            wordings.add(_wording(match["before"], match["after"]))
        else:
            return None
    return ranks if len(wordings) == 1 else None


def _wording(before: str, after: str) -> str:
    """What must be the same around every label's number for the numbers to give the order."""
    words = re.sub(r"[\W_]", "", before + after)
    if not words:
        # Bare marks change a number, as in (2) or 2- for minus two, so these match only their like.
        return before + after
    return words.removesuffix("s") if before else "any name after the number"
