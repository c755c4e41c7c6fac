"""Finished folds on disk: one JSON Lines file for each cell of the grid, with no text in it."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from readlevel.core.drafts import write_whole
from readlevel.core.errors import DataError

FORMAT = 1


@dataclass(frozen=True, slots=True, order=True)
class Cell:
    """A baseline has the recipe "baseline", the encoder "none", and its name as the loss."""

    protocol: str
    recipe: str
    corpus: str
    encoder: str
    loss: str
    seed: int

    def __str__(self) -> str:
        system = self.loss if self.is_baseline else f"{self.recipe} {self.encoder} {self.loss}"
        return f"{self.corpus} ({self.protocol}), {system}, seed {self.seed}"

    @property
    def is_baseline(self) -> bool:
        return self.recipe == "baseline"


@dataclass(frozen=True, slots=True)
class FoldResult:
    """`rows` are the test texts' places in the corpus. They and the levels count from 0.

    `groups` is empty unless some texts belong together, as the versions of an article do.
    `data` and `settings` identify what was run. `validation` holds the metrics on which α and β
    are chosen. `cpu_seconds`, summed over threads, is the time that other programs do not change.
    """

    fold: int
    data: str
    settings: dict[str, Any]
    rows: list[int]
    gold: list[int]
    predicted: list[int]
    groups: list[int] = field(default_factory=list)
    probabilities: list[list[float]] = field(default_factory=list)
    validation: dict[str, float] = field(default_factory=dict)
    epoch_losses: list[float] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    runtime: str = "cpu"
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path_of(self, cell: Cell) -> Path:
        parent = self.folder / "folds" / cell.protocol / cell.recipe / cell.corpus / cell.encoder
        return parent / f"{cell.loss}.seed{cell.seed}.jsonl"

    def read(self, cell: Cell) -> dict[int, FoldResult]:
        path = self.path_of(cell)
        return {result.fold: result for result in _read(path)} if path.exists() else {}

    def add(self, cell: Cell, result: FoldResult) -> None:
        """Drops the folds of other data or settings. A kill leaves the file old or new, whole."""
        results = {
            fold: each
            for fold, each in (self.read(cell) | {result.fold: result}).items()
            if (each.data, each.settings) == (result.data, result.settings)
        }
        lines = (
            json.dumps({"format": FORMAT, **asdict(results[fold])}, separators=(",", ":"))
            for fold in sorted(results)
        )
        path = self.path_of(cell)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, "".join(f"{line}\n" for line in lines).encode())


def _read(path: Path) -> Iterator[FoldResult]:
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            stored = json.loads(line)
            version = stored.pop("format")
            result = FoldResult(**stored) if version <= FORMAT else None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DataError(
                f"{path}:{number} is damaged. Delete the line, and its fold will run again."
            ) from error
        if result is None:
            raise DataError(f"{path} was written by a newer readlevel. Upgrade to open it.")
        yield result
