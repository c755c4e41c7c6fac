"""Where each sentence and word stands. Scores need none of this, so it is found on request."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from readlevel.core.document import Block, Document
from readlevel.text.characters import INVISIBLE
from readlevel.text.language import Language
from readlevel.text.sentences import sentence_starts
from readlevel.text.tokens import END_OF_BLOCK, MARKS, STOP, WORD, get_tokeniser

_STOPS = ".!?。！？．｡︒…⋯‽‼⁉"
_EMOJI = rf"(?:\s*[\u2600-\u27bf\U0001f000-\U0001faff][{INVISIBLE}]*)*"
_SPACED_TAIL = re.compile(rf"\S*(?=\s)(?:\s+[”’)\]](?=\s))?{_EMOJI}")
_UNSPACED_TAIL = re.compile(rf"[”’」』）)》】\]]*{_EMOJI}")
_BLANK = re.compile(rf"[\s{INVISIBLE}]")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the prose, without markup; `start`, `end` and `line` are in the source."""

    text: str
    start: int
    end: int
    line: int
    block: Block
    word_spans: list[tuple[int, int]]

    def word(self, index: int) -> str:
        """A word as it was written."""
        start, end = self.word_spans[index]
        return self.block.text[start:end]

    def word_source_span(self, index: int) -> tuple[int, int]:
        return self.block.source_span(*self.word_spans[index])


def locate_sentences(document: Document, language: Language) -> list[Sentence]:
    """The sentences that `analyse` counts, in the same order."""
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(document.source))]
    sentences = []
    for block in document.blocks:
        for start, end, words in _split(block, language):
            source_start, source_end = block.source_span(start, end)
            line = bisect_right(line_starts, source_start)
            text = block.text[start:end]
            sentences.append(Sentence(text, source_start, source_end, line, block, words))
    return sentences


def _split(block: Block, language: Language) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    tokeniser = get_tokeniser(language)
    tokens = [*tokeniser.tokens(block), END_OF_BLOCK]
    spans = tokeniser.spans(block)
    stops = (index for index, token in enumerate(tokens) if token.flags & STOP)
    start = 0
    for first, after in pairwise([0, *sentence_starts(tokens, stops, language), len(spans)]):
        end = len(block.text)
        if after < len(spans):
            last = next(i for i in range(after - 1, -1, -1) if not tokens[i].flags & MARKS)
            end = _end_in_gap(block.text, start, spans[last][1], spans[after][0])
        words = [spans[i] for i in range(first, after) if tokens[i].flags & WORD]
        if words:
            yield *_trimmed(block.text, start, end), words
        start = end


def _end_in_gap(text: str, sentence_start: int, gap_start: int, gap_end: int) -> int:
    """Gives closing marks to the sentence before, and opening marks to the one after."""
    stop = max(text.rfind(mark, gap_start, gap_end) for mark in _STOPS)
    end = max(stop + 1, gap_start)
    if spaced := _SPACED_TAIL.match(text, end, gap_end):
        return spaced.end()
    if text.startswith('"', end) and text.count('"', sentence_start, end) % 2:
        end += 1
    unspaced = _UNSPACED_TAIL.match(text, end, gap_end)
    return unspaced.end() if unspaced else end


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while _BLANK.match(text, start):
        start += 1
    while _BLANK.match(text, end - 1) and text[end - 1] != "\ufe0f":
        end -= 1
    return start, end
