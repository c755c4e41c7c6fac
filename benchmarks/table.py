"""Print the benchmark's figures beside their targets, and put them in docs/benchmark.md."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from readlevel.training.card import markdown_table

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmark.md"
LANGUAGES = {"en": "English", "de": "German", "zh": "Chinese"}
# The least lead over the baseline: on each corpus, and on average.
LEADS = {"en": (0.0, 0.10), "de": (-0.02, 0.0), "zh": (-0.02, 0.0)}

Figures = dict[str, Any]


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def left_out_rows(accuracy: Figures) -> Iterator[list[str]]:
    def row(name: str, model: float, baseline: float, least: float, *rest: str) -> list[str]:
        lead = model - baseline
        figures = [f"{model:.3f}", f"{baseline:.3f}", rest[0], f"{lead:+.3f}"]
        return [name, *figures, f"{least:+.2f}: {verdict(lead > least)}", rest[1]]

    for code, language in LANGUAGES.items():
        corpora = accuracy[code]["left_out"]
        on_each, on_average = LEADS[code]
        for name, each in corpora.items():
            of_open = f"{each['en_open']:.3f}" if "en_open" in each else ""
            yield row(
                name, each["model"], each["baseline"], on_each, each["baseline_name"], of_open
            )
        model, baseline = (mean(c[key] for c in corpora.values()) for key in ("model", "baseline"))
        yield row(f"{language}, mean", model, baseline, on_average, "", "")


def held_out_rows(accuracy: Figures) -> Iterator[list[str]]:
    def row(name: str, protocol: str, figure: float, baseline: float, target: float) -> list[str]:
        sign, is_met = ("≤", figure <= target) if "RMSE" in name else ("≥", figure >= target)
        shown = [f"{figure:.3f}", f"{baseline:.3f}"]
        return [name, protocol, *shown, f"{sign} {target}: {verdict(is_met)}"]

    clear = accuracy["en"]["held_out"]["clear"]
    yield row("clear, Pearson", "five folds", clear["pearson"], clear["baseline_pearson"], 0.78)
    test = accuracy["en"]["readmepp_test"]
    yield row("readmepp, Pearson", "published test split", test["model"], test["baseline"], 0.83)
    german = accuracy["de"]["textcomplexityde_shuffled"]
    yield row(
        "textcomplexityde, RMSE",
        "five shuffled folds",
        german["rmse"],
        german["baseline_rmse"],
        0.65,
    )
    cmer, simple = (accuracy["zh"][part]["cmer"] for part in ("held_out", "left_out"))
    yield row("cmer, Spearman", "five folds", cmer["spearman"], simple["baseline"], 0.75)


def coverage_rows(accuracy: Figures) -> Iterator[list[str]]:
    for figures in accuracy.values():
        for name, each in figures["held_out"].items():
            if share := each.get("coverage"):
                yield [name, f"{share:.1%}", f"75–85%: {verdict(0.75 <= share <= 0.85)}"]


def cost_rows(accuracy: Figures, speed: Figures) -> Iterator[list[str]]:
    move = max(figures["largest_move"] for figures in accuracy.values())
    yield ["Largest move on repeating a text", f"{move:.2f}", "", "", f"≤ 1: {verdict(move <= 1)}"]
    ours, peer = (speed["words_a_second"][name] for name in ("readlevel", "textstat"))
    target = f"≥ 1: {verdict(ours >= peer)}"
    yield ["Words a second", f"{ours:,}", f"{peer:,}", f"{ours / peer:.2f}", target]
    ours, peer = (speed["start_seconds"][name] for name in ("readlevel", "textstat"))
    target = f"≤ 0.5: {verdict(ours <= peer / 2)}"
    yield [
        "Seconds to the first result",
        f"{ours:.2f}",
        f"{peer:.2f}",
        f"{ours / peer:.2f}",
        target,
    ]
    size = speed["install_megabytes"]
    yield ["Base install, MB", str(size), "", "", f"≤ 300: {verdict(size <= 300)}"]


def read(name: str) -> Figures:
    return json.loads((ROOT / "results" / "benchmark" / f"{name}.json").read_text())


def tables() -> list[str]:
    accuracy = {code: read(f"accuracy-{code}") for code in LANGUAGES}
    return [
        markdown_table(
            ["Left out", "Spearman", "Baseline", "Which", "Lead", "Target", "en-open"],
            left_out_rows(accuracy),
        ),
        markdown_table(
            ["Held out", "Protocol", "readlevel", "Baseline", "Target"], held_out_rows(accuracy)
        ),
        markdown_table(["Held out", "In the 80% interval", "Target"], coverage_rows(accuracy)),
        markdown_table(
            ["Measure", "readlevel", "textstat", "Ratio", "Target"],
            cost_rows(accuracy, read("speed")),
        ),
    ]


def with_tables(page: Path, fresh: list[str]) -> str:
    """The page, with each of its tables replaced in order."""
    left = iter(fresh)
    return re.sub(r"(?m)^\|.*(?:\n\|.*)*", lambda _: next(left), page.read_text("utf-8"))


def current_page() -> str:
    return with_tables(PAGE, tables())


if __name__ == "__main__":
    print("\n\n".join(tables()))
    PAGE.write_text(current_page(), "utf-8")
