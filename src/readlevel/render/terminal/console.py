"""A console that shows every string as it is, and the pieces that the views share."""

import re
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from readlevel.assessment.report import SentenceReport
from readlevel.core.scale import Scale
from readlevel.render.safety import one_line
from readlevel.text.characters import HAN

_WIDEST = 100
_LONGEST_SENTENCE = 600
_COLOURS = ("green", "cyan", "yellow", "red")
_LETTER = rf"[^\W{HAN}]"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # rich would exit with status 1, which means that a text is too hard.
        raise BrokenPipeError


def make_console(file: TextIO) -> Console:
    console = _Console(file=file, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST)
    return console


def plain(text: str, style: str = "") -> Text:
    """For every string that may hold a user's text."""
    return Text(one_line(text), style)


def grid(rows: Iterable[Iterable[RenderableType]], *, fixed: int = 1) -> Padding:
    """Indented columns, of which the first `fixed` never wrap."""
    table = Table.grid(padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    for place, column in enumerate(table.columns):
        column.no_wrap, column.overflow = place < fixed, "fold"
    return Padding(table, (0, 0, 0, 2), expand=False)


def colour_of(value: float, scale: Scale) -> str:
    share = (value - scale.low) / (scale.high - scale.low)
    return _COLOURS[max(min(int(share * len(_COLOURS)), len(_COLOURS) - 1), 0)]


def sentence_text(sentence: SentenceReport) -> Text:
    """The sentence, with the words of its reasons underlined."""
    text = plain(sentence.text[:_LONGEST_SENTENCE])
    if len(sentence.text) > _LONGEST_SENTENCE:
        text.append(" […]", "dim")
    for word in {reason.word for reason in sentence.reasons if reason.word}:
        text.highlight_regex(rf"(?<!{_LETTER}){re.escape(word)}(?!{_LETTER})", "underline")
    return text
