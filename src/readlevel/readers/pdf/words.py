"""The words on a page, with their places, from PDFium."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pypdfium2 import raw

from readlevel.readers.pdf.letters import ACCENTS, with_accent

# Numbers stand apart, since they may be raised. PDFium marks a hyphen that ends a line.
_RUN = re.compile(r"[\d*†‡]+|[^ \r\n\t\xa0\u3000\d*†‡\ufffe\uffff]+\ufffe?|\ufffe")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_MERGED = "\uffff"
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_TYPEWRITER = re.compile(rb"mono(?!type)|courier|consol|menlo|monaco|monl|cmtt|sftt", re.IGNORECASE)
_MATHS = re.compile(rb"math|cmmi|cmsy|msbm", re.IGNORECASE)
# Its brackets and sums hang from above their line.
_LARGE_SYMBOLS = re.compile(rb"cmex|mathextension|[pt]xex", re.IGNORECASE)
# A scan lies a little askew. Text at a wider angle is a watermark or a stamp.
_MOST_SLANT = 0.12
_SAMPLES = 40
_LEAST_SIZE = 2
_LONGEST_LINE = 100


class Style(NamedTuple):
    """`turns` counts quarter turns against the clock, and is None for slanted text."""

    size: float
    turns: int | None
    is_bold: bool
    is_typewriter: bool
    is_maths: bool
    is_invisible: bool


@dataclass(slots=True)
class Word:
    """`spaces` counts those that the file has before it. PDFium `sees_space` in a gap too."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    spaces: int
    sees_space: bool


class TextPage:
    def __init__(self, handle: Any, box: tuple[float, float, float, float]) -> None:  # noqa: ANN401
        self._handle, self._box = handle, box
        self._count: int = max(raw.FPDFText_CountChars(handle), 0)
        self._styles: dict[bytes, Style] = {}
        self._x, self._y, self._rect = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def __len__(self) -> int:
        return self._count

    def usual_turns(self) -> int:
        turns = Counter(self._style(index).turns for index in self._sample())
        return max(turns, key=turns.__getitem__, default=0) or 0

    def unmapped_share(self) -> float:
        errors = [raw.FPDFText_HasUnicodeMapError(self._handle, i) == 1 for i in self._sample()]
        return sum(errors) / max(len(errors), 1)

    def size(self, turns: int) -> tuple[float, float]:
        left, bottom, right, top = self._box
        return (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)

    def words(self) -> Iterator[Word]:
        """Each is placed on the page as turned so that it reads from left to right."""
        text = self._with_accents(self._text())
        position = 0
        for run in _RUN.finditer(text):
            start, end = run.span()
            spaces = sum(
                text[index] != _MERGED and not raw.FPDFText_IsGenerated(self._handle, index)
                for index in range(position, start)
            )
            sees_space, position = bool(text[position:start].strip(_MERGED)), end
            for first, last in self._on_one_baseline(start, end - 1):
                if word := self._word(text[first : last + 1], first, last, spaces, sees_space):
                    yield word
                spaces, sees_space = 0, False

    @cached_property
    def _size_of_letters(self) -> float:
        """For bitmap fonts, which give the size of a pixel as theirs."""
        return 1.2 * max((box[3] - box[1] for box in map(self._glyph, self._sample())), default=0)

    def _sample(self) -> list[int]:
        spread = range(0, self._count, self._count // _SAMPLES + 1)
        return [index for index in spread if not raw.FPDFText_IsGenerated(self._handle, index)]

    def _text(self) -> str:
        """One character for each index. Asking for all at once would leave some out."""
        codes = [raw.FPDFText_GetUnicode(self._handle, index) for index in range(self._count)]
        return "".join(
            "\ufffe"
            if code == 2 and raw.FPDFText_IsHyphen(self._handle, index)
            else chr(code if 0 < code <= 0x10FFFF and code != 0xFFFE else 0xFFFD)
            for index, code in enumerate(codes)
        )

    def _with_accents(self, text: str) -> str:
        # Google Docs puts a space of no width after each bullet.
        characters = list(text.replace("\u200b", _MERGED))
        for index in (accent.start() for accent in _ACCENT.finditer(text)):
            left, bottom, right, top = self._glyph(index)
            # PDFium puts the accent of a capital after the word, or after the whole line.
            for other in (index + 1, *range(index - 1, max(index - _LONGEST_LINE, -1), -1)):
                if text[other : other + 1].isalpha() and text[other] not in ACCENTS:
                    its_left, its_bottom, its_right, its_top = self._glyph(other)
                    is_near = min(abs(bottom - its_top), abs(top - its_bottom)) < top - bottom + 1
                    if is_near and its_left < (left + right) / 2 < its_right:
                        characters[other] = with_accent(text[other], text[index])
                        characters[index] = _MERGED
                        break
        return "".join(characters)

    def _glyph(self, index: int) -> tuple[float, float, float, float]:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        return left.value, bottom.value, right.value, top.value

    def _on_one_baseline(self, first: int, last: int) -> list[tuple[int, int]]:
        if first < last:
            style = self._style(first)
            (_, start), (_, end) = self._origin(first, style), self._origin(last, style)
            if abs(start - end) > 0.15 * style.size:
                return [(index, index) for index in range(first, last + 1)]
        return [(first, last)]

    def _word(self, text: str, first: int, last: int, spaces: int, sees_space: bool) -> Word | None:
        style = self._style(first)
        if style.turns is None or not style.size:
            return None
        left, baseline = self._origin(first, style)
        width, height = self.size(style.turns)
        if not (-style.size <= left <= width + style.size and 0 <= baseline <= height + style.size):
            return None
        box = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, last, box)
        corners = (box.left, box.bottom), (box.right, box.top)
        right = max(self._turned(*corner, style.turns)[0] for corner in corners)
        if text.isdigit() and not style.turns and self._floats(first, baseline, style.size):
            style, baseline = style._replace(size=0.7 * style.size), baseline - 0.3 * style.size
        return Word(text, left, max(left, right), baseline, style, spaces, sees_space)

    def _floats(self, index: int, baseline: float, size: float) -> bool:
        """Some fonts have raised digits of their own, which are set on the baseline."""
        _, bottom, _, top = self._glyph(index)
        return top - bottom > 0.1 * size and baseline - self._turned(0, bottom, 0)[1] > 0.22 * size

    def _origin(self, index: int, style: Style) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self._turned(self._x.value, self._y.value, style.turns or 0)

    def _turned(self, x: float, y: float, turns: int) -> tuple[float, float]:
        left, bottom, right, top = self._box
        if turns % 2:
            return (y - bottom, x - left) if turns == 1 else (top - y, right - x)
        return (right - x, y - bottom) if turns else (x - left, top - y)

    def _style(self, index: int) -> Style:
        drawn = raw.FPDFText_GetTextObject(self._handle, index)
        if (address := bytes(drawn)) not in self._styles:
            matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
            size = raw.FPDFText_GetFontSize(self._handle, index)
            a, b = (matrix.a, matrix.b) if size > 0 else (-matrix.a, -matrix.b)
            size *= (matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(a, b) or 1)
            turns = math.atan2(b, a) / (math.pi / 2) if math.isfinite(size) else 0.5
            _, bottom, _, top = self._glyph(index)
            if 0 < abs(size) < _LEAST_SIZE < top - bottom:
                size = self._size_of_letters
            self._styles[address] = Style(
                0 if _LARGE_SYMBOLS.search(font.value) else round(abs(size), 1),
                round(turns) % 4 if abs(turns - round(turns)) < _MOST_SLANT else None,
                bool(_BOLD.search(font.value)),
                bool(_TYPEWRITER.search(font.value)),
                bool(_MATHS.search(font.value)),
                raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            )
        return self._styles[address]
