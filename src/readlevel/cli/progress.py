"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Takes how many more are done, and the total as far as it is known.
Advance = Callable[[int, int | None], None]


@contextmanager
def progress_bar(noun: str, *, is_wanted: bool = True) -> Iterator[Advance]:
    """A bar that goes away at the end. Only a terminal gets one."""
    if not (is_wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    from readlevel.render.terminal.console import make_console

    count = f"{{task.completed:,.0f}} {noun}"
    columns = (BarColumn(), count, TimeElapsedColumn(), "so far,", TimeRemainingColumn(), "left")
    console = make_console(sys.stderr)
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(noun, total=None)

        def advance(done: int, total: int | None) -> None:
            # A total may be an estimate, and a bar that has reached it would stop its clock.
            completed = bar.tasks[0].completed + done
            bar.update(task, advance=done, total=max(total, completed + 1) if total else None)

        yield advance
