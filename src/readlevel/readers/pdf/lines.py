"""Words to lines: raised marks go, and a gap that is no space ends a line."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from readlevel.readers.extracted import UNSPACED
from readlevel.readers.pdf.letters import plain_letters
from readlevel.readers.pdf.markers import LABEL
from readlevel.readers.pdf.page import Line
from readlevel.readers.pdf.words import Word
from readlevel.readers.pieces import RAISED_MARK

_UNSPACED = re.compile(f"[{UNSPACED}]")
_PROSE = re.compile(rf"[^\W\d_]{{2}}|[{UNSPACED}]")
# Lengths are in units of the font's size.
_LEAST_SPACE = 0.1
_SURE_SPACE = 0.25
_WIDEST_TYPED_SPACE = 0.65
_TAB = 0.45
_WIDE_GAP = 0.9
_FLUSH = 0.05
_WIDEST_FLUSH_GAP = 8
_WIDEST_STRETCHED_GAP = 1.8
_RAISED = 0.2
_DROP_CAPITAL = 1.8


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows = list(_rows(words))
    ends = [math.inf, *(row[-1].right for row in rows), math.inf]
    lines = []
    for place, row in enumerate(rows):
        size, baseline = _usual_type(row)
        is_flush = any(abs(ends[place + by] - row[-1].right) < _FLUSH * size for by in (0, 2))
        kept = _without_marks(row, size, baseline)
        for number, part in enumerate(_parts(_glued(kept), size, is_flush=is_flush)):
            if not _is_formula(part):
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
            if (
                abs(word.baseline - tallest.baseline) > 0.6 * size
                or word.left < row[-1].left - size
            ):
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


def _usual_type(words: Iterable[Word]) -> tuple[float, float]:
    """The size and baseline of most of the letters."""
    lengths: Counter[tuple[float, float]] = Counter()
    for word in words:
        lengths[word.style.size, word.baseline] += len(word.text)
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
            if any(word.style.is_maths for word in group):
                group[0].style = group[0].style._replace(is_maths=True)
            group[0].right = max(word.right for word in group)
    return [group[0] for group in groups]


def _parts(words: Sequence[Word], size: float, *, is_flush: bool) -> Iterator[Sequence[Word]]:
    """`is_flush` is whether the row ends just where the one above or below it does."""
    gaps = [(word.left - before.right) / size for before, word in pairwise(words)]
    usual, narrowest = median_low(gaps or [0]), min(gaps, default=0)
    # A justified line stretches all its spaces alike, as the cells of a table hardly do.
    is_even = sum(abs(gap - usual) < 0.1 * usual for gap in gaps) > 0.6 * len(gaps)
    has_spaces = any(word.spaces for word in words[1:])
    start = 0
    for place, (gap, (before, word)) in enumerate(zip(gaps, pairwise(words), strict=True), 1):
        if gap <= max(_TAB, _WIDEST_TYPED_SPACE * word.spaces * (word.spaces > 1)):
            continue
        is_label = place == start + 1 and LABEL.fullmatch(before.text)
        if is_label and (gap > 1.5 * usual or len(gaps) == 1):
            is_cut = True
        elif word.spaces or has_spaces:
            widest = _WIDEST_FLUSH_GAP if is_flush else _WIDEST_STRETCHED_GAP
            is_stretched = is_even and gap < min(1.2 * usual, widest)
            is_tab = gap > _WIDE_GAP or (not word.spaces and gap > 1.8 * narrowest)
            is_cut = is_tab and not is_stretched
        else:
            # TeX has no spaces at all, and stretches the gap after a stop further.
            most = 3.5 if before.text[-1] in ".,;:!?" and usual > 0.35 else 1.2 * is_even
            widest = (
                _WIDEST_FLUSH_GAP if is_flush and before.text.isalpha() else _WIDEST_STRETCHED_GAP
            )
            is_cut = _is_unspaced(before, word) or _WIDE_GAP < gap > min(most * usual, widest)
        if is_cut:
            yield words[start:place]
            start = place
    yield words[start:]


def _is_unspaced(before: Word, word: Word) -> bool:
    return all(_UNSPACED.match(end) and end.isalpha() for end in (before.text[-1], word.text[0]))


def _is_formula(words: Sequence[Word]) -> bool:
    return any(word.style.is_maths for word in words) and not any(
        _PROSE.search(word.text) for word in words if not word.style.is_maths
    )


def _line(words: Sequence[Word], *, is_item: bool) -> Line:
    first = words[0]
    size, baseline = _usual_type(words)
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
