"""The counts behind the formulas."""

from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Bools, Floats
from readlevel.text.analysis import Analysis


@dataclass(frozen=True, slots=True)
class Counts:
    """Each field has one item a document."""

    sentences: Floats
    words: Floats
    syllables: Floats
    characters: Floats
    monosyllables: Floats
    polysyllables: Floats  # words of three syllables or more
    long_words: Floats  # words of seven letters or more


def count(analysis: Analysis) -> Counts:
    def total(of_words: Floats | Bools) -> Floats:
        return analysis.sum_by_document(analysis.sum_by_sentence(of_words))

    return Counts(
        sentences=analysis.document_sentences.astype(np.float64),
        words=analysis.document_words.astype(np.float64),
        syllables=total(analysis.syllables),
        characters=total(analysis.letters),
        monosyllables=total(analysis.syllables == 1),
        polysyllables=total(analysis.syllables >= 3),
        long_words=total(analysis.letters >= 7),
    )
