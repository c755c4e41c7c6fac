"""Checking pages against a limit."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from typing import NamedTuple

import numpy as np

from readlevel.assessment.assessor import Assessor, Item, ModelChoice
from readlevel.assessment.gate.limit import Limit, find_limit
from readlevel.assessment.report import Level, Report, SentenceReport
from readlevel.assessment.scoring import all_sentences
from readlevel.core.arrays import Bools
from readlevel.core.document import Document
from readlevel.core.errors import UsageError
from readlevel.models.contract import Prediction
from readlevel.text.characters import count_han
from readlevel.text.language import LANGUAGES, get_language

_MOST_RARE_WORDS = 8
# A heading or a cell of a few words is a label, which no rewording would bring below a limit.
_FEWEST_WORDS = 4
_HAN_PER_WORD = 2


class Place(NamedTuple):
    """Both count from 1, and columns count code points."""

    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Finding:
    """A sentence that is too hard or, if `sentence` is None, a page. `end` is exclusive.

    In a file that `is_extracted`, such as a PDF, `start` and `end` mean nothing to its writer.
    """

    start: Place
    end: Place
    level: Level
    limit: Limit
    sentence: SentenceReport | None = None
    page_reasons: Sequence[str] = ()
    is_extracted: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """`error` says why a page that has a score could not be held against the limit."""

    item: Item
    report: Report
    findings: Sequence[Finding] = ()
    error: str | None = None


class Gate:
    """One limit, for a model or else for the bundled model of each page's language."""

    def __init__(
        self,
        level: str,
        scale: str | None = None,
        lang: str | None = None,
        model: ModelChoice = None,
        known_words: Iterable[str] = (),
    ) -> None:
        """Raises a UsageError if the limit could suit no page."""
        self._level, self._scale = level, scale
        known = frozenset(known_words)
        self._assessor = Assessor(lang, model, sentences=self._above_limit, known_words=known)
        chosen = self._assessor.model_for(LANGUAGES[0]) if model else None
        self._in_full = Assessor(lang, chosen, sentences=all_sentences, known_words=known)
        languages = (
            [chosen.info.language] if chosen else [get_language(lang).code] if lang else LANGUAGES
        )
        self._limits = {language: self._limit_or_error(language) for language in languages}
        if all(isinstance(limit, str) for limit in self._limits.values()):
            raise UsageError("\n".join(map(str, self._limits.values())))

    @property
    def can_fail(self) -> bool:
        """False if the limit is the top of its scale."""
        return any(
            isinstance(limit, Limit) and limit.value != limit.hardest
            for limit in self._limits.values()
        )

    def check(self, items: Iterable[Item]) -> Iterator[Outcome]:
        ours, theirs = tee(items)
        for report, item in zip(self._assessor.reports(theirs), ours, strict=True):
            limit = self._limits.get(report.language or "")
            if isinstance(limit, Limit) and isinstance(item.content, Document):
                yield Outcome(item, report, list(_findings(report, item.content, limit)))
            else:
                yield Outcome(item, report, error=limit if isinstance(limit, str) else None)

    def in_full(self, items: Iterable[Item]) -> Iterator[Report]:
        """Reports with all their sentences, scored as `check` scores them."""
        return self._in_full.reports(items)

    def _limit_or_error(self, language: str) -> Limit | str:
        model = self._assessor.model_for(language)
        try:
            limit = find_limit(self._level, self._scale, model.scales)
        except UsageError as error:
            return f"{get_language(language).name}, {model.info.name}: {error}"
        return replace(limit, falls=not model.higher_is_harder(limit.scale))

    def _above_limit(self, prediction: Prediction) -> Bools:
        for limit in self._limits.values():
            if isinstance(limit, Limit) and (found := prediction.levels.get(limit.scale.name)):
                above: Bools = limit.is_exceeded(found.values, (found.lows, found.highs))
                return above
        return np.zeros(len(prediction.difficulty), bool)


def _findings(report: Report, document: Document, limit: Limit) -> Iterator[Finding]:
    level = report.levels[limit.scale.name]
    if limit.is_exceeded(level.value, level.interval):
        start = document.blocks[0].anchors[0].source_start
        line = 1 + _line_ends(document.source[:start])
        place = Place(line, 1)
        reasons = list(_page_reasons(report))
        yield Finding(place, place, level, limit, None, reasons, document.is_extracted)
    for sentence in report.sentences:
        if len(sentence.text.split()) + count_han(sentence.text) // _HAN_PER_WORD < _FEWEST_WORDS:
            continue
        last_line = sentence.line + _line_ends(document.source[sentence.start : sentence.end])
        yield Finding(
            Place(sentence.line, _column(document.source, sentence.start)),
            Place(last_line, _column(document.source, sentence.end)),
            sentence.levels[limit.scale.name],
            limit,
            sentence,
            is_extracted=document.is_extracted,
        )


def _page_reasons(report: Report) -> Iterator[str]:
    counts = report.counts
    unit = "words" if report.formulas else "characters"
    yield f"Its sentences average {counts[unit] / counts['sentences']:.0f} {unit}."
    if counts.get("polysyllables"):
        share = counts["polysyllables"] / counts["words"]
        yield f"{share:.0%} of its words have three syllables or more."
    reasons = (reason for sentence in report.sentences for reason in sentence.reasons)
    if rare := Counter(reason.word for reason in reasons if reason.kind == "rare_word"):
        words = ", ".join(f"“{word}”" for word, _ in rare.most_common(_MOST_RARE_WORDS))
        yield f"Rare words in its hardest sentences: {words}."


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _column(source: str, offset: int) -> int:
    line_feed = source.rfind("\n", 0, offset)
    return offset - max(line_feed, source.rfind("\r", line_feed + 1, offset))
