"""A progress bar on standard error."""

import sys
from collections.abc import Generator, Iterable
from typing import TypeVar

Step = TypeVar("Step")


def with_progress(
    steps: Iterable[Step], noun: str, total: int | None
) -> Generator[Step, None, None]:
    """Count `steps` on a bar that goes away at the end. Only a terminal gets one."""
    if not sys.stderr.isatty():
        yield from steps
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from readlevel.render.terminal.console import make_console

    columns = (BarColumn(), MofNCompleteColumn(), noun, TimeElapsedColumn())
    console = make_console(sys.stderr)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(noun, total=total)
        for step in steps:
            bar.advance(task)
            yield step
