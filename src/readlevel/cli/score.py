"""`readlevel score`: how hard texts are, and which sentences to fix."""

import argparse
import signal
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from readlevel.batch.scorer import Job
from readlevel.cli import formats
from readlevel.cli.bulk import Interrupted, score_in_parts, why_not_resumable
from readlevel.cli.inputs import Reader, choose_sources
from readlevel.cli.main import FAILED
from readlevel.cli.messages import fail
from readlevel.cli.options import (
    add_paths,
    add_reading_options,
    add_table_options,
    add_worker_options,
    read_glossaries,
)
from readlevel.cli.streaming import Stream
from readlevel.cli.tally import conclude
from readlevel.core.errors import UsageError
from readlevel.models.store import folder_of
from readlevel.render.pieces import Scored

_MOST_SHOWN_IN_FULL = 3
_SORTED_AT_ONCE = 1_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_paths(parser)
    add_reading_options(parser)
    add("--sentences", action="store_true", help="list every sentence, with its level and reasons")
    add_table_options(parser)
    add("--keep-columns", action="store_true", help="write a table's own columns with the results")
    add("--sort", action="store_true", help="easiest first")
    add("--format", choices=formats.FORMATS, help="default: by the extension of --out, else text")
    add("--out", metavar="FILE", type=Path, help="write here, and not to standard output")
    add_worker_options(parser, "the number of processes; -1 for one on each core (default: 1)")
    add("--resume", action="store_true", help="go on with an interrupted job for the same --out")


def run(options: argparse.Namespace) -> int:
    options.format = options.format or formats.format_of(options.out)
    reader = Reader(options.encoding, options.text_column, options.id_column, options.keep_columns)
    of_model = folder_of(options.model).rglob("*") if options.model else ()
    sources = choose_sources(options, reader, options.out, chain(options.known_words, of_model))
    formats.check_format(options, sources)
    is_few = len(sources) <= _MOST_SHOWN_IN_FULL and not any(each.is_table for each in sources)
    is_bulk = bool(options.ray or options.resume)
    is_ranked = is_bulk or not is_few or (options.sort and len(sources) > 1)
    in_full = options.format == "text" and (options.sentences or not is_ranked)
    is_page = options.format == "html"
    job = Job(
        options.lang,
        options.model,
        options.encoding,
        sentences=options.sentences or is_page or in_full,
        grammar=options.sentences,
        known_words=tuple(read_glossaries(options.known_words)),
    )
    format = formats.format_for(options, is_few=is_few)
    holds_reports = in_full or is_page or options.sort
    obstacle = why_not_resumable(options.out, sources)
    _check_bulk(options, holds_reports, obstacle)
    if is_bulk or not (holds_reports or is_few or obstacle):
        try:
            summary = score_in_parts(job, format, reader, sources, options)
        except Interrupted as interruption:
            fail(str(interruption))
            return 128 + signal.SIGINT
    else:
        stream = Stream(job, reader, sources, options)
        with stream.output(shows_progress=not is_few) as file:
            if is_page:
                formats.write_page(stream.reports(), file)
            elif in_full:
                formats.show_in_full(stream.reports(), file, every_sentence=options.sentences)
            elif options.sort:
                format.write(map(format.render, _in_batches(list(stream.reports()))), file)
            else:
                format.write(stream.rendered(format.render), file)
        summary = stream.summary
    conclude(options.out, summary)
    return FAILED if summary.failed or not summary.scored else 0


def _check_bulk(options: argparse.Namespace, holds_reports: bool, obstacle: str | None) -> None:
    if holds_reports and (options.ray or options.resume):
        raise UsageError(
            f"{'--ray' if options.ray else '--resume'} does not go with --sort, with HTML, or with "
            "--sentences as text. Write a table, such as --out scores.csv, and sort that."
        )
    if options.resume and obstacle:
        raise UsageError(obstacle)
    if options.ray:
        from readlevel.batch.cluster.connection import check_address

        check_address(options.ray)


def _in_batches(scored: list[Scored]) -> Iterator[list[Scored]]:
    return (scored[at : at + _SORTED_AT_ONCE] for at in range(0, len(scored), _SORTED_AT_ONCE))
