"""The bullets and numbers before list items, headings and notes."""

import re
from collections.abc import Iterator, Sequence

from readlevel.readers.pdf.page import Line

# Word takes its bullets from symbol fonts, whose signs have private codes.
_BULLET = "[•◦▪▫‣⁃●○■□◆◇►▶➢➤❖✓✔☐☑☒∙\ue000-\uf8ff\ufffd]"
_COUNTER = r"\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]"
_MARKER = re.compile(rf"{_BULLET}|[-–—*+·o§]|{_COUNTER}")
_BARE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*")
_LEADING_BULLET = re.compile(rf"{_BULLET} |(?![\ue000-\ufffd]){_BULLET}")
_NOTE = re.compile(r"\d{1,3}(?=[A-ZÄÖÜ][a-zäöü]|[AI] )")
_WIDEST_INDENT = 4

LABEL = re.compile(f"{_MARKER.pattern}|{_BARE_NUMBER.pattern}")
# These may as well be a dash, a date or an initial that a line happens to start with.
TYPED_MARKER = re.compile(
    rf"(?:[-–—*+·]|{_COUNTER}|\[\d{{1,3}}\]) |（?[\d一二三四五六七八九十]{{1,3}}[、）．]|[①-⑳]"
)


def without_markers(lines: Sequence[Line], body_size: float) -> Iterator[Line]:
    """The line after a marker `is_item`."""
    is_item = False
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if after and not is_item and _marks(line, after, body_size):
            is_item = True
            continue
        is_note = line.size < body_size and not line.has_size(body_size)
        if bullet := _LEADING_BULLET.match(line.text) or (is_note and _NOTE.match(line.text)):
            line, is_item = line._replace(text=line.text[bullet.end() :].lstrip()), True
        if line.text:
            yield line._replace(is_item=True) if is_item else line
        is_item = False


def has_hanging_marker(line: Line, after: Line) -> bool:
    """A marker stands out to the left of the line below, even where no gap sets it off."""
    space = (after.left - line.left - line.first_word_width) / line.size
    return 0.15 < space < 1 and without_first_marker(line) != line


def without_first_marker(line: Line) -> Line:
    marker, _, text = line.text.partition(" ")
    return line._replace(text=text) if text and _MARKER.fullmatch(marker) else line


def _marks(line: Line, after: Line, body_size: float) -> bool:
    if not (line.is_in_row_of(after) and 0 < after.left - line.right < _WIDEST_INDENT * after.size):
        return False
    if _BARE_NUMBER.fullmatch(line.text):
        # Before a heading or a note. In the type of the body, it is a cell of a table.
        is_set_apart = after.is_bold or not after.has_size(body_size)
        return is_set_apart and after.text[0].isalpha()
    return bool(_MARKER.fullmatch(line.text))
