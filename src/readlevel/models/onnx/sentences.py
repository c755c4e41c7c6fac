"""Sentences as windows of tokens."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from readlevel.text.characters import HAN, normalise

# Longer windows cost more for each token, and tell the heads more of a text's length.
WINDOW_TOKENS = 256

_BESIDE_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")


class Window(NamedTuple):
    """`ids[bounds[n]:bounds[n + 1]]` are tokens of the sentence `sentences[n]`."""

    ids: list[int]
    sentences: list[int]
    bounds: list[int]


def spelling_of(sentence: str) -> str:
    """The same for all typography and layout, so that neither moves a score."""
    text = " ".join(normalise(sentence)[0].split())
    # The tokenizer refuses half a surrogate pair, which a Python string may hold.
    return _BESIDE_HAN.sub("", text.encode(errors="replace").decode())


class SentenceSplitter:
    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A text that mentions "[SEP]" or "</s>" is still text.
        self._tokenizer.encode_special_tokens = True
        self._opening, *_, self._closing = self._tokenizer.encode("a").ids
        self._room = WINDOW_TOKENS - 2

    def windows(self, sentences: Sequence[str]) -> list[Window]:
        """Of about even length. Only a sentence that is longer than a window is cut."""
        pieces = [
            (number, piece)
            for number, sentence in enumerate(sentences)
            for piece in self._pieces(sentence)
        ]
        lengths = [len(piece) for _, piece in pieces]
        return [self._window(pieces[start:end]) for start, end in _even_runs(lengths, self._room)]

    def _pieces(self, sentence: str) -> Iterator[list[int]]:
        # With the space, a sentence has the same tokens wherever it stands.
        ids = self._tokenizer.encode(f" {sentence}", add_special_tokens=False).ids
        count = math.ceil(len(ids) / self._room)
        for number in range(count):
            yield ids[len(ids) * number // count : len(ids) * (number + 1) // count]

    def _window(self, pieces: Sequence[tuple[int, list[int]]]) -> Window:
        ids = [self._opening, *(token for _, piece in pieces for token in piece), self._closing]
        bounds = accumulate((len(piece) for _, piece in pieces), initial=1)
        return Window(ids, [number for number, _ in pieces], list(bounds))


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
