"""Comparisons as tables, in Markdown, LaTeX and CSV."""

import csv
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from readlevel.evaluation.experiment.comparisons import Comparison
from readlevel.evaluation.experiment.systems import TESTED, System
from readlevel.render.safety import spreadsheet_cell

TITLES = {
    "accuracy": "Accuracy",
    "adjacent_accuracy": "Adjacent",
    "mae": "MAE",
    "mse": "MSE",
    "macro_f1": "Macro F1",
    "qwk": "QWK",
}
LEGEND = (
    "Each figure is the mean over the folds, and ± is the deviation between seeds. Adjacent "
    "accuracy allows an error of one level. * beats ce and ** also beats zeng, by McNemar's exact "
    "test at p < 0.05 with every seed. “Clearly” means that the 95% bootstrap interval of the "
    "paired difference in MAE excludes 0. Neither test is corrected for the number of comparisons."
)
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "±": r"$\pm$",
    "–": "--",
    "“": "``",
    "”": "''",
}

# Someone else's figure for a loss and a metric, as it is to be shown, or None.
Reference = Callable[[Comparison, str, str], str | None]


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]


def no_reference(comparison: Comparison, loss: str, metric: str) -> None:
    return None


def table_of(comparison: Comparison, reference: Reference = no_reference) -> Table:
    rows = [
        [
            system.name,
            *(figure(comparison, system, metric, reference) for metric in TITLES),
            f"{system.cpu_seconds:.1f}",
        ]
        for system in comparison.systems
    ]
    notes = [comparison.verdict, *(system.note for system in comparison.chosen)]
    return Table(comparison.title, ["", *TITLES.values(), "CPU s a fold"], rows, notes)


def figure(comparison: Comparison, system: System, metric: str, reference: Reference) -> str:
    if math.isnan(mean := system.mean(metric)):
        return "–"
    shown = f"{round(mean, 3) + 0:.3f}{comparison.stars(system, metric)}"
    if (deviation := system.deviation(metric)) is not None:
        shown += f" ±{deviation:.3f}"
    theirs = reference(comparison, system.name, metric)
    return f"{shown} ({theirs})" if theirs else shown


def to_markdown(table: Table) -> str:
    """Without its title."""
    lines = [table.header, ["---"] * len(table.header), *table.rows]
    grid = "\n".join(f"| {' | '.join(map(markdown_text, line))} |" for line in lines)
    return "\n\n".join([grid, *filter(None, [markdown_text(" ".join(table.notes))])])


def markdown_text(text: str) -> str:
    return "".join("\\" * (c in "\\|<>[]`*_") + c for c in " ".join(text.split()))


def to_latex(table: Table) -> str:
    """Needs the booktabs package."""

    def text(cell: str) -> str:
        return "".join(_LATEX.get(character, character) for character in cell)

    def line(cells: Sequence[str]) -> str:
        return "    " + " & ".join(map(text, cells)) + r" \\"

    return "\n".join(
        [
            r"\begin{table}",
            r"  \centering\small",
            rf"  \begin{{tabular}}{{{'l' * len(table.header)}}}",
            r"    \toprule",
            line(table.header),
            r"    \midrule",
            *map(line, table.rows),
            r"    \bottomrule",
            r"  \end{tabular}",
            rf"  \caption{{{text(table.title)}. {text(' '.join(table.notes))}}}",
            r"\end{table}",
        ]
    )


def to_csv(comparisons: Sequence[Comparison], reference: Reference = no_reference) -> str:
    """A row for every system and metric."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(
        "protocol corpus recipe encoder loss seeds metric value deviation "  # noqa: SIM905
        "significance p_against_ce published".split()
    )
    for each in comparisons:
        names = [*map(spreadsheet_cell, (each.protocol, each.corpus, each.recipe, each.encoder))]
        for system in each.systems:
            start = [*names, system.name, len(system.runs)]
            for metric in system.figures:
                numbers = map(_number, (system.mean(metric), system.deviation(metric)))
                theirs = (reference(each, system.name, metric) or "").rstrip("*")
                p_value = _number(_against_ce(each, system, metric))
                writer.writerow(
                    [*start, metric, *numbers, each.stars(system, metric), p_value, theirs]
                )
            writer.writerow([*start, "cpu_seconds", _number(system.cpu_seconds), "", "", "", ""])
    return file.getvalue()


def _against_ce(comparison: Comparison, system: System, metric: str) -> float | None:
    plain = comparison.find("ce")
    if plain is None or plain is system or system in comparison.baselines or metric not in TESTED:
        return None
    return system.p_value(plain, metric)


def _number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else f"{value:.6g}"
