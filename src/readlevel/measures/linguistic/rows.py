"""Summaries of the tokens, or words, in each row. A row with nothing to summarise gets 0."""

import numpy as np

from readlevel.core.arrays import Bools, Floats, Ints, bounds_of, owners


class Rows:
    """Row `r` is the items `bounds[r]:bounds[r + 1]`."""

    def __init__(self, bounds: Ints) -> None:
        self.bounds = bounds
        self.owners = owners(bounds)
        self.sizes = np.diff(bounds).astype(np.float64)

    def total(self, values: Floats | Ints | Bools) -> Floats:
        return np.bincount(self.owners, values, len(self.sizes)).astype(np.float64)

    def mean(self, values: Floats | Ints | Bools) -> Floats:
        return ratio(self.total(values), self.sizes)

    def maximum(self, values: Floats | Ints | Bools) -> Floats:
        highest = np.zeros(len(self.sizes))
        np.maximum.at(highest, self.owners, values.astype(np.float64))
        return highest

    def distinct(self, values: np.ndarray) -> Floats:
        ordered = values[np.lexsort((values, self.owners))]
        is_new = np.ones(len(values), bool)
        is_new[1:] = (ordered[1:] != ordered[:-1]) | (self.owners[1:] != self.owners[:-1])
        return self.total(is_new)

    def quantile(self, values: Floats, share: float) -> Floats:
        """Interpolated between the two nearest values, as by `numpy.quantile`."""
        ordered = np.append(values[np.lexsort((values, self.owners))], 0.0)
        places = share * np.maximum(self.sizes - 1, 0)
        below, above = (
            ordered[self.bounds[:-1] + side(places).astype(np.intp)] for side in (np.floor, np.ceil)
        )
        return np.where(self.sizes > 0, below + places % 1 * (above - below), 0.0)

    def only(self, chosen: Bools) -> "Rows":
        """The same rows, over the chosen items alone."""
        return Rows(bounds_of(chosen.astype(np.intp))[self.bounds])


def ratio(above: Floats, below: Floats) -> Floats:
    quotient: Floats = np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
    return quotient
