"""Stored folds, grouped into sets of systems that may be compared."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from readlevel.evaluation.experiment.results import Cell, FoldResult
from readlevel.evaluation.experiment.systems import TESTED, System, chosen_on_validation

_WITH_PARAMETER = re.compile(r"(oll|soft)-[\d.]+")


@dataclass(frozen=True)
class Comparison:
    """The losses that one encoder was trained with on one corpus, and the baselines there."""

    protocol: str
    corpus: str
    recipe: str
    encoder: str
    baselines: Sequence[System]
    losses: Sequence[System]

    @property
    def title(self) -> str:
        return f"{self.corpus}: {self.encoder}, {self.recipe} recipe, {self.protocol} protocol"

    @cached_property
    def chosen(self) -> list[System]:
        """`oll` and `soft` with α and β chosen on validation data, where several were tried."""
        families = defaultdict(list)
        for system in self.losses:
            if match := _WITH_PARAMETER.fullmatch(system.name):
                families[match[1]].append(system)
        return [
            chosen_on_validation(f"{family}-chosen", members)
            for family, members in families.items()
            if len(members) > 1
        ]

    @property
    def systems(self) -> list[System]:
        return [*self.baselines, *self.losses, *self.chosen]

    def find(self, name: str) -> System | None:
        return next((system for system in self.systems if system.name == name), None)

    def stars(self, system: System, metric: str) -> str:
        """As in Lim & Lee: one for beating `ce`, and two for beating `zeng` as well."""
        if metric not in TESTED or system in self.baselines:
            return ""
        if not system.beats(self.find("ce"), metric):
            return ""
        return "**" if system.beats(self.find("zeng"), metric) else "*"

    @property
    def best(self) -> System:
        return min(self.losses, key=lambda system: system.mean("mae"))

    @cached_property
    def verdict(self) -> str:
        best = self.best
        ahead, level, behind = list[str](), list[str](), list[str]()
        for other in (*self.losses, *self.baselines):
            if other is not best:
                low, high = other.mae_difference(best)
                (behind if low > 0 else ahead if high < 0 else level).append(other.name)
        kinds = {"Clearly better": ahead, "Within chance of it": level, "Clearly worse": behind}
        return f"Of the losses, {best.name} has the lowest MAE." + "".join(
            f" {kind}: {', '.join(names)}." for kind, names in kinds.items() if names
        )


def compare(
    stored: Mapping[Cell, Sequence[FoldResult]], folds: int
) -> tuple[list[Comparison], list[Cell]]:
    """Also the cells that lack a fold. A loss is left out until all its seeds are whole."""
    unfinished = [cell for cell, results in stored.items() if len(results) < folds]
    groups: dict[tuple[str, ...], dict[str, dict[int, Sequence[FoldResult]]]] = {}
    for cell, results in stored.items():
        key = (cell.protocol, cell.corpus, cell.recipe, cell.encoder)
        groups.setdefault(key, {}).setdefault(cell.loss, {})[cell.seed] = results

    def systems(*key: str) -> list[System]:
        return [
            System(name, runs)
            for name, runs in groups.get(key, {}).items()
            if all(len(results) >= folds for results in runs.values())
        ]

    comparisons = [
        Comparison(
            protocol, corpus, recipe, encoder, systems(protocol, corpus, "baseline", "none"), losses
        )
        for protocol, corpus, recipe, encoder in groups
        if recipe != "baseline" and (losses := systems(protocol, corpus, recipe, encoder))
    ]
    return comparisons, unfinished
