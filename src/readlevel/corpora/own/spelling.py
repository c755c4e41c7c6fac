"""The many ways to type one label: " b1", "B1"; "3", "3.0", "3,0"."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from readlevel.corpora.own.problems import refuse

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\u00ad\u200b\ufeff", ""))
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# What spreadsheets, pandas and R write where a value is missing.
_MISSING = re.compile(r"|[+-]?(?:nan|inf|infinity)|<?n/?a>?|null|#[a-z/0]+[!?]?|-|\?")


class Label(NamedTuple):
    """A label as the user wrote it, and where."""

    text: str
    where: str


def plain(text: str) -> str:
    """Without the differences of case, width, dashes, outer spaces and spaces inside 1 200."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).casefold().strip()
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(plain(text)))


def key_of(text: str) -> str | float:
    """What all spellings of a label share: its number, if it is one."""
    text = plain(text)
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
        return number + 0.0  # Adding zero turns -0 into 0.
    return re.sub(r"[\s_]+", "", text)


def refuse_ambiguous_numbers(labels: Sequence[Label]) -> None:
    """Stop at a 1,200 or a 1.200 unless the other labels show which it is."""
    numbers = [(plain(text), where) for text, where in labels if _NUMBER.fullmatch(plain(text))]
    clear = [text for text, _ in numbers if not _MAYBE_THOUSANDS.fullmatch(text)]
    decimal_marks = {mark for mark in ".," if any(mark in text for text in clear)}
    # A point is the usual decimal mark, but not beside whole hundreds, as in 950 and 1.200.
    if not decimal_marks and not any(abs(float(text)) >= 100 for text in clear):
        decimal_marks = {"."}
    problems = [
        f"{where}: {text!r} may mean {text[:-4]}{text[-3:]} or a number with three decimals."
        for text, where in numbers
        if _MAYBE_THOUSANDS.fullmatch(text) and text[-4] not in decimal_marks
    ]
    refuse(problems, "Write every number without a thousands separator, and with a decimal point.")
