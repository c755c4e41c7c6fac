"""Running any fold of a grid, in this process or in a cluster's worker."""

import socket
from collections.abc import Mapping
from pathlib import Path

import platformdirs

from readlevel.core.errors import ModelError
from readlevel.evaluation.experiment.baseline_folds import BaselineFolds
from readlevel.evaluation.experiment.encoder_folds import EncoderFolds
from readlevel.evaluation.experiment.grid import Grid
from readlevel.evaluation.experiment.protocols import Folds
from readlevel.evaluation.experiment.results import Cell, FoldResult
from readlevel.training.progress import Progress

# A cell, and the number of one of its folds.
Task = tuple[Cell, int]


def shared_work(cell: Cell) -> tuple[str, str, str, str]:
    return cell.protocol, cell.corpus, cell.recipe, cell.encoder


class FoldRunner:
    """It keeps an encoder, and the texts that it has read, while the next fold can use them.

    `home` names the machine that has the grid's folder, if this may be another.
    """

    def __init__(
        self,
        grid: Grid,
        folds: Mapping[tuple[str, str], Folds],
        progress: Progress,
        home: str | None = None,
    ) -> None:
        self._grid, self._folds, self._progress, self._home = grid, folds, progress, home
        self._trainer: BaselineFolds | EncoderFolds | None = None
        self._work: object = None

    def __call__(self, task: Task) -> FoldResult:
        cell, fold = task
        if self._trainer is None or self._work != shared_work(cell):
            self.close()
            self._trainer, self._work = self._trainer_for(cell), shared_work(cell)
        return self._trainer.run(cell, fold)

    def close(self) -> None:
        if self._trainer:
            self._trainer.close()
        self._trainer = None

    def _trainer_for(self, cell: Cell) -> BaselineFolds | EncoderFolds:
        folds = self._folds[cell.protocol, cell.corpus]
        if cell.is_baseline:
            return BaselineFolds(folds)
        source = next(each.source for each in self._grid.encoders if each.name == cell.encoder)
        if Path(source).is_absolute() and not Path(source).is_dir():
            raise ModelError(
                f"The encoder {source} is not on {socket.gethostname()}. Copy it there."
            )
        return EncoderFolds(folds, source, cell.recipe, self._cache(), self._progress)

    def _cache(self) -> Path:
        folder = self._grid.out / ".cache"
        if self._home not in (None, socket.gethostname()):
            # Two machines cannot share an SQLite file.
            folder = platformdirs.user_cache_path("readlevel") / "frozen" / socket.gethostname()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n", "utf-8")
        return folder / "frozen.sqlite"
