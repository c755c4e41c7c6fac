"""Phrases that several outputs share."""

from collections.abc import Iterable

from readlevel.assessment.report import Level, Reason, Report
from readlevel.core.scale import Scale

_SCALE_TITLES = {"cefr": "CEFR", "us_grade": "US grade", "hsk": "HSK", "label": "Level"}
_PLURAL_REASONS = {
    "rare_word": "Rare words",
    "uncommon_word": "Less common words",
    "rare_character": "Rare characters",
    "long_word": "Long words",
    "long_compound": "Long compounds",
}
_MOST_WORDS = 12


def scale_title(name: str) -> str:
    return _SCALE_TITLES.get(name) or name.replace("_", " ").capitalize()


def level_name(label: str, scale: Scale) -> str:
    """Such as "CEFR B2". A user's own scale has no name worth saying."""
    return label if scale.name == "label" else f"{scale_title(scale.name)} {label}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[str], most: int) -> str:
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more


def name_of(report: Report) -> str:
    return f"{report.source} ({report.id})" if report.id else report.source or "text"


def rank_of(report: Report) -> tuple[bool, str, float]:
    """Easiest first. Two models' difficulties do not compare, so each one's texts stay together."""
    return not report.model, report.model.name if report.model else "", report.difficulty or 0


def interval_of(level: Level, scale: Scale) -> str:
    low, high = (scale.label_of(end) for end in level.interval)
    return low if low == high else f"{low} to {high}"


def summarise(reasons: Iterable[Reason]) -> list[str]:
    """A line for each kind of reason, with its words together and each word once."""
    by_kind: dict[str, dict[str, Reason]] = {}
    for reason in reasons:
        by_kind.setdefault(reason.kind, {}).setdefault(reason.message.casefold(), reason)
    lines = []
    for kind, distinct in by_kind.items():
        if len(distinct) > 1 and kind in _PLURAL_REASONS:
            or_names = any(reason.message.endswith("a name.") for reason in distinct.values())
            words = listed((f"“{reason.word}”" for reason in distinct.values()), _MOST_WORDS)
            lines.append(f"{_PLURAL_REASONS[kind]}{' or names' * or_names}: {words}.")
        else:
            lines += (reason.message for reason in distinct.values())
    return lines
