"""One text in full: its levels, its hardest sentences and its formulas."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from readlevel.assessment.levels import label_of
from readlevel.assessment.report import Level, Report, SentenceReport
from readlevel.core.scale import Scale
from readlevel.measures.formulas import FORMULAS
from readlevel.render.terminal.console import colour_of, grid, plain, sentence_text
from readlevel.render.wording import counted, interval_of, name_of, scale_title, summarise
from readlevel.text.language import get_language

_HARDEST = 5
_GAUGE_CELLS = 24
_FORMULAS_IN_A_ROW = 2


def show_report(
    console: Console, report: Report, scales: Sequence[Scale], *, every_sentence: bool = False
) -> None:
    """Show a report that has a score. `scales` are those of its model."""
    console.print(plain(name_of(report), "bold"), soft_wrap=True)
    console.print(plain(_summary(report), "dim"))
    console.print()
    console.print(grid(_level_rows(report, scales, console.width), fixed=2))
    sentences = report.sentences if every_sentence else _hardest(report.sentences)
    console.print()
    if sentences:
        console.print("Sentences" if every_sentence else "Hardest sentences", style="bold")
        console.print(grid(_sentence_rows(sentences, scales[0]), fixed=2))
    else:
        console.print("No sentence stands out for its length or its words.")
    if report.formulas:
        console.print()
        console.print("Formulas", style="bold")
        console.print(grid(_formula_rows(report), fixed=0))


def _summary(report: Report) -> str:
    language = get_language(report.language or "")
    units = ["sentences", "words", "characters" if language.script == "han" else "syllables"]
    counts = ", ".join(counted(report.counts[unit], unit.removesuffix("s")) for unit in units)
    return " · ".join([language.name, counts, f"model {report.model.name}" if report.model else ""])


def _level_rows(report: Report, scales: Sequence[Scale], width: int) -> list[list[Text]]:
    rows = []
    for scale in scales:
        level = report.levels[scale.name]
        label = plain(level.label, f"bold {colour_of(level.value, scale)}")
        interval = Text("80% interval ", "dim").append(plain(interval_of(level, scale), "not dim"))
        rows.append([plain(scale_title(scale.name)), label, interval])
    rows.append(
        [Text("Difficulty"), Text(f"{report.difficulty:.1f}", "bold"), Text("of 100", "dim")]
    )

    used = sum(2 + max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)) + 2
    ends = [[plain(label_of(end, s), "dim") for end in (s.low, s.high)] for s in scales]
    left, right = (max(cell_len(pair[side].plain) for pair in ends) for side in (0, 1))
    for row, scale, (first, last) in zip(rows, scales, ends, strict=False):
        gauge = _gauge(report.levels[scale.name], scale)
        if used + left + right + 2 + _GAUGE_CELLS <= width:
            first.align("right", left)
            row.append(Text(" ").join([first, gauge, last]))
        elif used + _GAUGE_CELLS <= width:
            row.append(gauge)
    return rows


def _gauge(level: Level, scale: Scale) -> Text:
    low, at, high = (
        round((value - scale.low) / (scale.high - scale.low) * (_GAUGE_CELLS - 1))
        for value in (level.interval[0], level.value, level.interval[1])
    )
    return Text.assemble(
        ("·" * low, "dim"),
        ("━" * (at - low) + "●" + "━" * (high - at), colour_of(level.value, scale)),
        ("·" * (_GAUGE_CELLS - 1 - high), "dim"),
    )


def _hardest(sentences: Sequence[SentenceReport]) -> list[SentenceReport]:
    """Only sentences with a reason, since the others give a writer nothing to do."""
    # Of a sentence that is repeated, the first stands for all.
    distinct = {each.text: each for each in reversed(sentences) if each.reasons}
    return sorted(distinct.values(), key=lambda each: (-each.difficulty, each.start))[:_HARDEST]


def _sentence_rows(sentences: Sequence[SentenceReport], scale: Scale) -> Iterator[list[Text]]:
    for place, sentence in enumerate(sentences):
        if place and (sentence.reasons or sentences[place - 1].reasons):
            yield [Text()]
        level = sentence.levels[scale.name]
        label = plain(level.label, f"bold {colour_of(level.value, scale)}")
        yield [Text(f"line {sentence.line}", "dim"), label, sentence_text(sentence)]
        for line in summarise(sentence.reasons):
            yield [Text(), Text(), plain(f"› {line}", "cyan")]


def _formula_rows(report: Report) -> Iterator[list[Text]]:
    cells = [
        [Text(FORMULAS[name].title, "dim"), Text(f"{value:5.1f}   ")]
        for name, value in report.formulas.items()
    ]
    height = -(-len(cells) // _FORMULAS_IN_A_ROW)
    for row in range(height):
        yield [cell for pair in cells[row::height] for cell in pair]
