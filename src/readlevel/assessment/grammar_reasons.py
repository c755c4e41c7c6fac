"""Reasons that need a parse. Without spaCy and the language's pipeline, there are none."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from readlevel.assessment import constructions
from readlevel.assessment.reasons import as_read
from readlevel.assessment.report import Reason
from readlevel.core.arrays import Ints
from readlevel.core.errors import ModelError
from readlevel.text.analysis import Analysis
from readlevel.text.language import Language
from readlevel.text.parsing.grammar import get_grammar
from readlevel.text.parsing.parse import Parse
from readlevel.text.parsing.parser import LONGEST_PART, Extras, get_parser
from readlevel.text.parsing.pipelines import can_parse
from readlevel.text.parsing.plain import PlainSentence, plain_sentences
from readlevel.text.parsing.sentences import earlier_parse
from readlevel.text.spans import Sentence

SWITCH = "READLEVEL_GRAMMAR"
_OFF = ("0", "off", "no", "false")


def has_grammar(language: Language) -> bool:
    """Imports nothing."""
    return os.environ.get(SWITCH, "").strip().lower() not in _OFF and can_parse(language)


def grammar_reasons(
    analysis: Analysis, numbers: Ints, sentences: Sequence[Sentence]
) -> list[list[Reason]]:
    """The reasons of each of `sentences`, whose places in the analysis are `numbers`."""
    language = analysis.language
    if not (has_grammar(language) and _loads(language)):
        return [[] for _ in sentences]
    plain = list(plain_sentences(sentences, language))
    if (parse := earlier_parse(analysis)) is None:
        texts = [each.text * _is_sentence(each) for each in plain]
        parse = get_parser(language).parse(texts, Extras.NONE, are_sentences=True)
        numbers = np.arange(len(plain))
    numbered = zip(numbers.tolist(), plain, strict=True)
    writer = _Writer(parse, {number: each for number, each in numbered if _is_sentence(each)})
    grammar = get_grammar(language)
    for clause in constructions.find_nested_clauses(parse, grammar):
        writer.nested_clause(clause)
    for distant in constructions.find_distant_verbs(parse, grammar):
        writer.distant_verb(distant)
    for passive in constructions.find_passives(parse, grammar):
        writer.passive(passive)
    return [writer.reasons[number] for number in numbers.tolist()]


def _is_sentence(plain: PlainSentence) -> bool:
    """Anything longer lacks its full stops, so a parse of it would be slow and say nothing true."""
    return len(plain.written) <= LONGEST_PART


@cache
def _loads(language: Language) -> bool:
    """These reasons are a bonus, so a broken pipeline must not cost anyone a score."""
    try:
        get_parser(language)
    except ModelError:
        return False
    return True


class _Writer:
    """No message starts with a quote, since that marks a reason about one word."""

    def __init__(self, parse: Parse, sentences: dict[int, PlainSentence]) -> None:
        self._parse = parse
        self._sentences = sentences
        self.reasons: defaultdict[int, list[Reason]] = defaultdict(list)

    def passive(self, found: constructions.Passive) -> None:
        if self._is_wanted(found.first):
            first, last = found.first, found.last
            quote = self._quote(first, last)
            if last - first > 1:
                quote = f"{self._quote(first, first)} … {self._quote(last, last)}"
            self._add("passive", f"The verb “{quote}” is in the passive.", first, last)

    def nested_clause(self, found: constructions.NestedClause) -> None:
        if self._is_wanted(found.first):
            others = "another" if found.enclosing == 1 else f"{found.enclosing} others"
            quote = self._quote(found.first, found.last)
            message = f"The subordinate clause “{quote}” is nested inside {others}."
            self._add("nested_clauses", message, found.first, found.last)

    def distant_verb(self, found: constructions.DistantVerb) -> None:
        if not self._is_wanted(found.subject):
            return
        first, last = found.subject, found.verb
        # Tokens are not quite words, and the message must agree with the report's own counts.
        after, before = self._span(first, first)[1], self._span(last, last)[0]
        spans = self._sentences[self._owner(first)].sentence.word_spans
        words = sum(after <= start and end <= before for start, end in spans)
        if words >= constructions.FAR_WORDS:
            subject, verb = (self._quote(token, token) for token in (first, last))
            message = (
                f"There are {words} words between the subject “{subject}” and its verb “{verb}”."
            )
            self._add("distant_verb", message, first, last)

    def _add(self, kind: str, message: str, first: int, last: int) -> None:
        owner = self._owner(first)
        span = self._sentences[owner].sentence.block.source_span(*self._span(first, last))
        self.reasons[owner].append(Reason(kind, message, *span))

    def _quote(self, first: int, last: int) -> str:
        text = self._sentences[self._owner(first)].sentence.block.text
        return as_read(text[slice(*self._span(first, last))], between_words=" ")

    def _span(self, first: int, last: int) -> tuple[int, int]:
        start, end = int(self._parse.starts[first]), int(self._parse.ends[last])
        return self._sentences[self._owner(first)].block_span(start, end)

    def _is_wanted(self, token: int) -> bool:
        return self._owner(token) in self._sentences

    def _owner(self, token: int) -> int:
        return int(np.searchsorted(self._parse.bounds, token, side="right")) - 1
