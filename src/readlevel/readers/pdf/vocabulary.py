"""Which runs of letters are words: by the document's own use, and by the package's word lists."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property

from readlevel.core.word_tables import LANGUAGES_FOLDER, read_table

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_TELLING_WORDS = {
    "en": ("the", "and", "of", "to", "is", "with", "that"),
    "de": ("der", "die", "und", "das", "ist", "mit", "nicht"),
}


class Vocabulary:
    def __init__(self, lines: Iterable[str]) -> None:
        self.uses = Counter(word for line in lines for word in _WORD.findall(line.casefold()))

    @cached_property
    def language(self) -> str:
        return max(_TELLING_WORDS, key=lambda code: sum(self.uses[w] for w in _TELLING_WORDS[code]))

    def zipf(self, word: str) -> float:
        """How common a case-folded word is in the language, or 0 if it is not listed."""
        return _frequencies(self.language).get(word, 0)

    def listed_share(self, text: str) -> float:
        """Of the words that are long enough not to be listed by chance."""
        words = [word for word in _WORD.findall(text.casefold()) if len(word) > 3]
        return sum(self.zipf(word) > 0 for word in words) / max(len(words), 1)


@cache
def _frequencies(language: str) -> dict[str, float]:
    return read_table(LANGUAGES_FOLDER / language / "frequencies.txt.gz", float)
