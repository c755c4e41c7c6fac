"""A run of `score` that stores its parts as it goes: one that can be resumed, or one on Ray."""

import argparse
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from readlevel import __version__
from readlevel.batch.fingerprint import (
    digest_of,
    digest_of_inputs,
    digest_of_model,
    parsed_languages,
)
from readlevel.batch.scorer import Job
from readlevel.batch.shares import cut
from readlevel.batch.store import Finished, Store
from readlevel.batch.summary import Summary
from readlevel.cli.inputs import Reader, Source
from readlevel.cli.messages import say, warn
from readlevel.cli.output import check_output, open_output, writing
from readlevel.cli.progress import progress_bar
from readlevel.cli.tally import keep_earlier_results
from readlevel.core.errors import ReadlevelError
from readlevel.render.pieces import Format

_HOW_TO_RESUME = "To go on from here, run it again with --resume."
_OPTIONS = ("lang", "encoding", "text_column", "id_column", "sentences", "keep_columns", "format")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with finished parts kept."""

    def __str__(self) -> str:
        return f"interrupted. {_HOW_TO_RESUME}"


def why_not_resumable(out: Path | None, sources: Sequence[Source]) -> str | None:
    if out is None or (out.exists() and not out.is_file()):
        return "--resume needs --out FILE, beside which a job keeps its finished parts."
    if any(source.is_stream for source in sources):
        return "--resume needs inputs that can be read again. Save the piped input as a file."
    return None


def score_in_parts(
    job: Job, format: Format, reader: Reader, sources: Sequence[Source], options: argparse.Namespace
) -> Summary:
    out: Path | None = options.out
    check_output(out)
    with _store(job, sources, options) as store:
        count = 0
        sizes = _fill(store, job, format, reader, sources, options)
        with writing(out), progress_bar("texts") as advance, closing(sizes):
            for size in sizes:
                count += 1
                advance(size, reader.expected)
        finished = Finished(store, count)
        summary = finished.summary()
        if not summary.scored and out and out.is_file():
            store.remove()
        keep_earlier_results(out, summary)
        # There, the draft of a killed job is cleared away with its parts.
        is_beside = out and store.is_open and store.folder == Store.folder_for(out)
        drafts = store.parts if is_beside else None
        with open_output(out, for_people=options.format == "text", drafts=drafts) as file:
            format.write(finished, file)
    return summary


def _fill(
    store: Store,
    job: Job,
    format: Format,
    reader: Reader,
    sources: Sequence[Source],
    options: argparse.Namespace,
) -> Generator[int, None, None]:
    if not options.ray:
        from readlevel.batch.pool import fill_store

        shares = cut(reader.entries(sources))
        return fill_store(store, job, format.render, shares, options.jobs or 1)
    from readlevel.batch.cluster.scoring import fill_store_on_ray
    from readlevel.batch.cluster.worker import Order

    # A folder stands for its files.
    named = (Source.named(argument) for argument in options.paths)
    inputs = [
        each.path for each in named if each.path and each.path.exists() and not each.is_stream
    ]
    order = Order(
        job, format.render, store, inputs, digest_of_model(job.model), parsed_languages(job)
    )
    return fill_store_on_ray(order, reader.entries_or_slices(sources), options.ray, options.jobs)


@contextmanager
def _store(job: Job, sources: Sequence[Source], options: argparse.Namespace) -> Iterator[Store]:
    """It outlasts the run only if there is something to resume."""
    if why_not_resumable(options.out, sources):
        out = options.out
        beside = out.parent if out and (out.is_file() or not out.exists()) else None
        with tempfile.TemporaryDirectory(prefix=".readlevel-", dir=beside) as folder:
            yield Store(Path(folder, "job").resolve(), {})
        return
    store = Store(Store.folder_for(options.out), _fingerprint(job, sources, options))
    if options.resume and store.holds_a_job():
        store.resume()
        say(f"Resuming the job in {store.folder}.")
    elif options.resume:
        say(f"No job for {options.out} is unfinished, so this one starts at the beginning.")
    elif store.holds_a_job():
        warn(f"An unfinished job for {options.out} is started anew, as --resume is not given.")
    try:
        yield store
    except BaseException as error:
        if store.is_open and not store.has_parts():
            store.remove()
        elif store.is_open and isinstance(error, KeyboardInterrupt):
            raise Interrupted from error
        elif store.is_open and isinstance(error, ReadlevelError):
            raise ReadlevelError(f"{error} {_HOW_TO_RESUME}") from error
        raise
    store.remove()


def _fingerprint(
    job: Job, sources: Sequence[Source], options: argparse.Namespace
) -> dict[str, str]:
    return {
        "the version of readlevel": __version__,
        "the input": digest_of_inputs(source.path for source in sources if source.path),
        "the model": digest_of_model(job.model),
        "the glossary": digest_of(job.known_words),
        "the use of spaCy": str(parsed_languages(job)),
        # Ray's workers take larger shares.
        "the use of --ray": str(bool(options.ray)),
        **{f"--{name.replace('_', '-')}": str(getattr(options, name)) for name in _OPTIONS},
    }
