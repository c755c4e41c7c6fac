"""One way of predicting, with its stored folds, and the statistics on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.evaluation.experiment.results import FoldResult
from readlevel.metrics import bootstrap, level_metrics, mcnemar

# The metrics that McNemar's test applies to, with the error that each still counts as right.
TESTED = {"accuracy": 0, "adjacent_accuracy": 1}
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class System:
    """A loss or a baseline. `runs` holds all the folds, in order, for each seed."""

    name: str
    runs: Mapping[int, Sequence[FoldResult]]
    note: str = ""

    @property
    def folds(self) -> list[FoldResult]:
        return [fold for folds in self.runs.values() for fold in folds]

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """Each metric for each seed: the plain mean over the folds, as in the paper."""
        of_folds = [level_metrics(fold.gold, fold.predicted) for fold in self.folds]
        return {
            name: np.array([each[name] for each in of_folds]).reshape(len(self.runs), -1).mean(1)
            for name in of_folds[0]
        }

    def mean(self, metric: str) -> float:
        return float(self.figures[metric].mean())

    def deviation(self, metric: str) -> float | None:
        """Between seeds."""
        return float(self.figures[metric].std(ddof=1)) if len(self.runs) > 1 else None

    @property
    def cpu_seconds(self) -> float:
        return float(np.mean([fold.cpu_seconds for fold in self.folds]))

    def errors(self, seed: int) -> Ints:
        """In levels, for the test texts of all folds."""
        return np.concatenate([np.abs(np.subtract(f.predicted, f.gold)) for f in self.runs[seed]])

    @cached_property
    def mae_interval(self) -> tuple[float, float]:
        return self._interval(self._mean_errors)

    def mae_difference(self, other: "System") -> tuple[float, float]:
        """The 95% interval of this MAE less the other's, with the texts paired."""
        return self._interval(self._mean_errors - other._mean_errors)

    def p_value(self, other: "System", metric: str) -> float:
        """The largest over the seeds. They share their texts, so pooling would count each again."""
        reach = TESTED[metric]
        return max(
            mcnemar(self.errors(seed) <= reach, other.errors(seed) <= reach) for seed in self.runs
        )

    def beats(self, other: "System | None", metric: str) -> bool:
        """With every seed, by more than chance."""
        if other is None or set(other.runs) != set(self.runs):
            return False
        reach = TESTED[metric]
        return self.p_value(other, metric) < SIGNIFICANT and all(
            (self.errors(seed) <= reach).sum() > (other.errors(seed) <= reach).sum()
            for seed in self.runs
        )

    @cached_property
    def _mean_errors(self) -> Floats:
        errors: Floats = np.mean([self.errors(seed) for seed in self.runs], axis=0)
        return errors

    def _interval(self, of_texts: Floats) -> tuple[float, float]:
        folds = next(iter(self.runs.values()))
        groups = [group for fold in folds for group in fold.groups or fold.rows]
        return bootstrap(lambda rows: {"mean": float(of_texts[rows].mean())}, groups)["mean"]


def chosen_on_validation(name: str, candidates: Sequence[System]) -> System:
    """For each seed and fold, the candidate with the least validation MAE, and then MSE."""
    runs, picks = {}, []
    for seed in candidates[0].runs:
        folds = []
        for options in zip(*(candidate.runs[seed] for candidate in candidates), strict=True):
            errors = [(each.validation["mae"], each.validation["mse"]) for each in options]
            best = errors.index(min(errors))
            folds.append(options[best])
            picks.append(candidates[best].name)
        runs[seed] = folds
    counts = (
        f"{each.name} in {picks.count(each.name)}" for each in candidates if each.name in picks
    )
    return System(name, runs, f"{name} is {', '.join(counts)} of {len(picks)} folds.")
