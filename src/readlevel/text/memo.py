"""A cache whose hits cost one dictionary look-up and no Python call."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_LONGEST_KEY = 80


class Memo(dict[str, Value]):
    """Remembers `compute(key)`, and starts afresh when full, so that memory stays flat."""

    def __init__(self, compute: Callable[[str], Value], capacity: int = 150_000) -> None:
        super().__init__()
        self._compute = compute
        self._capacity = capacity

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        if len(key) <= _LONGEST_KEY:
            if len(self) >= self._capacity:
                self.clear()
            self[key] = value
        return value
