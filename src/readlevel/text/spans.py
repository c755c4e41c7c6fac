"""Where each sentence and word stands. Scores need none of this, so it is found on request."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from readlevel.core.document import Block, Document
from readlevel.text.characters import INVISIBLE
from readlevel.text.language import Language
from readlevel.text.sentences import sentence_starts
from readlevel.text.tokens import END_OF_BLOCK, MARKS, STOP, WORD, Token, get_tokeniser

Span = tuple[int, int]

_STOPS = ".!?。！？．｡︒…⋯‽‼⁉"
_EMOJI = rf"(?:\s*[\u2600-\u27bf\U0001f000-\U0001faff][{INVISIBLE}]*)*"
_SPACED_TAIL = re.compile(rf"\S*(?=\s)(?:\s+[”’)\]](?=\s))?{_EMOJI}")
_UNSPACED_TAIL = re.compile(rf"[”’」』）)》】\]]*{_EMOJI}")
_BLANK = re.compile(rf"[\s{INVISIBLE}]")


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


def locate_sentences(
    document: Document, language: Language, only: Sequence[int] | None = None
) -> list[Sentence]:
    """The sentences that `analyse` counts, in the same order, or `only` those of rising numbers."""
    line_starts = _line_starts(document.source)
    tokeniser = get_tokeniser(language)
    sentences: list[Sentence] = []
    number = 0
    for block in document.blocks:
        if only is not None and len(sentences) == len(only):
            break
        tokens = [*tokeniser.tokens(block), END_OF_BLOCK]
        runs = _runs(tokens, language)
        first, number = number, number + len(runs)
        if only is None:
            wanted: Sequence[int] = range(len(runs))
        else:
            wanted = [each - first for each in only[len(sentences) : bisect_left(only, number)]]
        if not wanted:
            continue
        spans = tokeniser.spans(block)
        found = list(_split(block.text, tokens, spans, runs))
        for start, end, words in map(found.__getitem__, wanted):
            source_start, source_end = block.source_span(start, end)
            line = bisect_right(line_starts, source_start)
            text = block.text[start:end]
            sentences.append(Sentence(text, source_start, source_end, line, block, words))
    return sentences


def _line_starts(source: str) -> list[int]:
    lines = source.replace("\r\n", " \n").replace("\r", "\n").split("\n")
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def _runs(tokens: Sequence[Token], language: Language) -> list[Span]:
    """The tokens of each sentence. A link with no word beside it is none."""
    stops = [index for index, token in enumerate(tokens) if token.flags & STOP]
    runs = pairwise([0, *sentence_starts(tokens, stops, language), len(tokens) - 1])
    return [run for run in runs if any(tokens[index].flags & WORD for index in range(*run))]


def _split(
    text: str, tokens: Sequence[Token], spans: Sequence[Span], runs: Sequence[Span]
) -> Iterator[tuple[int, int, list[Span]]]:
    def end_before(token: int, start: int) -> int:
        last = next(i for i in range(token - 1, -1, -1) if not tokens[i].flags & MARKS)
        return _end_in_gap(text, start, spans[last][1], spans[token][0])

    end = done = 0
    for first, after in runs:
        start = end if first == done else end_before(first, end)
        end = end_before(after, start) if after < len(spans) else len(text)
        done = after
        words = [spans[i] for i in range(first, after) if tokens[i].flags & WORD]
        yield *_trimmed(text, start, end), words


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
