"""Whether a line carries on the paragraph before it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from readlevel.readers.pdf.markers import TYPED_MARKER
from readlevel.readers.pdf.wrapping import ENDED, SetLine, runs_on

CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Abb(?:ildung|\.)|Tabelle|图|表) ?\d+(?:[.:：] | |$)")
_OPENER = re.compile(
    r"(?:An?|At|For|If|In|It|On|She|The[ny]?|This|We|You"
    r"|Am|Bei|Das|Der|Die|Eine?|E[rs]|Für|Ich|Im|Mit|Wenn|Wir) "
)
_ABBREVIATED = re.compile(r"(?:\b(?:[a-z]|\d\d?|Dr|Mrs?|Ms|St|Nr|bzw|ca|vgl)|\.\.)\.$")
_MOST_SLACK = 0.25


class Judge:
    """`measure` is the width of a full line."""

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
        end = last.line.text[-6:]
        has_ended = bool(ENDED.search(end)) and not _ABBREVIATED.search(end)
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
        if not (line.has_size(last.line.size) and self._is_wide(last)) or CAPTION.match(line.text):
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
