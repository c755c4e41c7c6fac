"""The answers of one system on one fold, and what they are set against. No text is stored."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from readlevel.core.drafts import write_whole
from readlevel.core.errors import DataError

FORMAT = 1
REFERENCE = "reference.json"
# The paper measures a fold as the mean of the RMSE of batches of this many rows.
BATCH = 8


@dataclass(frozen=True, slots=True)
class Answers:
    """`predicted` is for the held-out `rows`, counted from 0, and `test` for the test sentences.

    `data` and `settings` identify what was run. `inner` has an out-of-fold answer for each of the
    other rows. The two lists by epoch start before training.
    """

    data: str
    settings: dict[str, Any]
    rows: list[int]
    predicted: list[float]
    test: list[float]
    inner: list[float] = field(default_factory=list)
    epoch_losses: list[float] = field(default_factory=list)
    epoch_predictions: list[list[float]] = field(default_factory=list)
    runtime: str = "cpu"
    cpu_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Reference:
    """What a report needs besides the answers.

    `gold` and `articles` are those of the rated rows. `authors` holds their answers for `test_ids`,
    and `linear` those of our feature model of all rows. `rankings` order the features by name.
    """

    data: str
    gold: list[float]
    articles: list[int]
    test_ids: list[str]
    authors: dict[str, list[float]]
    linear: list[float]
    rankings: dict[str, list[str]]


Stored = TypeVar("Stored", Answers, Reference)


def rounded(values: ArrayLike) -> list[float]:
    listed: list[float] = np.asarray(values, np.float64).round(4).tolist()
    return listed


def write(path: Path, stored: Answers | Reference) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"format": FORMAT, **asdict(stored)}, separators=(",", ":"))
    write_whole(path, f"{text}\n".encode())


def read(path: Path, kind: type[Stored]) -> Stored:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise DataError(f"{path} was written by a newer readlevel. Upgrade to open it.")
        return kind(**stored)
    except DataError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DataError(f"{path} is damaged. Delete it, and run the study again.") from error
