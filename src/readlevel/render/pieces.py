"""Output in pieces: any process renders some reports, and one process joins the pieces."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Protocol, TextIO

from readlevel.assessment.report import Report
from readlevel.core.scale import Scale

_SPOOL_BYTES = 8_000_000


@dataclass(slots=True)
class Scored:
    """A report, its model's scales, and the cells of its row if those are written back."""

    report: Report
    scales: Sequence[Scale] = ()
    cells: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Piece:
    """Rendered reports. A piece of a table has `columns`, each with its kind of value."""

    data: bytes
    columns: dict[str, int] = field(default_factory=dict)

    def dump(self, file: IO[bytes]) -> None:
        file.write(json.dumps([len(self.data), self.columns]).encode() + b"\n")
        file.write(self.data)

    @classmethod
    def load(cls, file: IO[bytes]) -> "Piece":
        size, columns = json.loads(file.readline())
        return cls(file.read(size), columns)


class Format(Protocol):
    """Where the reports were cut into pieces leaves no trace in the output."""

    def render(self, scored: Sequence[Scored]) -> Piece: ...

    def write(self, pieces: Iterable[Piece], file: TextIO) -> None:
        """`file` was opened with `newline=""`."""


@contextmanager
def repeatable(pieces: Iterable[Piece]) -> Iterator[Iterable[Piece]]:
    """Pieces that can be read twice. Those of a stream wait on disk."""
    if not isinstance(pieces, Iterator):
        yield pieces
        return
    with tempfile.SpooledTemporaryFile(_SPOOL_BYTES) as file:
        yield _Spool(file, pieces)


class _Spool:
    def __init__(self, file: IO[bytes], pieces: Iterable[Piece]) -> None:
        self._file, self._count = file, 0
        for piece in pieces:
            piece.dump(file)
            self._count += 1

    def __iter__(self) -> Iterator[Piece]:
        self._file.seek(0)
        return (Piece.load(self._file) for _ in range(self._count))
