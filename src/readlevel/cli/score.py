"""`readlevel score`: how hard texts are, and which sentences to fix."""

import argparse
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TextIO

from readlevel.assessment.assessor import Assessor
from readlevel.assessment.report import Report
from readlevel.assessment.scoring import all_sentences
from readlevel.cli.inputs import Reader, Source, find_sources
from readlevel.cli.main import FAILED
from readlevel.cli.messages import say
from readlevel.cli.options import add_reading_options, input_path, read_glossaries
from readlevel.cli.output import open_output, refuse_overwriting
from readlevel.cli.progress import with_progress
from readlevel.cli.tally import Tally
from readlevel.core.errors import UsageError
from readlevel.core.scale import Scale
from readlevel.render.json import write_json, write_json_lines
from readlevel.render.wording import counted, listed

_FORMATS = ("text", "json", "jsonl", "csv", "html")
_FORMAT_OF_EXTENSION = {f".{name}": name for name in _FORMATS} | {
    ".ndjson": "jsonl",
    ".htm": "html",
}
_UNWRITTEN_EXTENSIONS = (".docx", ".ods", ".odt", ".parquet", ".pdf", ".tsv", ".xls", ".xlsx")
_MOST_SHOWN_IN_FULL = 3
_STDIN_DESCRIPTOR = 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=input_path,
        metavar="PATH",
        help="a file, a folder, a table, or - for standard input",
    )
    add_reading_options(parser)
    add("--sentences", action="store_true", help="list every sentence, with its level and reasons")
    add("--text-column", metavar="C", help="a table's column of texts (default: text)")
    add("--id-column", metavar="C", help="a table's column of ids (default: id, if there is one)")
    add("--stdin-name", metavar="NAME", help="read standard input as such a file, as in page.md")
    add("--sort", action="store_true", help="easiest first")
    add("--format", choices=_FORMATS, help="default: by the extension of --out, else text")
    add("--out", metavar="FILE", type=Path, help="write here, and not to standard output")


def run(options: argparse.Namespace) -> int:
    format = options.format or _format_of(options.out)
    reader = Reader(options.encoding, options.text_column, options.id_column)
    sources = _sources(options, reader)
    has_tables = any(source.is_table for source in sources)
    is_few = len(sources) <= _MOST_SHOWN_IN_FULL and not has_tables
    in_full = options.sentences or (is_few and not (options.sort and len(sources) > 1))
    needs_sentences = options.sentences or format == "html" or (format == "text" and in_full)
    assessor = Assessor(
        options.lang,
        options.model,
        sentences=all_sentences if needs_sentences else None,
        known_words=read_glossaries(options.known_words),
    )
    tally = Tally(options.out)
    with open_output(options.out, for_people=format == "text") as file, ExitStack() as stack:
        reports: Iterable[Report] = tally.watch(assessor.reports(reader.items(sources)))
        if not is_few and not file.isatty():
            total = None if has_tables else len(sources)
            reports = stack.enter_context(closing(with_progress(reports, "texts", total)))
        if options.sort:
            reports = sorted(reports, key=_rank)
        if format == "text":
            _show(reports, file, assessor, in_full=in_full, every_sentence=options.sentences)
        else:
            _write(reports, file, format, options, is_few=is_few)
    tally.conclude()
    return FAILED if reader.failed or not tally.scored else 0


def _format_of(out: Path | None) -> str:
    extension = out.suffix.lower() if out else ""
    if extension in _UNWRITTEN_EXTENSIONS:
        raise UsageError(
            f"readlevel does not write {extension} files. End --out in .csv for a spreadsheet, "
            "in .html for a page to print, or in .json, .jsonl or .txt."
        )
    return _FORMAT_OF_EXTENSION.get(extension, "text")


def _sources(options: argparse.Namespace, reader: Reader) -> list[Source]:
    sources, others = [], []
    for source in find_sources(options.paths, options.stdin_name):
        if reader.holds_texts(source):
            sources.append(source)
        else:
            others.append(source.name)
    if others:
        say(f"skipped {counted(len(others), 'table')} with no text column: {listed(others, 3)}.")
    if not sources:
        raise UsageError(
            f"There is nothing to score in {listed(options.paths, 3)}. readlevel reads plain text, "
            "Markdown, HTML, reStructuredText, and tables with a text column (see --text-column)."
        )
    if (options.text_column or options.id_column) and not any(s.is_table for s in sources):
        raise UsageError(
            "--text-column and --id-column are for tables, and no input is one. "
            "For a table on standard input, add --stdin-name rows.csv or the like."
        )
    inputs = [source.path or _STDIN_DESCRIPTOR for source in sources]
    refuse_overwriting(options.out, [*inputs, *options.known_words])
    return sources


def _rank(report: Report) -> tuple[bool, str, float]:
    """The difficulties of two models do not compare, so each model's texts stay together."""
    return not report.model, report.model.name if report.model else "", report.difficulty or 0


def _show(
    reports: Iterable[Report],
    file: TextIO,
    assessor: Assessor,
    *,
    in_full: bool,
    every_sentence: bool,
) -> None:
    from readlevel.render.terminal.console import make_console
    from readlevel.render.terminal.ranking import show_ranking
    from readlevel.render.terminal.report import show_report

    def scales_of(report: Report) -> Sequence[Scale]:
        return assessor.model_for(report.language or "").scales

    console = make_console(file)
    if not in_full:
        show_ranking(console, reports, scales_of)
        return
    for place, report in enumerate(report for report in reports if report.status == "ok"):
        console.line(2 if place else 0)
        show_report(console, report, scales_of(report), every_sentence=every_sentence)


def _write(
    reports: Iterable[Report],
    file: TextIO,
    format: str,
    options: argparse.Namespace,
    *,
    is_few: bool,
) -> None:
    if format == "html":
        from readlevel.render.html import render_html

        file.write(render_html(reports))
    elif format == "csv":
        from readlevel.render.csv import write_csv

        write_csv(
            reports,
            file,
            by_sentence=options.sentences,
            one_model=bool(options.lang or options.model),
            for_spreadsheet=bool(options.out),
        )
    elif format == "json":
        write_json(reports, file, indent=2 if is_few else None)
    else:
        write_json_lines(reports, file)
