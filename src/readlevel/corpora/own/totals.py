"""The row of sums or means that a spreadsheet often has below its data."""

import math
import re
from collections.abc import Sequence

from readlevel.corpora.own.problems import quoted, refuse
from readlevel.corpora.own.spelling import key_of, plain
from readlevel.readers import Row

_CAPTION = re.compile(
    r"(?:(?:grand )?totals?|sum|mean|average|avg|summe|gesamt|gesamtergebnis|mittelwert"
    r"|durchschnitt|合计|总计|平均值?):?"
)
# A mean is often rounded to one decimal.
_ROUNDING = 0.051
_MOST_TOTALS = 2


def refuse_totals(rows: Sequence[Row], label_column: str) -> None:
    """The caption alone would not do: in a list of graded words, "total" is a text."""
    labels = [key_of(row.cells[label_column]) for row in rows]
    for first in range(max(len(rows) - _MOST_TOTALS, 2), len(rows)):
        row, label = rows[first], labels[first]
        caption = next((c for c in row.cells.values() if _CAPTION.fullmatch(plain(c))), None)
        if caption is None or isinstance(label, str):
            continue
        above = [each for each in labels[:first] if isinstance(each, float)]
        total = sum(above)
        is_summary = any(
            math.isclose(label, figure, abs_tol=_ROUNDING)
            for figure in (total, total / max(len(above), 1))
        )
        is_caption_of_its_own = not any(caption in other.cells.values() for other in rows[:first])
        if is_summary and is_caption_of_its_own:
            problem = f"{row.where}: the row {quoted(caption)} sums up the labels above it."
            refuse([problem], "Delete it, or it would count as one more text.")
