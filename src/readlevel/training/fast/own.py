"""A fast model of one data set, whose labels become the scale `label`."""

from collections.abc import Callable, Sequence

import numpy as np

from readlevel.core.dataset import Dataset
from readlevel.text.language import Language
from readlevel.training.card import limit_of, write_card
from readlevel.training.direction import FALLING
from readlevel.training.fast.heads import HeadRecipe
from readlevel.training.fast.rows import Rows, to_rows
from readlevel.training.fast.trainer import SUMMARY, FastRecipe, FastTrainer, protocol
from readlevel.training.trained import Trained, describe_own_model, on_own_scale
from readlevel.training.two_heads import count_folds

_SENTENCES = HeadRecipe(15, dense_penalty=10)
_SHORT_FROM_TEXTS = HeadRecipe(8, dense_penalty=10)
# A longer text's n-gram features are means over more words, so each is smaller and less noisy.
_FREEDOM_PER_WORD = 0.25
_MOST_FREEDOM = 200.0


def own_trainer(
    rows: Rows,
    *,
    extra: Sequence[Rows] = (),
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> FastTrainer:
    short = _SHORT_FROM_TEXTS if rows.unit == "text" else _SENTENCES
    freedom = min(_FREEDOM_PER_WORD * float(np.median(rows.extent.words)), _MOST_FREEDOM)
    text = HeadRecipe(freedom, dense_penalty=10)
    recipe = FastRecipe(short, text, linked=(rows.dataset.name,), labels_may_fall=True)
    folds = count_folds(rows.dataset)
    return FastTrainer([rows], recipe, extra=extra, folds=folds, seed=seed, progress=progress)


def train_fast(
    dataset: Dataset,
    language: Language,
    *,
    name: str,
    extra: Dataset | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Trained:
    """`dataset` has passed `check_training_data`. The rows of `extra` only teach.

    `progress` gets the fits done and to do.
    """
    rows = to_rows(on_own_scale(dataset), language)
    extra_rows = [] if extra is None else [to_rows(extra, language)]
    trainer = own_trainer(rows, extra=extra_rows, seed=seed, progress=progress)
    model = trainer.model(describe_own_model(name, dataset, language, extra))
    [held_out] = trainer.held_out()
    limits = [limit_of(rows.unit)]
    warnings = [FALLING] * (trainer.directions() == (-1,)) + held_out.cautions()
    card = write_card(model, SUMMARY, protocol(trainer.folds), [held_out], limits + warnings)
    return Trained(model, card, held_out, warnings)
