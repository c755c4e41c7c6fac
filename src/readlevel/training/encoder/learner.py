"""An encoder and a recipe, ready to be trained any number of times."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from readlevel.models.encoder.runtime import Runtime, choose_runtime
from readlevel.models.windows import Text
from readlevel.training.encoder.job import Fit, Job
from readlevel.training.encoder.memory import keep_freed_memory
from readlevel.training.encoder.pooled import PooledLearner
from readlevel.training.encoder.presets import preset_for
from readlevel.training.encoder.recipes import Recipe, StockRecipe
from readlevel.training.encoder.stock import StockLearner
from readlevel.training.progress import Progress


class Learner(Protocol):
    @property
    def runtime(self) -> Runtime: ...

    def read(self, texts: Sequence[str], progress: Progress) -> list[Text]:
        """Does all the work that needs no labels, once for every later fit."""

    def fit(self, job: Job) -> Fit:
        """Starts from the pretrained weights."""

    def close(self) -> None: ...


def make_learner(encoder: str, recipe: Recipe, cache: Path) -> Learner:
    keep_freed_memory()
    if isinstance(recipe, StockRecipe):
        return StockLearner(preset_for(encoder), recipe, choose_runtime())
    return PooledLearner(preset_for(encoder), recipe, choose_runtime(), cache)
