"""Why a sentence is hard: facts about its length and its words that a writer can act on."""

from collections.abc import Iterator

import numpy as np

from readlevel.assessment.report import Reason
from readlevel.core.arrays import Bools, Floats, owners
from readlevel.measures.surface import rarest_characters
from readlevel.text.analysis import Analysis
from readlevel.text.characters import INVISIBLE_PATTERN
from readlevel.text.lexicon import UNLISTED_ZIPF
from readlevel.text.spans import Sentence
from readlevel.text.tokens import CAPITALISED, get_tokeniser

# A sentence this hard that crosses no limit is explained by what comes nearest to one.
_WORTH_EXPLAINING = 35.0
_NEARLY_RARE_ZIPF = 1.0
_NEARLY_LONG_SHARE = 0.6
_MOST_NEARLY_RARE = 3
_LONGEST_QUOTE = 60


class ReasonFinder:
    """Tests all the words of an analysis at once, and writes messages only on request."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._limits = limits = analysis.language.reason_limits
        self._lexicon = get_tokeniser(analysis.language).lexicon
        self._is_han = analysis.language.script == "han"
        ordinary = ~(analysis.known | analysis.neutral | _names(analysis))
        self._zipf = np.where(ordinary, analysis.zipf, np.inf)
        self._rare = self._zipf < limits.rare_below_zipf
        self._long = ordinary & (
            (analysis.syllables >= (limits.long_word_syllables or np.inf))
            | (analysis.letters >= (limits.long_compound_letters or np.inf))
        )
        self._rare_character = np.zeros(len(ordinary), bool)
        if limits.rare_character_below_zipf:
            self._rare_character = rarest_characters(analysis) < limits.rare_character_below_zipf
        self._notable = self._rare | self._long | self._rare_character
        self._pauses = analysis.sum_by_sentence(analysis.before_pause)
        self._lengths: Floats = analysis.sum_by_sentence(
            analysis.letters if self._is_han else np.ones(len(ordinary))
        )

    def reasons(self, number: int, sentence: Sentence, difficulty: float) -> list[Reason]:
        """`number` is the sentence's place in the analysis."""
        first, after = self._analysis.sentence_bounds[number : number + 2].tolist()
        found = list(self._of_sentence(number, sentence))
        for index in self._notable[first:after].nonzero()[0].tolist():
            span = sentence.word_source_span(index)
            word = _as_read(sentence.word(index))
            found += [Reason(*said, *span) for said in self._of_word(first + index, word)]
        if not found and difficulty >= _WORTH_EXPLAINING:
            found += self._nearest_to_limits(number, sentence, self._zipf[first:after])
        return found

    def _of_sentence(self, number: int, sentence: Sentence) -> Iterator[Reason]:
        if self._lengths[number] > self._limits.long_sentence:
            message = f"{self._length(number)}, more than {self._limits.long_sentence}. Split it."
            yield Reason("long_sentence", message, sentence.start, sentence.end)
        if (pauses := int(self._pauses[number])) >= self._limits.many_pauses:
            message = f"Commas or similar marks divide the sentence into {pauses + 1} parts."
            yield Reason("many_parts", message, sentence.start, sentence.end)

    def _of_word(self, place: int, word: str) -> Iterator[tuple[str, str]]:
        analysis = self._analysis
        token = analysis.vocabulary[analysis.word_ids[place]]
        if self._rare[place]:
            may_be_name = self._is_han or token.flags & CAPITALISED
            is_unlisted = token.zipf <= UNLISTED_ZIPF
            or_name = " or a name" if may_be_name and is_unlisted else ""
            yield "rare_word", f"“{word}” is a rare word{or_name}."
        if self._rare_character[place]:
            rarest = min(token.key, key=self._lexicon.character_zipf)
            # The key is in simplified script, and the message quotes the writer's.
            written = word[token.key.index(rarest)] if len(word) == len(token.key) else rarest
            yield "rare_character", f"“{written}” is a rare character."
        if not self._long[place]:
            return
        if not self._limits.long_compound_letters:
            yield "long_word", f"“{word}” has {token.syllables} syllables."
        elif "-" in token.key or self._lexicon.compound_parts(token.key):
            yield "long_compound", f"“{word}” is a compound of {token.letters} letters."
        else:
            yield "long_word", f"“{word}” has {token.letters} letters."

    def _nearest_to_limits(self, number: int, sentence: Sentence, zipf: Floats) -> Iterator[Reason]:
        if self._lengths[number] > _NEARLY_LONG_SHARE * self._limits.long_sentence:
            message = f"{self._length(number)}."
            yield Reason("sentence_length", message, sentence.start, sentence.end)
        for index in sorted(np.argsort(zipf, kind="stable")[:_MOST_NEARLY_RARE].tolist()):
            if zipf[index] < self._limits.rare_below_zipf + _NEARLY_RARE_ZIPF:
                message = f"“{_as_read(sentence.word(index))}” is a less common word."
                yield Reason("uncommon_word", message, *sentence.word_source_span(index))

    def _length(self, number: int) -> str:
        unit = "characters" if self._is_han else "words"
        return f"The sentence has {self._lengths[number]:.0f} {unit}"


def _names(analysis: Analysis) -> Bools:
    """A word that is a name in the middle of a sentence is one wherever its document has it."""
    documents = owners(analysis.sentence_bounds[analysis.document_bounds])
    uses = documents * len(analysis.vocabulary) + analysis.word_ids
    return np.isin(uses, uses[analysis.names])


def _as_read(written: str) -> str:
    word = written if written.isalpha() else "".join(INVISIBLE_PATTERN.sub("", written).split())
    return word if len(word) <= _LONGEST_QUOTE else word[:_LONGEST_QUOTE] + "…"
