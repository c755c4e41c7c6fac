"""A run of `score` whose results go straight to the output."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import TextIO

from readlevel.batch.scorer import Content, Job, Part, Scorer
from readlevel.batch.shares import cut
from readlevel.batch.summary import Summary
from readlevel.cli.inputs import Reader, Source
from readlevel.cli.output import open_output
from readlevel.cli.progress import progress_bar
from readlevel.cli.tally import keep_earlier_results
from readlevel.render.pieces import Scored
from readlevel.render.wording import rank_of


class Stream:
    """Ask for the results inside `output`, which ends the workers and the progress bar."""

    def __init__(
        self, job: Job, reader: Reader, sources: Sequence[Source], options: argparse.Namespace
    ) -> None:
        self.summary = Summary()
        self._job, self._reader, self._sources, self._options = job, reader, sources, options
        self._running = ExitStack()

    @contextmanager
    def output(self, *, shows_progress: bool) -> Iterator[TextIO]:
        for_people = self._options.format == "text"
        with open_output(self._options.out, for_people=for_people) as file, self._running:
            bar = progress_bar("texts", is_wanted=shows_progress and not file.isatty())
            self._advance = self._running.enter_context(bar)
            yield file

    def reports(self) -> Iterable[Scored]:
        scored = chain.from_iterable(self.rendered(list))
        return (
            sorted(scored, key=lambda each: rank_of(each.report)) if self._options.sort else scored
        )

    def rendered(self, render: Callable[[list[Scored]], Content]) -> Iterator[Content]:
        shares = cut(self._reader.entries(self._sources))
        parts: Iterable[Part[Content]]
        if (self._options.jobs or 1) == 1:
            parts = map(Scorer(self._job, render).part, shares)
        else:
            # Only now, as multiprocessing would slow the start for a single text.
            from readlevel.batch.pool import score_shares

            pool = score_shares(self._job, render, shares, self._options.jobs)
            parts = self._running.enter_context(closing(pool))
        for part in parts:
            self.summary.add(part.summary)
            self._advance(part.summary.total, self._reader.expected)
            yield part.content
        keep_earlier_results(self._options.out, self.summary)
