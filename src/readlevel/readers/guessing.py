"""Guessing the encoding of text that is not UTF-8, by how likely each reading looks.

A reading scores per byte outside ASCII: above 0 for characters that English, German or Chinese
would have in that place, and below 0 for those they would not.
"""

import re

from readlevel.readers.binary import is_binary_text

NAMES = {
    "cp1252": "Windows Western (cp1252)",
    "mac-roman": "Mac Roman",
    "cp850": "MS-DOS Western (cp850)",
    "gb18030": "GB18030",
    "cp950": "Big5",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
_RUNS = re.compile(r"[^\x00-\x7f]{1,40}")
_MAX_RUNS = 400
# One odd symbol in an English text is no reason to refuse it.
_LOWEST_SCORE = -8
_ENOUGH_CHARACTERS = 60
_MIN_FREQUENT_SHARE = 0.1
# Only Excel's "CSV (MS-DOS)" still writes it, and it has umlauts where cp1252 has quotation marks.
_DOS_WEIGHT = 0.8
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")

_USUAL_LETTERS = "äöüßéÄÖÜ"
_LOAN_LETTERS = "àáâãåæçèêëíîïñóôøùúûœÉ"
_MARKS_IN_WORDS = "’–—…\xa0\xad·"
_MARKS_BESIDE_WORDS = "‘‚“”„«»‹›•€£§°©®™×½"
_CHINESE_MARKS = "，。、；：？！“”‘’（）《》「」『』【】…—·\u3000"
_FREQUENT_HAN = (
    "的一是不了在人有我他这這个個们們中来來上大为為和国國地到以说說时時要就出会會可也你对對"
    "生能而子那得于於着著下自之年过過发發后後作里裡用道行所然家种種事成方多经經么麼去法学學"
    "如都同现現当當没沒动動面起看定天分还還进進好小部其些主样樣理心她本前开開但因只从從想很"
)


def guess_encoding(sample: bytes) -> str | None:
    """The likeliest encoding, or None if every reading is nonsense. Ties go to the commoner."""
    dos = _western_score(sample.decode("cp850"))
    scores = {
        "cp1252": _western_score(sample.decode("cp1252", "replace")),
        "mac-roman": _western_score(sample.decode("mac-roman")),
        "cp850": min(dos, _DOS_WEIGHT * dos),
        "gb18030": _chinese_score(sample.decode("gb18030", "replace")),
        "cp950": _chinese_score(sample.decode("cp950", "replace")),
    }
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LOWEST_SCORE else None


def guess_utf16(head: bytes) -> str | None:
    """The byte order of UTF-16 that has no mark, or None if `head` is not UTF-16."""
    sample = head[:4000]
    # Chinese in UTF-16 may lack NULs, but then it is not UTF-8 either.
    has_controls = bool(_CONTROL.search(sample))
    if not has_controls and "\ufffd" not in sample.decode("utf-8", "replace")[:-1]:
        return None
    readings = {name: sample.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    texts = {name: text for name, text in readings.items() if not is_binary_text(text)}
    # A few words of Chinese may hold none of the most frequent characters.
    tests = (_is_usual_text, _is_all_chinese) if has_controls else (_is_usual_text,)
    return next((name for fits in tests for name, text in texts.items() if fits(text)), None)


def _is_usual_text(text: str) -> bool:
    western = sum(character < "\u0100" for character in text)
    frequent = sum(character in _FREQUENT_HAN + _CHINESE_MARKS for character in text)
    likely = sum(_chinese_character_score(character) > 0 for character in text)
    return western + likely > 0.85 * len(text) and western + frequent > max(1, 0.15 * len(text))


def _is_all_chinese(text: str) -> bool:
    return len(text) > 1 and all(_chinese_character_score(character) > 0 for character in text)


def _runs(text: str) -> list[tuple[str, str, str]]:
    """The first stretches outside ASCII, each between the characters before and after it."""
    return [
        (text[run.start() - 1 : run.start()], run[0], text[run.end() : run.end() + 1])
        for run, _ in zip(_RUNS.finditer(text), range(_MAX_RUNS), strict=False)
    ]


def _western_score(text: str) -> float:
    score = 0.0
    for before, run, after in _runs(text):
        if len(run) > 3 and len(set(run)) > 2:
            score -= len(run)
            continue
        padded = (before or " ") + run + (after or " ")
        score += sum(map(_western_character_score, padded, run, padded[2:]))
    return score


def _western_character_score(before: str, character: str, after: str) -> float:
    if character in _MARKS_IN_WORDS:
        return 0.7 if character == "·" else 1
    if character in _MARKS_BESIDE_WORDS:
        return -1 if before.isalpha() and after.isalpha() else 1
    if character.isupper() and before.islower():
        return -1
    if not (before.isalpha() or after.isalpha()):
        return 0
    if character in _USUAL_LETTERS:
        return 1.1
    return 0.5 if character in _LOAN_LETTERS else -1


def _chinese_score(text: str) -> float:
    runs = _runs(text)
    characters = "".join(run for _, run, _ in runs if not _is_western(run))
    # Korean, Japanese and Russian bytes decode to real characters too, but not to frequent ones.
    frequent = sum(character in _FREQUENT_HAN + "，、" for character in characters)
    if len(characters) > _ENOUGH_CHARACTERS and frequent < _MIN_FREQUENT_SHARE * len(characters):
        return -len(characters)
    score = 0.0
    for before, run, after in runs:
        # Excel in China saves English and German in these encodings too, at two bytes a sign.
        if _is_western(run) and run not in _CHINESE_MARKS:
            score += 2 * _western_score(before + run + after)
        # An accent or a quotation mark, read together with the letter that follows it.
        elif len(run) == 1 and run not in _CHINESE_MARKS and (before.isalpha() or after.isalpha()):
            score -= 2
        else:
            score += 2 * sum(map(_chinese_character_score, run))
    return score


def _is_western(run: str) -> bool:
    return not run.strip(_USUAL_LETTERS + _LOAN_LETTERS + _MARKS_IN_WORDS + _MARKS_BESIDE_WORDS)


def _chinese_character_score(character: str) -> float:
    if character in _FREQUENT_HAN or character in _CHINESE_MARKS:
        return 1.5
    # Both standards keep their few thousand everyday characters in one range.
    if b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9":
        return 0.5
    if b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e":
        return 0.5
    is_full_width = "！" <= character <= "～"
    return 0.5 if is_full_width else -1
