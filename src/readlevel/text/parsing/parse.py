"""Parsed texts as arrays, with their tokens laid end to end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from readlevel.core.arrays import Bools, Ints, bounds_of, owners
from readlevel.text.parsing.grammar import Rule

# spaCy stands for a string by its hash.
Hashes = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Labels:
    """One label a token: `codes` index `names`."""

    names: Sequence[str]
    codes: Ints

    def among(self, patterns: tuple[str, ...]) -> Bools:
        return np.array([_fits(name, patterns) for name in self.names], bool)[self.codes]


@cache
def _fits(label: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(label, pattern) for pattern in patterns)


@dataclass(frozen=True, slots=True)
class Subtrees:
    """For each token: its steps from the root, and the size and both ends of its subtree."""

    depths: Ints
    sizes: Ints
    firsts: Ints
    lasts: Ints


@dataclass(frozen=True, eq=False)
class Parse:
    """Text `t` is the tokens `bounds[t]:bounds[t + 1]`. The other arrays have one item a token.

    `starts` and `ends` are offsets in the token's text. A root is its own head. `forms` are in
    lower case, and `word_hashes` has those of the words that the language's rules name.
    """

    texts: Sequence[str]
    bounds: Ints
    starts: Ints
    ends: Ints
    heads: Ints
    parts_of_speech: Labels
    tags: Labels
    relations: Labels
    forms: Hashes
    lemmas: Hashes
    word_hashes: Mapping[str, int]
    in_entity: Bools
    is_punctuation: Bools
    is_stop_word: Bools
    opens_sentence: Bools

    @cached_property
    def is_root(self) -> Bools:
        is_root: Bools = self.heads == np.arange(len(self.heads))
        return is_root

    @cached_property
    def sentence_bounds(self) -> Ints:
        return np.append(np.flatnonzero(self.opens_sentence), len(self.heads))

    @cached_property
    def subtrees(self) -> Subtrees:
        depths = self.count_upward(~self.is_root)
        sizes = np.ones(len(depths), np.intp)
        firsts, lasts = np.arange(len(depths)), np.arange(len(depths))
        by_depth = np.argsort(depths, kind="stable")
        for start, end in reversed(list(pairwise(bounds_of(np.bincount(depths))[1:]))):
            tokens = by_depth[start:end]
            np.add.at(sizes, self.heads[tokens], sizes[tokens])
            np.minimum.at(firsts, self.heads[tokens], firsts[tokens])
            np.maximum.at(lasts, self.heads[tokens], lasts[tokens])
        return Subtrees(depths, sizes, firsts, lasts)

    def count_upward(self, marked: Bools) -> Ints:
        """For each token, how many are marked of itself and its ancestors, without the root."""
        counts, ancestors = (marked & ~self.is_root).astype(np.intp), self.heads
        while not self.is_root[ancestors].all():
            counts, ancestors = counts + counts[ancestors], ancestors[ancestors]
        return counts

    def matching(self, rule: Rule) -> Bools:
        found = self._labelled(rule.labels)
        if rule.also:
            found &= self._labelled(rule.also)
        if rule.has_dependents:
            found &= self.subtrees.sizes > 1
        if rule.words:
            found &= self._spelt(rule.words)
        if rule.head:
            found &= self._spelt(rule.head)[self.heads]
        return found

    def spellings(self) -> list[str]:
        places = (each.tolist() for each in (owners(self.bounds), self.starts, self.ends))
        return [self.texts[text][start:end] for text, start, end in zip(*places, strict=True)]

    def _spelt(self, words: Sequence[str]) -> Bools:
        return np.isin(self.forms, np.array([self.word_hashes[word] for word in words], np.uint64))

    def _labelled(self, patterns: tuple[str, ...]) -> Bools:
        kinds = (self.parts_of_speech, self.tags, self.relations)
        found: Bools = np.any([labels.among(patterns) for labels in kinds], axis=0)
        return found
