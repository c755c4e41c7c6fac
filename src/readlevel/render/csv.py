"""Reports as CSV, with a row for each text or each sentence."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import TextIO

from readlevel.assessment.report import Level, Report
from readlevel.render.safety import spreadsheet_cell

Row = dict[str, str | float | None]

_FIRST = ("source", "id", "status", "language", "model", "difficulty")
_LAST = ("warnings", "message")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_SPOOL_BYTES = 8_000_000


def write_csv(
    reports: Iterable[Report],
    file: TextIO,
    *,
    by_sentence: bool = False,
    one_model: bool = False,
    for_spreadsheet: bool = False,
) -> None:
    """Write to a file that was opened with `newline=""`.

    Each language has its own columns, so the rows wait on disk until the last one is known. With
    `one_model`, the first scored row settles the columns, and the rest are written as they come.
    `for_spreadsheet` adds the byte-order mark without which Excel misreads all but ASCII.
    """
    rows = chain.from_iterable(_rows(report, by_sentence) for report in reports)
    columns = dict.fromkeys(_FIRST)
    is_ascii = True
    with tempfile.SpooledTemporaryFile(_SPOOL_BYTES, "w+", encoding="utf-8") as waiting:
        for row in rows:
            columns |= dict.fromkeys(row)
            line = json.dumps(row, ensure_ascii=False)
            is_ascii &= line.isascii()
            waiting.write(line + "\n")
            if one_model and not for_spreadsheet and row["status"] == "ok":
                break
        waiting.seek(0)
        if for_spreadsheet and not is_ascii:
            file.write("\ufeff")
        header = [*(name for name in columns if name not in _LAST), *_LAST]
        writer = csv.DictWriter(file, header, lineterminator="\r\n")
        writer.writerow({name: spreadsheet_cell(name) for name in header})
        writer.writerows(chain(map(json.loads, waiting), rows))


def _rows(report: Report, by_sentence: bool) -> Iterator[Row]:
    common: Row = {
        "source": spreadsheet_cell(report.source or ""),
        "id": spreadsheet_cell(report.id or ""),
        "status": report.status,
        "language": report.language,
        "model": spreadsheet_cell(report.model.name if report.model else ""),
        "warnings": spreadsheet_cell(" ".join(report.warnings)),
        "message": spreadsheet_cell(report.message or ""),
    }
    if not (by_sentence and report.sentences):
        scores = _scores(report.difficulty, report.levels)
        yield {**common, **scores, **report.counts, **report.formulas}
        return
    for sentence in report.sentences:
        yield {
            **common,
            "line": sentence.line,
            "start": sentence.start,
            "end": sentence.end,
            "text": spreadsheet_cell(sentence.text),
            "reasons": spreadsheet_cell(" ".join(reason.message for reason in sentence.reasons)),
            **_scores(sentence.difficulty, sentence.levels),
        }


def _scores(difficulty: float | None, levels: Mapping[str, Level]) -> Row:
    row: Row = {"difficulty": difficulty}
    for name, level in levels.items():
        row[name] = level.label if _NUMBER.fullmatch(level.label) else spreadsheet_cell(level.label)
        row[f"{name}_value"] = level.value
        row[f"{name}_low"], row[f"{name}_high"] = level.interval
    return row
