"""scikit-learn's `X`, when it is a column of texts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from readlevel.core.errors import DataError

Texts = Iterable[Any]


class TakesTexts(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


def as_texts(texts: Texts) -> list[str]:
    """Takes a list, an array, a series, or a table of one column. A missing text is empty."""
    if isinstance(texts, str | bytes):
        raise DataError("X is a single text. Give a list of texts.")
    column = np.asarray(texts if hasattr(texts, "shape") else list(texts), dtype=object)
    if column.ndim != 1 and column.shape[1:] != (1,):
        raise DataError(f"X has the shape {column.shape}. Give only the column of texts.")
    found = []
    for row, text in enumerate(column.ravel().tolist()):
        if not (isinstance(text, str) or is_missing(text)):
            raise DataError(f"X[{row}] is of type {type(text).__name__}. Give raw texts.")
        found.append(str(text) if isinstance(text, str) else "")
    return found


def is_missing(value: object) -> bool:
    """None, NaN, or the NA of pandas, which cannot be compared."""
    return value is None or type(value).__name__ == "NAType" or value != value
