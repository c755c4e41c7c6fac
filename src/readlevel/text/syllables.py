"""Syllables: from a pronouncing dictionary where the language has one, else from its spelling."""

import re
import unicodedata

from readlevel.core.word_tables import read_table
from readlevel.text.characters import count_han
from readlevel.text.language import Language

_LETTER_RUNS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|\d[\d.,:]*")
_PLAIN_VOWELS = re.compile("[aeiouyäöü]")
# Endings that add a syllable to any English stem.
_SUFFIXES = ("ness", "less", "ment", "ful", "ish", "ing", "er")
_PLAIN_PLURAL = re.compile("(?<![scgxzh]e)(?<!s)s$")
_SHORTEST_HALF = 4
_LONGEST_COMPOUND = 30


class SyllableCounter:
    def __init__(self, language: Language) -> None:
        path = language.folder / "syllables.txt.gz"
        self._dictionary = read_table(path, int) if path.exists() else {}
        self._is_han = language.script == "han"
        self._patterns = {
            name: re.compile(pattern) for name, pattern in language.syllable_patterns.items()
        }

    def count(self, word: str) -> int:
        """The syllables of a case-folded word. A number counts as one."""
        if self._is_han:
            return count_han(word)
        if listed := self._dictionary.get(word):
            return listed
        if word.isascii() and word.isalpha():
            return self.estimate(word)
        parts = _LETTER_RUNS.findall(word)
        # The ending of "1990s" or "3rd" is not spelt out.
        if len(parts) == 2 and parts[0][0].isdigit() and not _PLAIN_VOWELS.search(parts[1]):
            return 1
        return sum(map(self._count_part, parts)) or 1

    def estimate(self, word: str) -> int:
        """The syllables of a run of letters that is not in the dictionary."""
        if not _PLAIN_VOWELS.search(word):
            # Without a vowel, a short word is an initialism, read letter by letter.
            return count_han(word) or (len(word) if len(word) <= 5 else 1)
        if self._dictionary and (known := self._from_listed_parts(word)):
            return known
        return self._from_spelling(word)

    def _from_spelling(self, word: str) -> int:
        patterns = self._patterns
        heard = len(patterns["nucleus"].findall(word)) + len(patterns["extra"].findall(word))
        return max(1, heard - len(patterns["silent"].findall(word)))

    def _count_part(self, part: str) -> int:
        if part[0].isdigit():
            return 1
        plain = _without_accents(part)
        if listed := self._dictionary.get(plain):
            # An accent is there to be heard: résumé has a syllable more than resume.
            return max(listed, self._from_spelling(plain[:-1] + "a")) if part[-1] == "é" else listed
        return self._from_spelling(plain[:-1] + "a") if part[-1] == "é" else self.estimate(plain)

    def _from_listed_parts(self, word: str) -> int | None:
        listed = self._dictionary.get
        if _PLAIN_PLURAL.search(word) and (count := listed(word[:-1])):
            return count
        for suffix in _SUFFIXES:
            stem = word.removesuffix(suffix)
            if stem != word and len(stem) >= _SHORTEST_HALF and (count := listed(stem)):
                return count + 1
        if len(word) <= _LONGEST_COMPOUND:
            for cut in range(len(word) - _SHORTEST_HALF, _SHORTEST_HALF - 1, -1):
                # A half that starts with a vowel is more often an ending than a word.
                is_word = word[cut] not in "aeiouy"
                if is_word and (head := listed(word[:cut])) and (tail := listed(word[cut:])):
                    return head + tail
        return None


def _without_accents(word: str) -> str:
    """Keeps umlauts, which are vowels of their own."""
    if word.isascii():
        return word
    return "".join(
        letter if letter in "äöü" else unicodedata.normalize("NFD", letter)[0] for letter in word
    )
