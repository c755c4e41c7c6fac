"""Which rows an encoder learns from, is stopped by, is calibrated on and is tested on."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Ints
from readlevel.corpora import make_folds
from readlevel.models.calibration import Calibration
from readlevel.models.encoder.network import Network
from readlevel.training.checks import count_groups
from readlevel.training.encoder.averaging import gather
from readlevel.training.encoder.calibrating import calibrate
from readlevel.training.encoder.runs import Run, Runs
from readlevel.training.held_out import HeldOut
from readlevel.training.labelled import Labelled

# With few texts, a tenth of them would tell nothing.
_FEWEST_PARTS, _MOST_PARTS, _TEXTS_A_PART = 6, 10, 30


@dataclass(frozen=True, slots=True)
class Outcome:
    """`protocol` and `note` are sentences for the card."""

    networks: tuple[Network, ...]
    temperatures: tuple[float, ...]
    calibration: Calibration
    held_out: HeldOut
    protocol: str
    note: str


def on_one_split(runs: Runs, labelled: Labelled) -> Outcome:
    *rest, validation, test = _parts(labelled, labelled.rows, runs.choices.seed)
    train = np.sort(np.concatenate(rest))
    run = runs.fit(train, validation)
    calibration = calibrate(labelled.scored(validation, runs.scores(run, validation)))
    held_out = HeldOut.blank(labelled.dataset)
    held_out.record(test, labelled.predict(calibration, test, runs.scores(run, test)), linked=True)
    protocol = (
        f"One seeded split, with the versions of an article in one part: {len(train):,} texts to "
        f"learn from, {len(validation):,} to stop and calibrate on, and {len(test):,} for these "
        "figures alone."
    )
    return Outcome(*gather([run]), calibration, held_out.only(test), protocol, _note_on(run))


def on_folds(runs: Runs, labelled: Labelled, count: int, *, average: bool) -> Outcome:
    """Unless `average`, the folds serve only the figures, and one more network is the model."""
    folds = make_folds(labelled.dataset, count, seed=runs.choices.seed)
    scores = np.zeros(len(labelled.rows))

    def fit(rows: Ints, fold: int | None = None) -> Run:
        *rest, validation = _parts(labelled, rows, runs.choices.seed)
        return runs.fit(np.sort(np.concatenate(rest)), validation, fold)

    def each_fold() -> Iterator[Run]:
        for number, rows in enumerate(folds, start=1):
            runs.progress.say(f"Fold {number} of {count}")
            run = fit(labelled.without(rows), number)
            scores[rows] = runs.scores(run, rows)
            yield run

    if average:
        kept, note = gather(each_fold()), f"It is the average of {count} networks, one a fold."
    else:
        deque(each_fold(), maxlen=0)
        runs.progress.say("All folds")
        last = fit(labelled.rows)
        kept, note = gather([last]), _note_on(last)

    held_out = HeldOut.blank(labelled.dataset)
    for rows in folds:
        others = labelled.without(rows)
        calibration = calibrate(labelled.scored(others, scores[others]))
        held_out.record(rows, labelled.predict(calibration, rows, scores[rows]), linked=True)
    protocol = (
        f"Clean protocol: {count} seeded folds, with the versions of an article in one fold. "
        "Each fold is scored by one network that was trained and stopped on the others."
    )
    return Outcome(
        *kept, calibrate(labelled.scored(labelled.rows, scores)), held_out, protocol, note
    )


def _parts(labelled: Labelled, rows: Ints, seed: int) -> list[Ints]:
    """The first parts get the largest groups, and the first text of a rare level."""
    dataset = labelled.dataset.select(rows.tolist())
    wanted = min(max(len(rows) // _TEXTS_A_PART, _FEWEST_PARTS), _MOST_PARTS)
    count = max(2, min(wanted, count_groups(dataset)))
    return [rows[part] for part in make_folds(dataset, count, seed=seed)]


def _note_on(run: Run) -> str:
    notes = []
    if history := run.fit.losses:
        best = history.index(min(history))
        notes.append(
            f"Epoch {best} did best on the validation texts."
            if best
            else "Training its layers did not help on the validation texts, so they are as they "
            "were."
        )
    if run.gaps:
        notes.append(f"The learnt gaps between levels: {', '.join(f'{g:.2f}' for g in run.gaps)}.")
    return " ".join(notes)
