"""How well a set of features tells the classes apart. Greater is better for every criterion."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from intan.arrays import Floats, Ints, Singles
from intan.methods.selection import kernels
from intan.methods.training import by_class

_SAME_DISTANCE = 1e-6  # In F; about what single precision can resolve.
_TINY = np.float32(1e-30)
_BATCH_CELLS = 2**17


class SubsetScorer:
    """Scores feature sets of one table by one criterion; ``k`` is the number of neighbours for "fs"."""

    def __init__(self, X: Floats, codes: Ints, criterion: str, k: int = 1) -> None:
        if criterion not in _CRITERIA:
            raise ValueError(f"criterion must be one of {', '.join(_CRITERIA)}, not {criterion!r}.")
        self.X, self.codes, self.criterion, self.k = X, codes, criterion, k
        self._order, self._bounds = by_class(codes)
        sizes = np.diff(self._bounds)
        self._weights = np.repeat(1 / (sizes * len(sizes)), sizes)  # Every class counts the same.

    def score(self, features: Sequence[int]) -> float:
        return float(self.scores((), np.array([features]))[0])

    def scores(self, base: Sequence[int], units: Ints) -> Floats:
        """The score of ``base`` together with each row of ``units``, shape (n_candidates, n_added)."""
        batch = max(1, _BATCH_CELLS // (len(self.X) * kernels.BLOCK)) * kernels.BLOCK
        parts = (np.ascontiguousarray(units[first : first + batch]) for first in range(0, len(units), batch))
        return np.concatenate([_CRITERIA[self.criterion](self, list(base), part) for part in parts])

    @cached_property
    def _singles(self) -> Singles:
        # Shifting, and scaling by a power of two, change no criterion but keep single precision in range.
        exponent = np.frexp(max(self.X.max(), -self.X.min()))[1]
        return _shifted(np.ascontiguousarray(self.X), self._order, 2.0**-exponent)

    @cached_property
    def _sums_of_squares(self) -> tuple[Floats, Floats]:
        return kernels.sums_of_squares(np.ascontiguousarray(self.X), self.codes, len(self._bounds) - 1)

    def _layout(self, base: list[int], units: Ints) -> tuple[Singles, Singles, Ints, Ints]:
        squares = _squared_distances(self._singles[:, base]).astype(np.float32)
        return self._singles, squares, units, self._bounds

    def _nearest(self, base: list[int], units: Ints, k: int) -> tuple[Singles, Singles]:
        return kernels.nearest_distances(*self._layout(base, units), (0,) * k)

    def _fs(self, base: list[int], units: Ints) -> Floats:
        return _mean_similarity(*self._nearest(base, units, self.k), self._weights)

    def _nearest_neighbour(self, base: list[int], units: Ints) -> Floats:
        own, rival = self._nearest(base, units, 1)
        similarity = _ratio(rival - own, rival + own)
        return self._mean(np.where(abs(similarity) <= _SAME_DISTANCE, 0.5, similarity > 0))

    def _relief(self, base: list[int], units: Ints) -> Floats:
        own, rival = self._nearest(base, units, 1)
        diameter = kernels.mean_distances(*self._layout(base, units))[2]
        return self._mean(_ratio(rival - own, diameter - np.minimum(own, rival).min(axis=0)))

    def _silhouette(self, base: list[int], units: Ints) -> Floats:
        own, rival, _ = kernels.mean_distances(*self._layout(base, units))
        return self._mean(_ratio(rival - own, np.maximum(own, rival)))

    def _fisher(self, base: list[int], units: Ints) -> Floats:
        between, within = (sums[base].sum() + sums[units].sum(axis=1) for sums in self._sums_of_squares)
        return between / (within + 1e-12)

    def _stolps(self, base: list[int], units: Ints) -> tuple[Floats, Floats]:
        used, renumbered = np.unique(units, return_inverse=True)
        squares = _squared_distances(self.X[:, base][self._order])
        return kernels.stolp_qualities(self.X[np.ix_(self._order, used)], squares, renumbered, self._bounds)

    def _mean(self, terms: Floats) -> Floats:
        # Not a matrix product, whose rounding differs between columns and would break exact ties.
        return np.einsum("i,ij->j", self._weights, terms)


_CRITERIA: dict[str, Callable[[SubsetScorer, list[int], Ints], Floats]] = {
    "fs": SubsetScorer._fs,
    "compactness": lambda scorer, base, units: scorer._stolps(base, units)[0],
    "stolp_similarity": lambda scorer, base, units: scorer._stolps(base, units)[1],
    "nearest_neighbour": SubsetScorer._nearest_neighbour,
    "relief": SubsetScorer._relief,
    "silhouette": SubsetScorer._silhouette,
    "fisher": SubsetScorer._fisher,
}


@njit(cache=True)
def _shifted(X: Floats, order: Ints, factor: float) -> Singles:
    singles = np.empty(X.shape, np.float32)
    for place in range(len(order)):
        row = order[place]
        for c in range(X.shape[1]):
            singles[place, c] = (X[row, c] - X[0, c]) * factor
    return singles


@njit(cache=True, error_model="numpy")
def _mean_similarity(own: Singles, rival: Singles, weights: Floats) -> Floats:
    means = np.zeros(own.shape[1])
    for i in range(len(own)):
        weight = weights[i]
        for c in range(len(means)):
            means[c] += weight * ((rival[i, c] - own[i, c]) / max(rival[i, c] + own[i, c], _TINY))
    return means


def _squared_distances(columns: Floats | Singles) -> Floats:
    return cdist(columns, columns, "sqeuclidean")


def _ratio(top: Floats | Singles, bottom: Floats | Singles) -> Floats:
    """The quotient. Each criterion's top is 0 wherever its bottom is, and so is the result."""
    return top / np.maximum(bottom, _TINY)
