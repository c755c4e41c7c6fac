"""What can truly be said against one word.

The features of a model may treat a word roughly, since their errors even out. A reason names the
word to a writer, so it has to hold for that word.
"""

import re

from readlevel.text.language import Language
from readlevel.text.lexicon import FAMILIAR_ZIPF, UNLISTED_ZIPF
from readlevel.text.tokens import CAPITALISED, Token, get_tokeniser

# A word this common is read at a glance, however long it is.
_EVERYDAY_ZIPF = 4.3
# Frequency lists hold suffixes too, so a short part of a compound has to be a common word.
_SURE_PART_LETTERS = 7
_SURE_PART_ZIPF = 3.8
_SHORTEST_PART = 4
_HAN_NUMBER = re.compile("第?[〇零一二两三四五六七八九十百千万亿几半]+[多来余]?[大小]?(.?)")
_HAN_MODIFIERS = "很最更挺这那每"
_LATIN = re.compile("[a-z]")


class WordJudge:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._limits = language.reason_limits
        self._lexicon = get_tokeniser(language).lexicon
        self._is_han = language.script == "han"

    def familiarity(self, token: Token) -> float:
        """On the Zipf scale. Words that are merely written together count as their rarest."""
        key = token.key
        if self._is_han and (number := _HAN_NUMBER.fullmatch(key)):
            return self._lexicon.character_zipf(number[1]) if number[1] else FAMILIAR_ZIPF
        splits = _han_splits(key) if self._is_han else [key.split("-")] * ("-" in key)
        return max([token.zipf, *(min(map(self._part_zipf, parts)) for parts in splits)])

    def rarity(self, token: Token, word: str) -> str:
        # Where nouns have capitals too, or nothing has, only an unlisted word raises the doubt.
        is_doubtful = self._language.capitals_mark_names or token.zipf <= UNLISTED_ZIPF
        may_be_name = is_doubtful and (self._is_han or token.flags & CAPITALISED)
        return f"“{word}” is a rare word{' or a name' if may_be_name else ''}."

    def rare_character(self, token: Token, word: str) -> str:
        rarest = min(token.key, key=self._lexicon.character_zipf)
        # The key is in simplified script, and the message quotes the writer's.
        written = word[token.key.index(rarest)] if len(word) == len(token.key) else rarest
        return f"“{written}” is a rare character."

    def length(self, token: Token, word: str) -> tuple[str, str] | None:
        """The kind and the message for a word past a limit, unless its length does no harm."""
        most_letters = self._limits.long_compound_letters
        # A hyphen is the usual cure for a long word.
        unbroken = max(re.split("[-·]", token.form), key=len)
        is_divided = len(unbroken) < len(token.form)
        if token.zipf >= _EVERYDAY_ZIPF or not _LATIN.search(token.key):
            return None
        if most_letters and len(unbroken) >= most_letters and token.letters >= most_letters:
            if is_divided or self._is_compound(token.key):
                return "long_compound", f"“{word}” is a compound of {token.letters} letters."
            return "long_word", f"“{word}” has {token.letters} letters."
        is_spelt_out = token.syllables >= token.letters
        if is_divided or is_spelt_out or token.syllables < (self._limits.long_word_syllables or 0):
            return None
        return "long_word", f"“{word}” has {token.syllables} syllables."

    def _part_zipf(self, part: str) -> float:
        return FAMILIAR_ZIPF if part[:1].isdigit() else self._lexicon.zipf(part)

    def _is_compound(self, key: str) -> bool:
        sure_parts = [
            part
            for part in self._lexicon.compound_parts(key)
            if len(part) >= _SURE_PART_LETTERS
            or (len(part) >= _SHORTEST_PART and self._lexicon.listed_zipf(part) >= _SURE_PART_ZIPF)
        ]
        return len(sure_parts) > 1


def _han_splits(key: str) -> list[list[str]]:
    """The segmenter's dictionary lists phrases too, such as 很甜 and 漂亮女孩."""
    if len(key) == 2:
        return [list(key)] if key[0] in _HAN_MODIFIERS else []
    cuts = {3: (1, 2), 4: (2,)}.get(len(key), ())
    return [[key[:cut], key[cut:]] for cut in cuts]
