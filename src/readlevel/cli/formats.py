"""The formats that `score` writes."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from readlevel.cli.inputs import Source
from readlevel.cli.messages import warn
from readlevel.core.errors import UsageError
from readlevel.render.pieces import Format, Scored

FORMATS = ("text", "json", "jsonl", "csv", "xlsx", "parquet", "html")
_FORMAT_OF_EXTENSION = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".htm": "html"}
_UNWRITTEN_EXTENSIONS = (".docx", ".ods", ".odt", ".pdf", ".tsv", ".xls", ".xlsm")


def format_of(out: Path | None) -> str:
    extension = out.suffix.lower() if out else ""
    if extension in _UNWRITTEN_EXTENSIONS:
        raise UsageError(
            f"readlevel does not write {extension} files. End --out in .xlsx or .csv for a "
            "spreadsheet, in .html for a page to print, or in .json, .jsonl, .parquet or .txt."
        )
    return _FORMAT_OF_EXTENSION.get(extension, "text")


def check_format(options: argparse.Namespace, sources: Sequence[Source]) -> None:
    if options.format in ("xlsx", "parquet") and not options.out:
        raise UsageError(f"--format {options.format} needs a file. Add --out FILE.")
    if options.keep_columns and options.format in ("text", "html"):
        raise UsageError("--keep-columns needs a table to write to. Add --out scores.xlsx or .csv.")
    if options.keep_columns and not any(source.is_table for source in sources):
        raise UsageError("--keep-columns is for tables, and no input is one. Leave it out.")


def format_for(options: argparse.Namespace, *, is_few: bool) -> Format:
    """For all but the HTML page and the full view, which need their reports at hand."""
    match options.format:
        case "csv":
            from readlevel.render.csv import Csv

            same_columns = bool(options.lang or options.model) and not options.keep_columns
            return Csv(options.sentences, same_columns, for_spreadsheet=bool(options.out))
        case "xlsx":
            from readlevel.render.xlsx import Xlsx

            return Xlsx(options.sentences, warn)
        case "parquet":
            from readlevel.render.parquet import Parquet

            return Parquet(options.sentences)
        case "json" | "jsonl":
            from readlevel.render.json import JsonLines, JsonList

            return JsonLines() if options.format == "jsonl" else JsonList(2 if is_few else None)
    from readlevel.render.terminal.ranking import Ranking

    return Ranking()


def write_page(scored: Iterable[Scored], file: TextIO) -> None:
    from readlevel.render.html import render_html

    file.write(render_html(each.report for each in scored))


def show_in_full(scored: Iterable[Scored], file: TextIO, *, every_sentence: bool) -> None:
    from readlevel.render.terminal.console import make_console
    from readlevel.render.terminal.report import show_report

    console = make_console(file)
    for place, each in enumerate(each for each in scored if each.report.status == "ok"):
        console.line(2 if place else 0)
        show_report(console, each.report, each.scales, every_sentence=every_sentence)
