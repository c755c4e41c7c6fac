"""Many texts, one a line. The columns are fixed, so each line is shown as soon as it is known."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from readlevel.render.pieces import Piece, Scored
from readlevel.render.safety import one_line
from readlevel.render.terminal.console import colour_of, make_console, show_line
from readlevel.render.wording import interval_of, level_name, name_of

_HEADINGS = ("Difficulty", "Level", "80% interval", "Words", "Language", "Text")
_LEVEL_CELLS = 15
_INTERVAL_CELLS = 12

# The text, its style, and where the style ends.
Line = tuple[str, str, int | None]


class Ranking:
    def render(self, scored: Sequence[Scored]) -> Piece:
        return Piece(json.dumps([_line_of(each) for each in scored]).encode())

    def write(self, pieces: Iterable[Piece], file: TextIO) -> None:
        console = make_console(file)
        lines = chain.from_iterable(json.loads(piece.data) for piece in pieces)
        for place, line in enumerate(lines):
            if not place:
                _show(console, *_line(_HEADINGS, "bold"))
            _show(console, *line)


def _line_of(scored: Scored) -> Line:
    report = scored.report
    if report.status != "ok":
        status = "unsupported" if report.status == "unsupported_language" else report.status
        return _line(("-", status.replace("_", " "), "", "", "", name_of(report)), "dim")
    scale = scored.scales[0]
    level = report.levels[scale.name]
    cells = (
        f"{report.difficulty:.1f}",
        level_name(level.label, scale),
        interval_of(level, scale),
        f"{report.counts['words']:,}",
        report.language or "",
        name_of(report),
    )
    return _line(cells, colour_of(level.value, scale), len(_HEADINGS[0]) + 2 + _LEVEL_CELLS)


def _line(cells: Sequence[str], style: str, end: int | None = None) -> Line:
    difficulty, level, interval, words, language, name = map(one_line, cells)
    line = (
        f"{difficulty:>10}  {_padded(level, _LEVEL_CELLS)}  {_padded(interval, _INTERVAL_CELLS)}  "
        f"{words:>7}  {language:<8}  {name}"
    )
    return line, style, end


def _show(console: Console, line: str, style: str, end: int | None) -> None:
    text = Text(line)
    text.stylize(style, 0, end)
    show_line(console, text)


def _padded(text: str, cells: int) -> str:
    return text + " " * (cells - cell_len(text))
