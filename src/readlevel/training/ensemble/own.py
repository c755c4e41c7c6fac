"""An ensemble for one data set, whose labels become the scale `label`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.errors import UsageError
from readlevel.corpora import make_folds
from readlevel.models.calibration import Calibration
from readlevel.models.contract import ModelInfo
from readlevel.models.ensemble import EnsembleModel, Member
from readlevel.training.card import limit_of, write_card
from readlevel.training.direction import FALLING
from readlevel.training.ensemble.members import Candidate, make_candidates
from readlevel.training.ensemble.weights import learn_weights
from readlevel.training.fixed_curve import calibrate_values
from readlevel.training.held_out import HeldOut
from readlevel.training.labelled import Labelled
from readlevel.training.methods import Order
from readlevel.training.trained import Trained, describe_own_model, on_own_scale
from readlevel.training.two_heads import count_folds

# A member with less would cost its full time for no gain that could be measured.
_LEAST_WEIGHT = 0.005
# Members disagree strongly where they are further apart than on this share of the training rows,
# and than one level, or than one point of seven as in Asghari & Hewett (2022).
_USUAL_SHARE = 0.95
_LEAST_GAP_SHARE = 1 / 6


def train_ensemble(order: Order, names: Sequence[str], fixed: Sequence[float] | None) -> Trained:
    """Without `fixed` weights, they are learnt."""
    _check(names, fixed)
    labelled = Labelled.of(on_own_scale(order.dataset), order.language)
    scale = labelled.dataset.scale
    folds = make_folds(order.dataset, count_folds(order.dataset), seed=order.seed)
    candidates = make_candidates(names, order, labelled, folds)
    answers = np.column_stack([candidate.values for candidate in candidates])

    def fit(rows: Ints) -> tuple[Floats, Floats, Calibration]:
        """The weights, the scores that they give to every row, and the calibration."""
        if fixed:
            weights = np.array(fixed) / sum(fixed)
        else:
            weights = learn_weights(answers[rows], labelled.values[rows])
            weights[weights < _LEAST_WEIGHT] = 0
            weights /= weights.sum()
        scores = labelled.direction * answers @ weights
        return weights, scores, calibrate_values(labelled.scored(rows, scores[rows]))

    held_out = HeldOut.blank(labelled.dataset)
    for rows in folds:
        _, scores, calibration = fit(labelled.without(rows))
        held_out.record(rows, labelled.predict(calibration, rows, scores[rows]), linked=True)

    weights, _, calibration = fit(labelled.rows)
    members = tuple(
        replace(candidate.member, weight=weight)
        for candidate, weight in zip(candidates, weights.tolist(), strict=True)
        if weight
    )
    least_gap = _LEAST_GAP_SHARE * (scale.high - scale.low) if scale.is_numeric else 1.0
    usual_gap = float(np.quantile(np.ptp(answers[:, weights > 0], axis=1), _USUAL_SHARE))
    model = EnsembleModel(
        _describe(order, members), calibration, members, max(usual_gap, least_gap)
    )

    warnings = [warning for candidate in candidates for warning in candidate.warnings]
    warnings += [FALLING] * (labelled.direction < 0) + held_out.cautions()
    findings = [_finding(*pair, held_out) for pair in zip(candidates, weights, strict=True)]
    summary = f"An ensemble with {'fixed' if fixed else 'learnt'} weights."
    protocol = (
        f"Clean protocol: {len(folds)} seeded folds, with the versions of an article in one fold. "
        "Each fold is scored by members trained on the others. Its weights and intervals come "
        "from the other folds' answers, whose members saw it, so the figures may be slightly high."
    )
    limits = [limit_of(labelled.unit), "The limits and terms of each member apply too.", *warnings]
    card = write_card(model, summary, protocol, [held_out], limits, findings)
    return Trained(model, card, held_out, warnings, findings)


def _check(names: Sequence[str], fixed: Sequence[float] | None) -> None:
    if len(names) < 2 or len(set(names)) < len(names):
        raise UsageError("--members takes two or more different members, such as fast,linguistic.")
    if fixed and len(fixed) != len(names):
        raise UsageError(
            f"--weights has {len(fixed)} numbers for {len(names)} members ({', '.join(names)}). "
            "Give one for each."
        )


def _describe(order: Order, members: Sequence[Member]) -> ModelInfo:
    """The terms of a member that learnt elsewhere carry over."""
    own = describe_own_model(order.name, order.dataset, order.language, order.extra)
    others = [member.model.info for member in members if member.curve]
    allowed = {info.commercial_use for info in (own, *others)}
    return replace(
        own,
        terms="; ".join([own.terms, *(f"for {info.name}, {info.terms}" for info in others)]),
        commercial_use=False if False in allowed else None if None in allowed else True,
        corpora=[*dict.fromkeys(name for info in (own, *others) for name in info.corpora)],
    )


def _finding(candidate: Candidate, weight: float, of_all: HeldOut) -> str:
    figures = replace(of_all, values=candidate.values).figures()
    alone = f"accuracy {figures.get('accuracy', 0):.3f}, MAE {figures['mae']:.3f}"
    if "rmse" in figures:
        alone = f"RMSE {figures['rmse']:.3f}, mapped RMSE {figures['mapped_rmse']:.3f}"
    share = f"weight {weight:.2f}" if weight else "weight 0, so it is left out"
    return f"Member {candidate.member.name}: {share}. Alone, it has {alone}."
