"""From a corpus of the grid to its checked texts and folds."""

from dataclasses import replace

import numpy as np

from readlevel.core.errors import DataError
from readlevel.corpora import load_dataset
from readlevel.corpora.catalogue import origins_of
from readlevel.evaluation.experiment.grid import Corpus
from readlevel.evaluation.experiment.protocols import (
    AUTHORS_FOLDS,
    Folds,
    authors_folds,
    clean_folds,
    eight_one_one,
)
from readlevel.training.checks import check_training_data


def load_folds(corpus: Corpus, protocol: str, count: int) -> Folds:
    """Raises a DataError for data that cannot teach. The published protocol ignores `count`."""
    loaded = load_dataset(
        (protocol == "clean" and corpus.clean_data) or corpus.data,
        text_column=corpus.text_column,
        label_column=corpus.label_column,
        group_column=corpus.group_column,
        levels=corpus.levels,
    )
    if loaded.scale.is_numeric:
        raise DataError(
            f"{loaded.name} is labelled with scores, and these losses need levels. "
            "Round the labels, or list the `levels` of this corpus."
        )
    if protocol == "published" and origins_of(loaded) and loaded.name in AUTHORS_FOLDS:
        return authors_folds(loaded.name, replace(loaded, warnings=()))
    dataset, _ = check_training_data(loaded, corpus.lang)
    folds = clean_folds(dataset, count) if protocol == "clean" else eight_one_one(dataset)
    if len(folds.labels) < 2:
        raise DataError(f"{dataset.name}: every label rounds to one level. Add other levels.")
    place_of = {id(example): place for place, example in enumerate(loaded.examples)}
    return replace(folds, places=np.array([place_of[id(each)] for each in dataset.examples]))
