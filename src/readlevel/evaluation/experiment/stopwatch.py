"""Timing one fold."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self._cpu, self._wall = time.process_time(), time.monotonic()

    def read(self) -> tuple[float, float]:
        """Seconds of CPU, summed over this process's threads, and seconds by the clock."""
        return round(time.process_time() - self._cpu, 2), round(time.monotonic() - self._wall, 2)
