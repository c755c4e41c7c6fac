"""Many texts, one a line. The columns are fixed, so each line is shown as soon as it is known."""

from collections.abc import Callable, Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from readlevel.assessment.report import Report
from readlevel.core.scale import Scale
from readlevel.render.safety import one_line
from readlevel.render.terminal.console import colour_of, show_line
from readlevel.render.wording import interval_of, level_name, name_of

_HEADINGS = ("Difficulty", "Level", "80% interval", "Words", "Language", "Text")
_LEVEL_CELLS = 15
_INTERVAL_CELLS = 12


def show_ranking(
    console: Console, reports: Iterable[Report], scales_of: Callable[[Report], Sequence[Scale]]
) -> None:
    for place, report in enumerate(reports):
        if not place:
            _show(console, _HEADINGS, "bold")
        if report.status != "ok":
            status = "unsupported" if report.status == "unsupported_language" else report.status
            _show(console, ("-", status.replace("_", " "), "", "", "", name_of(report)), "dim")
            continue
        scale = scales_of(report)[0]
        level = report.levels[scale.name]
        cells = (
            f"{report.difficulty:.1f}",
            level_name(level.label, scale),
            interval_of(level, scale),
            f"{report.counts['words']:,}",
            report.language or "",
            name_of(report),
        )
        _show(console, cells, colour_of(level.value, scale), len(_HEADINGS[0]) + 2 + _LEVEL_CELLS)


def _show(console: Console, cells: Sequence[str], style: str, end: int | None = None) -> None:
    difficulty, level, interval, words, language, name = map(one_line, cells)
    line = (
        f"{difficulty:>10}  {_padded(level, _LEVEL_CELLS)}  {_padded(interval, _INTERVAL_CELLS)}  "
        f"{words:>7}  {language:<8}  {name}"
    )
    text = Text(line)
    text.stylize(style, 0, end)
    show_line(console, text)


def _padded(text: str, cells: int) -> str:
    return text + " " * (cells - cell_len(text))
