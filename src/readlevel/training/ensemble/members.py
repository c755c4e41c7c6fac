"""The members of an ensemble, each with its answers for rows that it did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.errors import ModelError, UsageError
from readlevel.corpora.catalogue import shares_texts
from readlevel.models.calibration import Curve
from readlevel.models.contract import Model
from readlevel.models.ensemble import Member
from readlevel.models.store import load
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language
from readlevel.training.calibrating import fit_calibration
from readlevel.training.labelled import Labelled
from readlevel.training.methods import METHODS, Order, check_method, train_method


@dataclass(frozen=True, slots=True)
class Candidate:
    """A member whose weight is yet to be set. `values` has a held-out answer for each row."""

    member: Member
    values: Floats
    warnings: list[str]


def make_candidates(
    names: Sequence[str], order: Order, labelled: Labelled, folds: list[Ints]
) -> list[Candidate]:
    """A name is a method, `encoder=NAME`, or a model that exists. All are checked first."""
    orders = {name: _order_for(name, number, order) for number, name in enumerate(names, start=1)}
    existing = {name: _existing(name, order) for name in names if _method(name) not in METHODS}
    for name in [name for name in names if name not in existing]:
        check_method(_method(name), orders[name])
    made: dict[str, Candidate] = {}
    # The slow ones last, so that another's failure costs little.
    for name in sorted(names, key=lambda name: _method(name) == "encoder"):
        order.progress.say(f"Member {len(made) + 1} of {len(names)}: {name}")
        if name in existing:
            made[name] = _adopted(existing[name], order, labelled, folds)
        else:
            trained = train_method(_method(name), orders[name], test_folds=len(folds))
            member = Member(_short(name), trained.model, 0.0)
            made[name] = Candidate(member, trained.held_out.values, [])
    return [made[name] for name in names]


def _method(name: str) -> str:
    return "encoder" if name.startswith("encoder=") else name


def _short(name: str) -> str:
    """Without the folders of the trainer's computer."""
    return name.removeprefix("encoder=").replace("\\", "/").rstrip("/").rpartition("/")[2]


def _order_for(name: str, number: int, order: Order) -> Order:
    chosen = {"encoder": name.removeprefix("encoder=")} if name.startswith("encoder=") else {}
    return replace(order, work=order.work / f"member-{number}", encoder={**order.encoder, **chosen})


def _existing(name: str, order: Order) -> Model:
    try:
        model = load(name)
    except ModelError as error:
        raise UsageError(f"{error} A member may also be {', '.join(METHODS)}.") from error
    if model.info.language != order.language.code:
        raise UsageError(
            f"The member {name} reads {get_language(model.info.language).name}, and the texts are "
            f"in {order.language.name}. Leave it out of --members."
        )
    return model


def _adopted(model: Model, order: Order, labelled: Labelled, folds: list[Ints]) -> Candidate:
    """The model stays as it is. Only the curve from its difficulty to the labels is fitted."""
    difficulty = model.predict(analyse(order.dataset.documents, order.language)).difficulty

    def curve(rows: Ints) -> Curve:
        scored = labelled.scored(rows, difficulty[rows])
        return fit_calibration([scored], [scored]).links[0].curve

    scale, values = labelled.dataset.scale, np.zeros(len(difficulty))
    for rows in folds:
        values[rows] = curve(labelled.without(rows))(difficulty[rows]).clip(scale.low, scale.high)
    flattered = "its weight and the held-out figures are too high"
    warnings = []
    if shares_texts(order.dataset, model.info.corpora):
        warnings.append(f"{model.info.name} learnt from {order.dataset.name}, so {flattered}.")
    elif not model.info.corpora:
        warnings.append(f"If {model.info.name} learnt from any of these texts, {flattered}.")
    return Candidate(Member(model.info.name, model, 0.0, curve(labelled.rows)), values, warnings)
