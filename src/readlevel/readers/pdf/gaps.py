"""Telling the spaces in a row from the gaps between cells or columns, and after a bullet.

A file need not hold its spaces: TeX writes none, and PDFium loses some in justified lines. Lengths
are in units of the font's size.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from readlevel.readers.extracted import UNSPACED
from readlevel.readers.pdf.markers import LABEL
from readlevel.readers.pdf.words import Word

TAB = 0.45

_WIDEST_TYPED_SPACE = 0.65
_WIDE_GAP = 0.9
_WIDEST_STRETCHED, _WIDEST_FLUSH = 1.8, 8
_LEAST_STRETCHED = 0.35
_FLUSH = 0.05
_NEAR = 6
_MANY_WORDS = 8
_STOP = re.compile(r"[.,;:!?][”’)]*$")
_HAN = re.compile(rf"(?=\w)[{UNSPACED}]")


def parts_of(rows: Sequence[Sequence[Word]]) -> Iterator[list[Sequence[Word]]]:
    """For each row, its runs of words."""
    ends = [math.inf, *(row[-1].right for row in rows), math.inf]
    cuts = []
    for number, row in enumerate(rows):
        near = _FLUSH * row[-1].style.size
        is_flush = any(abs(ends[number + by] - row[-1].right) < near for by in (0, 2))
        cuts.append(_cuts(row, is_flush))
    stops = [
        {round(row[cut].left, 1) for cut in own if not LABEL.fullmatch(row[cut - 1].text)}
        for row, own in zip(rows, cuts, strict=True)
    ]
    for number, (row, own) in enumerate(zip(rows, cuts, strict=True)):
        # A cell may be so full that the next is no further off than a space. It is still in line.
        if near_stops := set().union(*stops[max(number - _NEAR, 0) : number + _NEAR + 1]):
            own.update(
                place
                for place, (gap, word) in enumerate(zip(_gaps(row), row[1:], strict=True), 1)
                if round(word.left, 1) in near_stops and (gap > TAB or not word.spaces)
            )
        yield [row[start:end] for start, end in pairwise([0, *sorted(own), len(row)])]


def _gaps(words: Sequence[Word]) -> list[float]:
    return [(b.left - a.right) / max(a.style.size, b.style.size) for a, b in pairwise(words)]


def _cuts(words: Sequence[Word], is_flush: bool) -> set[int]:
    """`is_flush` is whether the row ends just where the one above or below it does."""
    gaps = _gaps(words)
    if max(gaps, default=0) <= TAB:
        return set()
    has_spaces = any(word.spaces for word in words[1:])
    # TeX stretches the gap after a stop further than the rest.
    is_loose = [not has_spaces and bool(_STOP.search(word.text)) for word in words[:-1]]
    plain = [gap for gap, loose in zip(gaps, is_loose, strict=True) if not loose] or gaps
    usual, narrowest = median_low(plain), min(gaps)
    # A justified line stretches all its spaces alike, as the cells of a table hardly do.
    is_even = sum(abs(gap - usual) < 0.1 * usual for gap in plain) > 0.6 * len(plain)
    is_prose = 2 * sum(word.text[0].isalpha() for word in words) > len(words)
    widest = _WIDEST_FLUSH if is_flush and is_prose else _WIDEST_STRETCHED
    cuts = {0}
    for place, (before, word) in enumerate(pairwise(words), 1):
        gap = gaps[place - 1]
        if gap <= max(TAB, _WIDEST_TYPED_SPACE * word.spaces * (word.spaces > 1)):
            continue
        stretch = 3.5 if is_loose[place - 1] and usual > _LEAST_STRETCHED else 1.2
        is_stretched = is_even and gap < min(stretch * usual, widest)
        if is_loose[place - 1] and is_flush and len(words) > _MANY_WORDS:
            # It may give that gap all the room. If a column starts there, other rows show it.
            is_stretched = gap < 2 * _WIDEST_FLUSH
        if place - 1 in cuts and LABEL.fullmatch(before.text):
            is_cut = not is_stretched or len(gaps) == 1
        elif not word.spaces and _HAN.match(before.text[-1]) and _HAN.match(word.text):
            is_cut = True
        else:
            is_odd = has_spaces and not word.spaces and gap > 1.8 * narrowest
            is_cut = (gap > _WIDE_GAP or is_odd) and not is_stretched
        if is_cut:
            cuts.add(place)
    return cuts - {0}
