"""Words that the readers already know, however rare they are elsewhere."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from readlevel.core.arrays import Bools, Ints
from readlevel.core.document import Block
from readlevel.text.tokens import WORD, Token, Tokeniser

_BESIDE_TERMS = re.compile(
    r"""
      ^\s*(?:[-*•]|\d+[.)])\s+         # a list marker
    | (?:^|\s)\#.*                     # a comment
    | (?<=\S)(?:\t|:\s|：|\s[-–—=]\s).*  # a definition
    """,
    re.VERBOSE,
)
_BETWEEN_TERMS = re.compile("[,;，；、]")


def parse_glossary(text: str) -> list[str]:
    """The terms of a list that has one a line, or commas between them, in order and once each."""
    lines = (_BESIDE_TERMS.sub("", line) for line in text.lstrip("\ufeff").splitlines())
    terms = (term for line in lines for term in _BETWEEN_TERMS.split(line))
    return list(dict.fromkeys(filter(None, (" ".join(term.split()).strip('"') for term in terms))))


class Glossary:
    """Terms of one or more words. They match in any letter case and with an inflection.

    Spaces and hyphens inside a term are ignored, so a Chinese term matches however the text
    around it is segmented.
    """

    def __init__(self, terms: Iterable[str], tokeniser: Tokeniser) -> None:
        self._stems = tokeniser.lexicon.stems
        self._terms = {
            "".join(map(_spelling, tokeniser.tokens(Block.verbatim(term, 0)))) for term in terms
        } - {""}
        self._beginnings = {term[:end] for term in self._terms for end in range(1, len(term))}

    def find(self, vocabulary: Sequence[Token], word_ids: Ints) -> Bools:
        """Which words of a text are a term or part of one."""
        spellings = [_spelling(token) for token in vocabulary]
        known: Bools = np.array([self._is_known(token) for token in vocabulary], bool)[word_ids]
        begins = np.array([spelling in self._beginnings for spelling in spellings], bool)
        for start in np.flatnonzero(begins[word_ids]).tolist():
            phrase, end = spellings[word_ids[start]], start + 1
            while phrase in self._beginnings and end < len(word_ids):
                phrase += spellings[word_ids[end]]
                end += 1
                if self._is_term(phrase):
                    known[start:end] = True
        return known

    def _is_known(self, token: Token) -> bool:
        return self._is_term(_spelling(token))

    def _is_term(self, spelling: str) -> bool:
        return spelling in self._terms or not self._terms.isdisjoint(self._stems(spelling))


@lru_cache(maxsize=16)
def get_glossary(terms: frozenset[str], tokeniser: Tokeniser) -> Glossary:
    return Glossary(terms, tokeniser)


def _spelling(token: Token) -> str:
    return token.key.replace("-", "") if token.flags & WORD else ""
