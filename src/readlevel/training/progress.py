"""How far a long job is, and how long it has left."""

import time
from collections.abc import Callable
from typing import TextIO

_SECONDS_BETWEEN_LINES = {True: 0.2, False: 30.0}


class Progress:
    """Rewrites one line on a terminal, and adds a line now and then to a log."""

    def __init__(
        self, stream: TextIO | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._stream = stream
        self._clock = clock
        self._is_terminal = stream is not None and stream.isatty()
        self._width = 0
        self.start("", 0)

    def start(self, task: str, total: int, done: int = 0, *, may_stop: bool = False) -> None:
        """`done` was finished by an earlier run, and says nothing about the speed."""
        self._task, self._total, self._may_stop = task, total, may_stop
        self._done = self._done_before = done
        self._started = self._clock()
        self._shown: float | None = None

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        now = self._clock()
        # A job that ends at once needs no line.
        wait = 1.0 if self._shown is None else _SECONDS_BETWEEN_LINES[self._is_terminal]
        if now - (self._started if self._shown is None else self._shown) < wait:
            return
        self._shown = now
        left = (now - self._started) * (self._total - self._done) / (self._done - self._done_before)
        share, limit = self._done / self._total, "at most " * self._may_stop
        self._write(f"{self._task}: {share:.0%}, {limit}{duration(left)} left", passing=True)

    def counter(self, task: str) -> Callable[[int, int], None]:
        """For a job that calls back with the steps done and their total."""
        self.start(task, 0)

        def count(done: int, total: int) -> None:
            self._total = total
            if done > self._done:
                self.advance(done - self._done)

        return count

    def say(self, message: str) -> None:
        self._write(message, passing=False)

    def clear(self) -> None:
        """Takes a passing line off a terminal, before other output."""
        if self._width:
            self._write("", passing=True)

    def _write(self, line: str, *, passing: bool) -> None:
        if self._stream is None:
            return
        if self._is_terminal:
            self._stream.write(f"\r{line:<{self._width}}" + ("\r" if passing else "\n"))
            self._width = len(line) * passing
        else:
            self._stream.write(line + "\n")
        self._stream.flush()


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"
