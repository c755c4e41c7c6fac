"""Sentences as windows of tokens."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from readlevel.models.windows import Layout, Splitter, Window, plain
from readlevel.text.characters import HAN

# Longer windows cost more for each token, and tell the heads more of a text's length.
WINDOW_TOKENS = 256

_BESIDE_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")


class Passage(NamedTuple):
    """`window[bounds[n]:bounds[n + 1]]` are tokens of the sentence `sentences[n]`."""

    window: Window
    sentences: list[int]
    bounds: list[int]


def spelling_of(sentence: str) -> str:
    """The same for all typography and layout, so that neither moves a score."""
    return _BESIDE_HAN.sub("", plain(sentence))


class SentenceSplitter:
    def __init__(self, tokenizer_json: str) -> None:
        layout = Layout(WINDOW_TOKENS, whole=True, pad_id=0, pad_left=False)
        self._splitter = Splitter(tokenizer_json, layout)

    def passages(self, sentences: Sequence[str]) -> list[Passage]:
        """Of about even length. Only a sentence that is longer than a window is cut."""
        splitter = self._splitter
        pieces = [
            (number, splitter.inside(window))
            for number, sentence in enumerate(sentences)
            # With the space, a sentence has the same tokens wherever it stands.
            for window in splitter.split(f" {sentence}")
        ]
        runs = _even_runs([len(piece) for _, piece in pieces], splitter.room)
        return [self._join(pieces[start:end]) for start, end in runs]

    def _join(self, pieces: Sequence[tuple[int, Window]]) -> Passage:
        opening, closing = self._splitter.opening, self._splitter.closing
        window = (*opening, *(token for _, piece in pieces for token in piece), *closing)
        bounds = accumulate((len(piece) for _, piece in pieces), initial=len(opening))
        return Passage(window, [number for number, _ in pieces], list(bounds))


def _even_runs(lengths: Sequence[int], room: int) -> list[tuple[int, int]]:
    """The fewest runs that fit, with the longest as short as it can be."""
    if not lengths:
        return []
    fewest = len(_run_starts(lengths, room))
    low, high = max(lengths), room
    while low < high:
        middle = (low + high) // 2
        if len(_run_starts(lengths, middle)) > fewest:
            low = middle + 1
        else:
            high = middle
    return list(pairwise([*_run_starts(lengths, high), len(lengths)]))


def _run_starts(lengths: Sequence[int], room: int) -> list[int]:
    starts, used = [0], 0
    for place, length in enumerate(lengths):
        if used + length > room:
            starts.append(place)
            used = 0
        used += length
    return starts
