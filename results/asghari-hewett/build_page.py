"""Writes docs/asghari-hewett.md from the folds stored here. It needs neither the corpus nor torch.

python results/asghari-hewett/build_page.py
"""

from pathlib import Path
from string import Template

import numpy as np

from readlevel.evaluation.experiment.tables import Table, to_markdown
from readlevel.evaluation.replication.asghari_hewett.plan import FINE_TUNED, Plan
from readlevel.evaluation.replication.asghari_hewett.report import ANSWERS, PLOT, Report, batch_rmse
from readlevel.metrics import pearson

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "asghari-hewett.md"


def targets(report: Report) -> Table:
    gold, published = report.gold, report.entries["published"]
    tuned = published[FINE_TUNED]
    linear = report.entries["split"]["linear"].figure("rmse", gold)
    batches = np.mean([batch_rmse(gold[fold.rows], fold.predicted) for fold in tuned.folds])
    ours = report.test_answers(tuned)["ensemble"]
    agreement = pearson(ours, report.reference.authors["ensemble"])
    rows = [
        ("The mean of all labels, RMSE", gold.std(), "1.180", round(gold.std(), 3) == 1.18),
        ("Linear, the paper's split, RMSE", linear, "0.701 ± 0.03", abs(linear - 0.701) <= 0.03),
        ("XLM-R, the paper's measure", batches, "0.622 ± 0.04", abs(batches - 0.622) <= 0.04),
    ]
    for system, title, members in (
        ("learnt", "Learnt ensemble of those two", ("linear", "last-epoch")),
        ("learnt-three", "With the ridge as a third", ("linear", "last-epoch", "embeddings")),
    ):
        error = published[system].figure("rmse", gold)
        least = min(published[member].figure("rmse", gold) for member in members)
        target = f"≤ 0.60, and below its best member's {least:.3f}"
        rows.append((f"{title}, RMSE", error, target, error <= 0.6 and error < least))
    rows.append(("30:70 against the authors', Pearson", agreement, "≥ 0.93", agreement >= 0.93))
    cells = [
        [name, f"{value:.3f}", f"{target}: {'met' if is_met else 'missed'}"]
        for name, value, target, is_met in rows
    ]
    return Table("", ["Published protocol", "Ours", "Target"], cells, [])


def build() -> dict[Path, str]:
    report = Report.of(Plan(HERE))
    tables = report.tables() | {"targets": targets(report)}
    template = Template((HERE / "page.md").read_text("utf-8"))
    page = template.substitute({name: to_markdown(table) for name, table in tables.items()})
    return {PAGE: page} | {HERE / name: report.files()[name] for name in (ANSWERS, PLOT)}


if __name__ == "__main__":
    for path, text in build().items():
        path.write_text(text, "utf-8")
