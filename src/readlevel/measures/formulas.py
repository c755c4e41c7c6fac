"""The classic readability formulas, each for the languages that it was made for."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.measures.counts import Counts


@dataclass(frozen=True, slots=True)
class Formula:
    title: str
    languages: tuple[str, ...]
    compute: Callable[[Counts], Floats]
    higher_is_easier: bool = False


def _sentence_length(c: Counts) -> Floats:
    return c.words / c.sentences


def _word_syllables(c: Counts) -> Floats:
    return c.syllables / c.words


def _word_letters(c: Counts) -> Floats:
    return c.characters / c.words


def _percent(words: Floats, c: Counts) -> Floats:
    return 100 * words / c.words


def _wiener(
    number: int, poly: float, length: float, long: float, mono: float, base: float
) -> Formula:
    """Bamberger & Vanecek (1984)."""
    return Formula(
        f"Wiener Sachtextformel {number}",
        ("de",),
        lambda c: (
            poly * _percent(c.polysyllables, c)
            + length * _sentence_length(c)
            + long * _percent(c.long_words, c)
            + mono * _percent(c.monosyllables, c)
            + base
        ),
    )


FORMULAS = {
    "flesch_reading_ease": Formula(
        "Flesch ease",
        ("en",),
        lambda c: 206.835 - 1.015 * _sentence_length(c) - 84.6 * _word_syllables(c),
        higher_is_easier=True,
    ),
    "flesch_kincaid_grade": Formula(
        "Flesch-Kincaid",
        ("en",),
        lambda c: 0.39 * _sentence_length(c) + 11.8 * _word_syllables(c) - 15.59,
    ),
    "gunning_fog": Formula(
        "Gunning fog",
        ("en",),
        lambda c: 0.4 * (_sentence_length(c) + _percent(c.polysyllables, c)),
    ),
    "smog_index": Formula(
        "SMOG",
        ("en",),
        lambda c: 1.043 * np.sqrt(30 * c.polysyllables / c.sentences) + 3.1291,
    ),
    "automated_readability_index": Formula(
        "ARI",
        ("en",),
        lambda c: 4.71 * _word_letters(c) + 0.5 * _sentence_length(c) - 21.43,
    ),
    "coleman_liau_index": Formula(
        "Coleman-Liau",
        ("en",),
        lambda c: 5.88 * _word_letters(c) - 29.6 / _sentence_length(c) - 15.8,
    ),
    "amstad": Formula(
        "Amstad ease",
        ("de",),
        lambda c: 180 - _sentence_length(c) - 58.5 * _word_syllables(c),
        higher_is_easier=True,
    ),
    "wiener_sachtextformel_1": _wiener(1, 0.1935, 0.1672, 0.1297, -0.0327, -0.875),
    "wiener_sachtextformel_2": _wiener(2, 0.2007, 0.1682, 0.1373, 0, -2.779),
    "wiener_sachtextformel_3": _wiener(3, 0.2963, 0.1905, 0, 0, -1.1144),
    "wiener_sachtextformel_4": _wiener(4, 0.2744, 0.2656, 0, 0, -1.693),
    "lix": Formula("LIX", ("en", "de"), lambda c: _sentence_length(c) + _percent(c.long_words, c)),
    "rix": Formula("RIX", ("en",), lambda c: c.long_words / c.sentences),
}


def compute_formulas(counts: Counts, language: str) -> dict[str, Floats]:
    """The language's formulas for documents that each have a word."""
    return {
        name: formula.compute(counts)
        for name, formula in FORMULAS.items()
        if language in formula.languages
    }
