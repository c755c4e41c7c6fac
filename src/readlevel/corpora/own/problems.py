"""Telling the user about several bad rows at once, so that one round of fixes is enough."""

from collections.abc import Sequence

from readlevel.core.errors import DataError

_SHOWN = 5


def refuse(problems: Sequence[str], fix: str = "") -> None:
    """Raise a `DataError` that lists the first problems and ends with `fix`, if there are any."""
    if not problems:
        return
    lines = list(problems[:_SHOWN])
    if len(problems) > _SHOWN:
        lines.append(f"… and {len(problems) - _SHOWN} more.")
    raise DataError((" " if len(lines) == 1 else "\n").join([*lines, fix]).rstrip())


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def quoted(cell: str) -> str:
    """A cell for a message. A label column chosen by mistake may hold whole texts."""
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
