"""The settings of each way to train. Stored results record them, and are void when they change."""

from collections.abc import Mapping
from dataclasses import dataclass

from readlevel.core.errors import UsageError


@dataclass(frozen=True, slots=True)
class Schedule:
    """AdamW, with a linear warm-up over a share of the steps, and a linear fall to 0.

    With `patience`, the best epoch on the validation rows is kept, and training stops after so
    many epochs without a better one. Otherwise the last is kept. A `learning_rate` of None
    means the encoder's own.
    """

    epochs: int
    batch_size: int
    learning_rate: float | None
    warmup: float
    weight_decay: float
    epsilon: float
    clip: float | None = None
    patience: int | None = None


@dataclass(frozen=True, slots=True)
class StockRecipe:
    """All layers under the stock classifier, on the first `window` tokens of each text."""

    window: int
    schedule: Schedule


@dataclass(frozen=True, slots=True)
class HeadSchedule:
    """Adam at a rate of `step_size` ÷ features. It stops after `patience` steps without gain."""

    steps: int = 300
    step_size: float = 0.75
    patience: int = 50


@dataclass(frozen=True, slots=True)
class PooledRecipe:
    """A linear head on the mean token of the whole text, read in windows.

    The lowest `frozen_share` of the layers stay as they are, the next `trained_layers` follow the
    `schedule` once the head is fitted, and the rest are dropped.
    """

    window: int
    frozen_share: float
    head: HeadSchedule
    trained_layers: int = 0
    windows_a_step: int | None = None
    schedule: Schedule | None = None


@dataclass(frozen=True, slots=True)
class FirstWindowRecipe(PooledRecipe):
    """The same on the first window alone, which is far cheaper where texts are long."""


Recipe = StockRecipe | PooledRecipe

RECIPES: Mapping[str, Recipe] = {
    "default": PooledRecipe(
        window=256,
        frozen_share=0.5,
        head=HeadSchedule(),
        trained_layers=2,
        windows_a_step=2,
        schedule=Schedule(
            epochs=4,
            batch_size=8,
            learning_rate=None,
            warmup=0.1,
            weight_decay=0.01,
            epsilon=1e-6,
            clip=1.0,
            patience=1,
        ),
    ),
    "frozen": PooledRecipe(window=256, frozen_share=0.5, head=HeadSchedule()),
    "frozen-512": FirstWindowRecipe(window=512, frozen_share=0.5, head=HeadSchedule()),
    "paper": StockRecipe(
        window=512,
        schedule=Schedule(
            epochs=3, batch_size=8, learning_rate=None, warmup=0.1, weight_decay=0.01, epsilon=1e-6
        ),
    ),
}

# For scores, "paper" means Asghari & Hewett (2022), and for levels Lim & Lee (2024).
_PAPER_FOR_SCORES = StockRecipe(
    window=512,
    schedule=Schedule(
        epochs=10,
        batch_size=8,
        learning_rate=5e-5,
        warmup=0.0,
        weight_decay=0.0,
        epsilon=1e-8,
        clip=1.0,
        patience=10,
    ),
)


def get_recipe(name: str, *, scores: bool = False) -> Recipe:
    if name not in RECIPES:
        raise UsageError(f"There is no recipe named {name!r}. Use one of {', '.join(RECIPES)}.")
    return _PAPER_FOR_SCORES if scores and name == "paper" else RECIPES[name]
