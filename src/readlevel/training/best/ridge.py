"""Ridge regression on hidden states and surface features, over several corpora at once.

Each corpus is centred and scaled by itself, so its labels are never compared with another's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.optimize import lsq_linear

from readlevel.core.arrays import Floats, Ints
from readlevel.training.best.rows import StateRows, require_states
from readlevel.training.fast.heads import Part, least_weights

# The prior deviation of a surface feature's weight, where that of all the states together is 1.
_SURFACE_FREEDOM = 0.15
_CONSTANT = 1e-5


@dataclass(frozen=True, slots=True)
class RidgeRecipe:
    """`weights` say how much a row of each corpus counts; the default is 1.

    `steadiness` is the weight of each sentence that should score the same alone and in its text.
    Rated sentences come alone, and a report's sentences do not.
    """

    penalty: float
    steadiness: float = 0.5
    weights: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Lesson:
    """Some rows of a corpus. `values` has one item for each, and higher is harder."""

    corpus: StateRows
    rows: Ints
    values: Floats

    @classmethod
    def of_all(cls, corpus: StateRows) -> "Lesson":
        return cls(corpus, np.arange(len(corpus.values)), corpus.values)


@dataclass(frozen=True, slots=True)
class Ridge:
    states: Floats
    surface: Floats
    intercept: float

    def scores(self, corpus: StateRows, rows: Ints) -> Floats:
        of_states = corpus.states[rows] @ self.states.astype(np.float32)
        scores: Floats = of_states + corpus.surface[rows] @ self.surface + self.intercept
        return scores


def lessons_of(parts: Sequence[Part]) -> list[Lesson]:
    return [Lesson(require_states(part.corpus), part.rows, part.values) for part in parts]


def fit_ridges(
    lessons: Sequence[Lesson],
    recipes: Sequence[RidgeRecipe],
    house_styles: Mapping[str, float] | None = None,
) -> list[Ridge]:
    """One for each recipe. The surface features are the first lesson's, which the others have.

    A corpus in `house_styles` also gets weights of its own, with that prior variance. They take up
    what holds in that corpus alone, and are then dropped.
    """
    names = lessons[0].corpus.feature_names
    means, grams = zip(*(_moments(lesson, names) for lesson in lessons), strict=True)
    drifts = np.vstack([x.corpus.drifts[np.isin(x.corpus.drift_rows, x.rows)] for x in lessons])
    unsteadiness, width = drifts.T @ drifts, drifts.shape[1]
    freedom = np.append(np.full(width, width**-0.5), np.full(len(names), _SURFACE_FREEDOM))
    squares = np.array([np.diag(gram)[:-1] for gram in grams])
    for lesson, gram in zip(lessons, grams, strict=True):
        if variance := (house_styles or {}).get(lesson.corpus.dataset.name):
            _remove_own(gram, len(lesson.rows), freedom * variance**0.5)
    ridges = []
    for recipe in recipes:
        shares = [recipe.weights.get(lesson.corpus.dataset.name, 1.0) for lesson in lessons]
        totals = np.multiply(shares, [len(lesson.rows) for lesson in lessons])
        gram = reduce(np.add, map(np.multiply, grams, shares))
        deviations = np.sqrt(shares @ squares / totals.sum())
        sizes = (freedom / np.where(deviations > _CONSTANT, deviations, np.inf)).astype(np.float32)
        gram[:width, :width] += recipe.steadiness * unsteadiness
        system = gram[:-1, :-1] * sizes * sizes[:, None]
        system[np.diag_indices_from(system)] += recipe.penalty
        weights = sizes * _solve(system, gram[:-1, -1] * sizes, least_weights(names, {}))
        centre = np.average(means, axis=0, weights=totals)[:-1]
        ridges.append(Ridge(weights[:width], weights[width:], -float(centre @ weights)))
    return ridges


def _moments(lesson: Lesson, names: Sequence[str]) -> tuple[Floats, np.ndarray]:
    """The means of the states, the surface features and the label, and their centred products."""
    corpus, rows = lesson.corpus, lesson.rows
    surface = corpus.surface[rows][:, [corpus.feature_names.index(name) for name in names]]
    label = lesson.values / (lesson.values.std() or 1)
    block = np.hstack([corpus.states[rows], surface, label[:, None]], dtype=np.float32)
    means = block.mean(axis=0, dtype=np.float64)
    block -= means.astype(np.float32)
    return means, block.T @ block


def _remove_own(gram: np.ndarray, rows: int, freedom: Floats) -> None:
    """Solves for the corpus's own weights in place, which leaves a problem in the shared ones."""
    deviations = np.sqrt(np.diag(gram)[:-1] / rows)
    sizes = (freedom / np.maximum(deviations, _CONSTANT)).astype(np.float32)[:, None]
    scaled = gram[:-1] * sizes
    system = scaled[:, :-1] * sizes.T
    system[np.diag_indices_from(system)] += 1
    factor = cho_factor(system, overwrite_a=True, check_finite=False)
    gram[:-1] = cho_solve(factor, scaled, overwrite_b=True, check_finite=False) / sizes


def _solve(system: np.ndarray, moments: np.ndarray, least: Floats) -> Floats:
    """The last weights are at least `least`, so that a longer or rarer word is never easier.

    In the triangular factor those few weights form a small problem of their own.
    """
    upper = cholesky(system, overwrite_a=True, check_finite=False)
    target = solve_triangular(upper, moments, trans="T", check_finite=False)
    free, bound = slice(-len(least)), slice(-len(least), None)
    last = lsq_linear(
        upper[bound, bound].astype(np.float64), target[bound], (least, np.inf), method="bvls"
    ).x
    rest = (target[free] - upper[free, bound] @ last).astype(np.float32)
    return np.append(solve_triangular(upper[free, free], rest, check_finite=False), last)
