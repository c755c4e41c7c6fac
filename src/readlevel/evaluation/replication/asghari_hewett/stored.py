"""The answers of one system on one fold, on disk and with no text in them."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from readlevel.core.errors import DataError

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Answers:
    """`predicted` is for the held-out `rows`, counted from 0, and `test` for the test sentences.

    `data` and `settings` identify what was run. The two lists by epoch start before training.
    """

    data: str
    settings: dict[str, Any]
    rows: list[int]
    predicted: list[float]
    test: list[float]
    epoch_losses: list[float] = field(default_factory=list)
    epoch_predictions: list[list[float]] = field(default_factory=list)
    runtime: str = "cpu"
    cpu_seconds: float = 0.0


def write_answers(path: Path, answers: Answers) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.draft")
    text = json.dumps({"format": FORMAT, **asdict(answers)}, separators=(",", ":"))
    draft.write_text(text + "\n", "utf-8")
    draft.replace(path)


def read_answers(path: Path) -> Answers:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise DataError(f"{path} was written by a newer readlevel. Upgrade to open it.")
        return Answers(**stored)
    except DataError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DataError(f"{path} is damaged. Delete it, and its fold will run again.") from error
