"""Saying what went wrong during a run of `score`, and how it ended."""

from pathlib import Path

from readlevel.batch.summary import Summary
from readlevel.cli.messages import say, warn
from readlevel.core.errors import DataError
from readlevel.render.wording import counted


def keep_earlier_results(out: Path | None, summary: Summary) -> None:
    """A slip in a path must not cost the results of an earlier run."""
    if not summary.scored and out and out.is_file():
        _show_failures(summary)
        raise DataError(f"Nothing was scored, so {out} is left as it was.")


def conclude(out: Path | None, summary: Summary) -> None:
    """Messages wait for the end, where they break up no table and do not scroll away."""
    for warning in summary.warnings:
        warn(warning)
    _show_failures(summary)
    if unshown := summary.messages - len(summary.warnings) - len(summary.failures):
        where = "--format csv or json has each in its report"
        say(f"{counted(unshown, 'more message')} not shown; {where}.")
    total = summary.total
    if total == 1 and not out:
        return
    failures = ", ".join(
        f"{number:,} {status.replace('_', ' ')}"
        for status, number in summary.statuses.items()
        if status != "ok"
    )
    said = f"Scored {f'{summary.scored:,} of ' if failures else ''}{counted(total, 'text')}"
    said += f" ({failures})." if failures else "."
    if out:
        say(f"{said} Wrote {out}.")
    elif failures or not total:
        say(said)


def _show_failures(summary: Summary) -> None:
    for failure in summary.failures:
        say(f"readlevel: {failure}")
