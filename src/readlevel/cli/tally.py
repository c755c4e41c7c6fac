"""Saying what went wrong during a run of `score`, and how it ended."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from readlevel.assessment.report import Report
from readlevel.cli.messages import Notes, say
from readlevel.core.errors import DataError
from readlevel.render.wording import counted, name_of

_MOST_FAILURES = 20


class Tally:
    def __init__(self, out: Path | None) -> None:
        self._out = out
        self._statuses: Counter[str] = Counter()
        self._failures = Notes("readlevel", _MOST_FAILURES)
        self._warnings = Notes("warning")

    @property
    def scored(self) -> int:
        return self._statuses["ok"]

    def watch(self, reports: Iterable[Report]) -> Iterator[Report]:
        for report in reports:
            self._statuses[report.status] += 1
            if report.message:
                self._failures.add(report.source or "", [report.message])
            elif report.warnings:
                self._warnings.add(name_of(report), report.warnings)
            yield report
        if not self.scored and self._out and self._out.is_file():
            self._failures.show()
            # A slip in a path must not cost the results of an earlier run.
            raise DataError(f"Nothing was scored, so {self._out} is left as it was.")

    def conclude(self) -> None:
        """Messages wait for the end, where they break up no table and do not scroll away."""
        self._warnings.show()
        self._failures.show()
        if unshown := self._failures.unshown + self._warnings.unshown:
            where = "--format csv or json has each in its report"
            say(f"{counted(unshown, 'more message')} not shown; {where}.")
        total = self._statuses.total()
        if total == 1 and not self._out:
            return
        failures = ", ".join(
            f"{number:,} {status.replace('_', ' ')}"
            for status, number in self._statuses.items()
            if status != "ok"
        )
        said = f"Scored {f'{self.scored:,} of ' if failures else ''}{counted(total, 'text')}"
        said += f" ({failures})." if failures else "."
        if self._out:
            say(f"{said} Wrote {self._out}.")
        elif failures or not total:
            say(said)
