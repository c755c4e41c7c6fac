"""Words to lines: raised marks go, and a gap that is no space ends a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from readlevel.readers.extracted import UNSPACED
from readlevel.readers.pdf.letters import plain_letters
from readlevel.readers.pdf.markers import LABEL
from readlevel.readers.pdf.page import Line
from readlevel.readers.pdf.words import Word
from readlevel.readers.pieces import RAISED_MARK

_UNSPACED = re.compile(f"[{UNSPACED}]")
# Lengths are in units of the font's size.
_LEAST_SPACE = 0.1
_SURE_SPACE = 0.25
_WIDEST_TYPED_SPACE = 0.65
_TAB = 0.45
_WIDE_GAP = 0.9
_WIDEST_STRETCHED_SPACE = 8
_WIDEST_STRETCHED_GAP = 1.8
_RAISED = 0.2
_DROP_CAPITAL = 1.8


def lines_of(words: Iterable[Word]) -> list[Line]:
    lines = []
    for row in _rows(words):
        size, baseline = _commonest([((word.style.size, word.baseline), word) for word in row])
        kept = _without_marks(row, size, baseline)
        for number, part in enumerate(_parts(_glued(kept), size)):
            lines.append(_line(part, is_item=not number and kept[0] is not row[0]))
    return lines


def _rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    tallest = None
    for word in words:
        if len(row) == 1 and _is_drop_capital(row[0], word):
            word.text = row.pop().text + " " * bool(word.spaces) + word.text
        elif tallest and row:
            size = max(word.style.size, tallest.style.size)
            if abs(word.baseline - tallest.baseline) > 0.6 * size or word.left < row[-1].left - size:
                yield row
                row = []
        if not (row and tallest) or word.style.size >= tallest.style.size:
            tallest = word
        row.append(word)
    if row:
        yield row


def _is_drop_capital(letter: Word, word: Word) -> bool:
    return (
        len(letter.text.lstrip("“‘„\"'")) == 1
        and letter.text.isupper()
        and letter.style.size > _DROP_CAPITAL * word.style.size
        and 0 <= letter.baseline - word.baseline < letter.style.size
        and abs(word.left - letter.right) < 2 * word.style.size
    )


def _commonest(keyed: Iterable[tuple[tuple[float, float], Word]]) -> tuple[float, float]:
    lengths: Counter[tuple[float, float]] = Counter()
    for key, word in keyed:
        lengths[key] += len(word.text)
    return max(lengths, key=lengths.__getitem__)


def _without_marks(row: Sequence[Word], size: float, baseline: float) -> list[Word]:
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
        if _UNSPACED.match(before.text[-1]) or _UNSPACED.match(word.text):
            least = _TAB
        else:
            least = _LEAST_SPACE if word.sees_space else _SURE_SPACE
        if word.spaces or gap > least:
            groups.append([])
        groups[-1].append(word)
    for group in groups:
        if len(group) > 1:
            group[0].text = "".join(word.text for word in group)
            group[0].right = max(word.right for word in group)
    return [group[0] for group in groups]


def _parts(words: Sequence[Word], size: float) -> Iterator[Sequence[Word]]:
    gaps = [(word.left - before.right) / size for before, word in pairwise(words)]
    usual = median(gaps or [0])
    # A justified line stretches all its spaces alike, as the cells of a table hardly do.
    is_even = sum(abs(gap - usual) < 0.1 * usual for gap in gaps) > 0.6 * len(gaps)
    has_spaces = any(word.spaces for word in words[1:])
    start = 0
    for place, (gap, (before, word)) in enumerate(zip(gaps, pairwise(words), strict=True), 1):
        if gap <= max(_TAB, _WIDEST_TYPED_SPACE * word.spaces * (word.spaces > 1)):
            continue
        if word.spaces:
            is_stretched = is_even and gap < min(1.2 * usual, _WIDEST_STRETCHED_SPACE)
        else:
            # TeX has no spaces at all, and stretches the gap after a stop further.
            most = 3 if before.text[-1] in ".,;:!?" and usual > 0.35 else 1.2 * is_even
            is_stretched = not has_spaces and gap < min(most * usual, _WIDEST_STRETCHED_GAP)
        is_tab = (
            gap > _WIDE_GAP
            or (has_spaces and not word.spaces)
            or (place == start + 1 and gap > 1.5 * usual and LABEL.fullmatch(before.text))
        )
        if (is_tab and not is_stretched) or (not word.spaces and _is_unspaced(before, word)):
            yield words[start:place]
            start = place
    yield words[start:]


def _is_unspaced(before: Word, word: Word) -> bool:
    return all(_UNSPACED.match(end) and end.isalpha() for end in (before.text[-1], word.text[0]))


def _line(words: Sequence[Word], *, is_item: bool) -> Line:
    first = words[0]
    size, baseline = _commonest([((word.style.size, word.baseline), word) for word in words])
    first_width = first.right - first.left
    if han := _UNSPACED.search(first.text):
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
    return bool(_UNSPACED.search(word.text))
