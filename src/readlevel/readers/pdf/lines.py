"""Words to lines, without raised marks and formulas."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from readlevel.readers.extracted import UNSPACED, UNSPACED_CHARACTER
from readlevel.readers.pdf.gaps import TAB, parts_of
from readlevel.readers.pdf.letters import plain_letters
from readlevel.readers.pdf.page import Line
from readlevel.readers.pdf.words import Word
from readlevel.readers.pieces import RAISED_MARK

_PROSE = re.compile(rf"[^\W\d_]{{2}}|[{UNSPACED}]")
# Lengths are in units of the font's size.
_LEAST_SPACE = 0.1
_SURE_SPACE = 0.25
_RAISED = 0.2
_DROP_CAPITAL = 1.8


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows = list(_rows(words))
    return [
        _line(part, is_item=not number and part[0] is not row[0])
        for row, parts in zip(
            rows, parts_of([_glued(_without_marks(r)) for r in rows]), strict=True
        )
        for number, part in enumerate(parts)
        if not _is_formula(part)
    ]


def _rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    tallest = None
    for word in words:
        if len(row) == 1 and _is_drop_capital(row[0], word):
            word.text = row.pop().text + " " * bool(word.spaces) + word.text
        elif row and tallest and not _is_in_row(word, row[-1], tallest):
            yield _from_the_left(row)
            row = []
        if not (row and tallest) or word.style.size >= tallest.style.size:
            tallest = word
        row.append(word)
    if row:
        yield _from_the_left(row)


def _is_in_row(word: Word, last: Word, tallest: Word) -> bool:
    size = max(word.style.size, tallest.style.size)
    goes_back = word.left < last.left - size
    return abs(word.baseline - tallest.baseline) <= (0.1 if goes_back else 0.6) * size


def _from_the_left(row: list[Word]) -> list[Word]:
    """Letters from a second font may be drawn last, and a word twice to make it bold."""
    if all(before.left < word.left - 1 for before, word in pairwise(row)):
        return row
    row.sort(key=lambda word: word.left)
    return row[:1] + [
        word
        for before, word in pairwise(row)
        if word.text != before.text or word.left - before.left > _LEAST_SPACE * word.style.size
    ]


def _is_drop_capital(letter: Word, word: Word) -> bool:
    return (
        len(letter.text.lstrip("“‘„\"'")) == 1
        and letter.text.isupper()
        and letter.style.size > _DROP_CAPITAL * word.style.size
        and 0 <= letter.baseline - word.baseline < letter.style.size
        and abs(word.left - letter.right) < 2 * word.style.size
    )


def _usual_type(words: Iterable[Word]) -> tuple[float, float]:
    """The size and baseline of most of the letters."""
    lengths: Counter[tuple[float, float]] = Counter()
    for word in words:
        lengths[word.style.size, word.baseline] += len(word.text)
    return max(lengths, key=lengths.__getitem__)


def _without_marks(row: Sequence[Word]) -> list[Word]:
    size, baseline = _usual_type(row)

    def is_raised(word: Word) -> bool:
        return word.style.size < 0.9 * size and baseline - word.baseline > _RAISED * size

    kept: list[Word] = []
    for raised, group in groupby(row, is_raised):
        words = list(group)
        if not (raised and RAISED_MARK.fullmatch("".join(word.text for word in words))):
            kept += words
        elif kept and not words[0].spaces:
            kept[-1].right = words[-1].right
    return kept


def _glued(words: Sequence[Word]) -> list[Word]:
    """Pieces with no space between them become one word."""
    groups = [[words[0]]]
    for before, word in pairwise(words):
        gap = (word.left - before.right) / word.style.size
        if UNSPACED_CHARACTER.match(before.text[-1]) or UNSPACED_CHARACTER.match(word.text):
            least = TAB
        else:
            least = _LEAST_SPACE if word.sees_space else _SURE_SPACE
        if word.spaces or gap > least:
            groups.append([])
        groups[-1].append(word)
    for group in groups:
        if len(group) > 1:
            group[0].text = "".join(word.text for word in group)
            if any(word.style.is_maths for word in group):
                group[0].style = group[0].style._replace(is_maths=True)
            group[0].right = max(word.right for word in group)
    return [group[0] for group in groups]


def _is_formula(words: Sequence[Word]) -> bool:
    return any(word.style.is_maths for word in words) and not any(
        _PROSE.search(word.text) for word in words if not word.style.is_maths
    )


def _line(words: Sequence[Word], *, is_item: bool) -> Line:
    first = words[0]
    size, baseline = _usual_type(words)
    first_width = first.right - first.left
    if han := UNSPACED_CHARACTER.search(first.text):
        # A line may end at any Han character, unless punctuation has to stay with it.
        first_width = size * (2 + han.start() * 0.6)
    return Line(
        plain_letters(" ".join(word.text for word in words)),
        first.left,
        words[-1].right,
        baseline,
        size,
        first_width,
        all(word.style.is_bold for word in words),
        all(word.style.is_typewriter for word in words) and not any(map(_has_han, words)),
        is_item,
    )


def _has_han(word: Word) -> bool:
    return bool(UNSPACED_CHARACTER.search(word.text))
