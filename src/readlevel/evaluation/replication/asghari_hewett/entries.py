"""The stored answers as rows of a table, with the ensembles that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.evaluation.replication.asghari_hewett.plan import FINE_TUNED, Plan, Task
from readlevel.evaluation.replication.asghari_hewett.stored import Answers, Reference
from readlevel.metrics import bootstrap, score_metrics
from readlevel.training.ensemble.weights import learn_weights

# Of the feature model, in the paper's four ensembles.
FIXED_WEIGHTS = (0.7, 0.5, 0.4, 0.3)


@dataclass(frozen=True, slots=True)
class Entry:
    """One system's answers in all folds of a design. `weights` are means over the folds."""

    name: str
    folds: Sequence[Answers]
    weights: Sequence[float] = ()

    def figure(self, metric: str, gold: Floats) -> float:
        """The mean over the folds."""
        return float(
            np.mean([score_metrics(gold[f.rows], f.predicted)[metric] for f in self.folds])
        )

    def rmse_change(self, other: "Entry", reference: Reference) -> tuple[float, float, float]:
        """From `other` to this one, over all rows, with its 95% interval from drawing articles."""
        rows = [row for fold in self.folds for row in fold.rows]
        gold = np.array(reference.gold)[rows]
        ours, theirs = ((each.predicted - gold) ** 2 for each in (self, other))

        def change(drawn: np.ndarray) -> dict[str, float]:
            return {"change": float(np.sqrt(ours[drawn].mean()) - np.sqrt(theirs[drawn].mean()))}

        low, high = bootstrap(change, [reference.articles[row] for row in rows])["change"]
        return change(np.arange(len(rows)))["change"], low, high

    @property
    def predicted(self) -> Floats:
        return np.concatenate([fold.predicted for fold in self.folds])

    @property
    def test(self) -> Floats:
        """The mean answer of the folds' models for each test sentence."""
        mean: Floats = np.mean([fold.test for fold in self.folds], axis=0)
        return mean


def entries_of(plan: Plan, design: str, reference: Reference) -> dict[str, Entry]:
    """By system, in the order of the table. One that lacks a fold is left out."""
    encoder, found = plan.encoder_name, {}
    for system, name in {
        "mean": "Training mean",
        "linear": "Linear",
        "alone": f"{encoder} alone, {plan.recipe}",
        "k-fold": f"{encoder} k-fold, {plan.recipe}",
        FINE_TUNED: f"{encoder} fine-tuned, best epoch",
        "embeddings": "Ridge on features and embeddings",
        "word-complexity": "Linear",
        "linear-augmented": "Linear",
        "alone-augmented": f"{encoder} alone, {plan.recipe}",
    }.items():
        folds = [plan.stored(Task(design, system, n), reference.data) for n in plan.folds(design)]
        if all(folds):
            found[system] = Entry(name, [*filter(None, folds)])
        if system == FINE_TUNED and system in found:
            last = [replace(f, predicted=f.epoch_predictions[-1]) for f in found[system].folds]
            found["last-epoch"] = Entry(f"{encoder} fine-tuned, last epoch", last)

    # The best epoch was chosen on the rows that it is scored on, so no ensemble gets it.
    neural = found.get("last-epoch") or found.get("k-fold")
    if "linear" in found and neural:
        pair, gold = [found["linear"], neural], np.array(reference.gold)
        for weight in FIXED_WEIGHTS:
            name = f"Ensemble {100 * weight:.0f}:{100 - 100 * weight:.0f}"
            fixed = [np.array([weight, 1 - weight])] * len(neural.folds)
            found[name] = replace(_combined(name, pair, fixed), weights=())
        found["learnt"] = _learnt("Ensemble, learnt", pair, gold, design)
        if "embeddings" in found:
            three = [*pair, found["embeddings"]]
            found["learnt-three"] = _learnt("Ensemble with the ridge, learnt", three, gold, design)
    return found


def _learnt(name: str, members: list[Entry], gold: Floats, design: str) -> Entry:
    """On the paper's folds, the weights come from the other folds; elsewhere from inner ones."""
    weights = []
    for number, fold in enumerate(members[0].folds):
        if design == "published":
            others = [[*m.folds[:number], *m.folds[number + 1 :]] for m in members]
            rows = [row for other in others[0] for row in other.rows]
            answers = [[value for other in each for value in other.predicted] for each in others]
        else:
            rows = np.setdiff1d(np.arange(len(gold)), fold.rows).tolist()
            answers = [member.folds[number].inner for member in members]
        weights.append(learn_weights(np.transpose(answers), gold[rows]))
    return _combined(name, members, weights)


def _combined(name: str, members: list[Entry], weights: list[Floats]) -> Entry:
    folds = [
        replace(each[0], predicted=(of_fold @ [fold.predicted for fold in each]).tolist())
        for of_fold, *each in zip(weights, *(member.folds for member in members), strict=True)
    ]
    return Entry(name, folds, np.mean(weights, axis=0).tolist())
