"""Lines to paragraphs, also over the end of a column or page, and past the notes at its foot."""

import re
from collections.abc import Sequence
from itertools import pairwise

from readlevel.readers.extracted import Paragraph
from readlevel.readers.pdf.hyphens import Joiner
from readlevel.readers.pdf.markers import TYPED_MARKER, has_hanging_marker, without_first_marker
from readlevel.readers.pdf.page import Line, Page
from readlevel.readers.pdf.vocabulary import Vocabulary
from readlevel.readers.pdf.wrapping import ENDED, SetLine, Typesetting, runs_on

_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Abb(?:ildung|\.)|Tabelle|图|表) ?\d+(?:[.:：] | |$)")
_OPENER = re.compile(
    r"(?:An?|At|For|If|In|It|On|She|The[ny]?|This|We|You"
    r"|Am|Bei|Das|Der|Die|Eine?|E[rs]|Für|Ich|Im|Mit|Wenn|Wir) "
)
_MOST_SLACK = 0.25


def paragraphs_of(pages: Sequence[Page], body_size: float, words: Vocabulary) -> list[Paragraph]:
    setting = Typesetting(pages, body_size)
    lines = [line for page in pages for line in setting.set_lines(page)]
    judge = _Judge(lines, setting.measure)
    groups = _grouped(lines, judge, body_size)
    joiner = Joiner(words, (pair for g in groups for pair in pairwise(s.line.text for s in g)))
    marked = [False, *(g[0].line.is_item or _hangs(g) for g in groups), False]
    for number, (first, *_) in enumerate(groups):
        if not first.line.is_item and any(marked[number : number + 3]):
            first.line = without_first_marker(first.line)
    return [_paragraph(group, joiner) for group in groups]


def _hangs(group: Sequence[SetLine]) -> bool:
    return len(group) > 1 and has_hanging_marker(group[0].line, group[1].line)


def _grouped(lines: Sequence[SetLine], judge: "_Judge", body_size: float) -> list[list[SetLine]]:
    groups: list[list[SetLine]] = []
    current: list[SetLine] = []
    # A paragraph of the body that broke off, while notes, a caption or a table came between.
    waiting: list[SetLine] = []
    only_asides_since = True
    for each in lines:
        if not (current and judge.continues(current, each)):
            if current and current[-1].line.has_size(body_size) and judge.breaks_off(current[-1]):
                waiting, only_asides_since = current, True
            if waiting and judge.resumes(waiting[-1], each, is_next=only_asides_since):
                current, waiting = waiting, []
            else:
                groups.append(current := [])
                if not _is_aside(each.line, body_size):
                    only_asides_since = False
                    waiting = [] if each.in_running_text else waiting
        current.append(each)
    return groups


def _is_aside(line: Line, body_size: float) -> bool:
    return (line.size < body_size and not line.has_size(body_size)) or bool(
        _CAPTION.match(line.text)
    )


class _Judge:
    def __init__(self, lines: Sequence[SetLine], measure: float) -> None:
        self._measure = measure
        # Some programs break lines by counting letters, or even them out, and so leave room.
        rooms = sorted(
            a.room_for(b.line)
            for a, b in pairwise(lines)
            if b.follows_closely and a.in_running_text and runs_on(a.line, b.line)
        )
        is_ragged = bool(rooms) and rooms[len(rooms) * 9 // 10] > 0
        self._slack = _MOST_SLACK * measure if is_ragged else 0

    def continues(self, group: Sequence[SetLine], this: SetLine) -> bool:
        last, line = group[-1], this.line
        if line.is_item:
            return False
        if self._is_same_row(last, this):
            return True
        if not this.follows_closely:
            return self._has_moved_on(last, this) and self._carries_over(last, this)
        room = last.room_for(line)
        has_ended = bool(ENDED.search(last.line.text[-6:]))
        if TYPED_MARKER.match(line.text) and (
            has_ended or room > 0 or TYPED_MARKER.match(group[0].line.text)
        ):
            # Inside an item, a line that starts with a dash or a date is indented further.
            return room <= 0 and len(group) > 1 and line.left > group[0].line.left + 2 * line.size
        if runs_on(last.line, line) and not (last.line.is_typewriter and room > 0):
            return room <= 0 or last.line.width > 0.5 * (last.edge - last.line.left)
        is_in_line = abs(line.left - last.line.left) < 0.7 * line.size
        slack = self._slack
        if (
            len(group) > 1
            and is_in_line
            and abs(group[-2].line.right - line.right) > 0.1 * line.size
        ):
            # A paragraph of ragged lines hardly ends without a stop, and right above the next.
            slack = _MOST_SLACK * self._measure * last.in_running_text
        if has_ended:
            return room <= slack * last.line.text.endswith(":") and (is_in_line or len(group) == 1)
        # Browsers draw bullets as shapes, so only its first word shows where an item starts.
        if _OPENER.match(line.text) and not (this.in_running_text and len(group) > 1):
            return False
        return room <= slack + 0.3 * line.size

    def breaks_off(self, last: SetLine) -> bool:
        is_full = last.edge - last.line.right < _MOST_SLACK * self._measure
        return is_full and self._is_wide(last) and not ENDED.search(last.line.text[-6:])

    def resumes(self, last: SetLine, this: SetLine, *, is_next: bool) -> bool:
        if this.page > last.page + 2 or this.line.is_item or not this.line.has_size(last.line.size):
            return False
        if this.line.text[0].islower() and (this.in_running_text or ENDED.search(this.line.text)):
            return last.in_running_text
        return is_next and self._has_moved_on(last, this) and self._carries_over(last, this)

    def _is_same_row(self, last: SetLine, this: SetLine) -> bool:
        """A formula or a small picture can cut a line of running text in two."""
        line = this.line
        return (
            this.page == last.page
            and last.in_running_text
            and line.is_in_row_of(last.line)
            and 0 < line.left - last.line.right < 3 * line.size
            and line.right < last.edge + line.size
            and line.has_size(last.line.size)
        )

    def _is_wide(self, last: SetLine) -> bool:
        """As the last line in the cell of a table is not."""
        return last.line.width > (0.4 if last.in_running_text else 0.7) * self._measure

    def _has_moved_on(self, last: SetLine, this: SetLine) -> bool:
        """To the top of the next column or page."""
        is_higher = this.line.baseline < last.line.baseline - 1.5 * last.line.size
        return this.page > last.page or (is_higher and this.line.left > last.line.right)

    def _carries_over(self, last: SetLine, this: SetLine) -> bool:
        line = this.line
        if not (line.has_size(last.line.size) and self._is_wide(last)) or _CAPTION.match(line.text):
            return False
        if this.page == last.page and last.edge - last.line.left < 0.8 * self._measure:
            # A narrower column than most: of a table, unless the words run on.
            return last.in_running_text and runs_on(last.line, line) and this.in_running_text
        if runs_on(last.line, line):
            return True
        if TYPED_MARKER.match(line.text) or (line.is_bold and not last.line.is_bold):
            return False
        slack = 0 if ENDED.search(last.line.text[-6:]) else self._slack
        return last.room_for(line) <= slack


def _paragraph(group: Sequence[SetLine], joiner: Joiner) -> Paragraph:
    parts, pages, length = [], [(0, group[0].page)], 0
    for each, after in pairwise(group):
        parts.append(joiner.line_before(each.line.text, after.line.text))
        length += len(parts[-1].replace("\xad", ""))
        if after.page != each.page:
            pages.append((length, after.page))
    text = "".join([*parts, group[-1].line.text]).replace("\xad", "")
    return Paragraph(text, all(each.line.is_typewriter for each in group), pages)
