"""FRiS-TDR: stolps chosen from labelled and unlabelled objects together."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from intan.arrays import TIE, Floats, Ints, Seed, first_best
from intan.data import UNLABELLED
from intan.methods.covering import similarity
from intan.methods.distances import Distance
from intan.methods.fris.base import StolpClassifier, stolp_candidates
from intan.methods.training import labelled_rows, without_unlabelled


class FRiSTDR(StolpClassifier):
    """Classify by stolps that suit both the given labels and the clumps of the unlabelled rows.

    Rows whose class is -1 are unlabelled, and any of them may become a stolp of any class.
    Each added stolp costs O(m²·K) time, and memory is O(m²).

    Parameters
    ----------
    min_gain : float, default=0.02
        Stolps are added while each raises the mean rival similarity by this much.
    max_stolps : int, default=30
        Every class gets one stolp even if there are more classes than this.
    max_rows : int, default=3000
        A larger table is sampled, by ``random_state``, with a notice. Scarce labelled rows are spared.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_rows,)
        Each training row's given class or, without one, its nearest stolp's.

    Examples
    --------
    >>> FRiSTDR().fit([[0], [1], [2], [7], [8], [9]], [0, -1, -1, -1, -1, 1]).transduction_
    array([0, 0, 0, 1, 1, 1])
    """

    def __init__(
        self, *, min_gain: float = 0.02, max_stolps: int = 30, max_rows: int = 3000, random_state: Seed = 0
    ) -> None:
        self.min_gain = min_gain
        self.max_stolps = max_stolps
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.min_gain, "min_gain", Real, min_val=0)
        check_scalar(self.max_stolps, "max_stolps", Integral, min_val=1)
        points, labels, positions = labelled_rows(self, X, y)
        self.classes_, codes = without_unlabelled(labels, positions)
        rows = stolp_candidates(codes - codes.min(), self.max_rows, self.random_state)
        tags = _Tagging(Distance().between(points[rows], points[rows]), codes[rows])
        tags.choose(self.min_gain, self.max_stolps)

        stolps = np.flatnonzero(tags.tags != UNLABELLED)
        self.stolp_indices_, self.stolp_classes_ = rows[stolps], tags.tags[stolps]
        self.stolps_ = points[self.stolp_indices_]
        nearest, distances = self._to_stolps(points)
        codes = np.where(codes == UNLABELLED, distances.argmin(axis=1), codes)
        self.protector_, self.transduction_ = nearest[np.arange(len(codes)), codes], self.classes_[codes]
        return self


class _Tagging:
    """A set of stolps in the making: ``tags`` holds each stolp's class, and -1 for other objects."""

    def __init__(self, distances: Floats, codes: Ints) -> None:
        self.virtual_rival = distances.sum() / (len(codes) * (len(codes) - 1))
        np.fill_diagonal(distances, np.inf)  # No object is its own stolp.
        self.distances, self.codes, self.tags = distances, codes, codes.copy()
        self.classes = range(codes.max() + 1)
        self.to_class = np.column_stack([self._to_stolps(code) for code in self.classes])
        kind = (codes == UNLABELLED).astype(int)
        self.weights = 1 / (np.bincount(kind)[kind] * len(np.unique(kind)))

    def choose(self, min_gain: float, max_stolps: int) -> None:
        for code in self.classes:
            self.tags[self.tags == code], self.to_class[:, code] = UNLABELLED, np.inf
            quality, stolp = self._best(code)
            self._add(stolp, code)
        for _ in range(max_stolps - len(self.classes)):
            offers = [self._best(code) for code in self.classes]
            code = first_best(np.array([offered for offered, _ in offers]))
            if offers[code][0] < quality + max(min_gain, TIE):
                return
            quality, stolp = offers[code]
            self._add(stolp, code)

    def _add(self, stolp: int, code: int) -> None:
        self.tags[stolp] = code
        self.to_class[:, code] = self._to_stolps(code)

    def _to_stolps(self, code: int) -> Floats:
        return self.distances[self.tags == code].min(axis=0)

    def _best(self, code: int) -> tuple[float, int]:
        """The greatest quality that one more stolp of this class can give, and that stolp."""
        others = self.to_class.copy()
        others[:, code] = np.inf
        # An object of another class holds to that class; any other looks to the nearest.
        foreign = ~np.isin(self.codes, (code, UNLABELLED))
        first = np.arange(len(others)), np.where(foreign, self.codes, others.argmin(axis=1))
        to_first = others[first]
        others[first] = np.inf
        to_second = np.minimum(others.min(axis=1), self.virtual_rival)
        free = np.flatnonzero(~foreign & (self.tags == UNLABELLED))
        sides = (self.to_class[:, code].copy(), to_first, to_second)
        qualities = np.full(len(others), -np.inf)
        qualities[free] = _qualities(
            self.distances, free, code, self.codes, *sides, self.virtual_rival, self.weights
        )
        best = first_best(qualities)
        return float(qualities[best]), best


@njit(cache=True)
def _qualities(
    distances: Floats,
    candidates: Ints,
    code: int,
    codes: Ints,
    to_class: Floats,
    to_first: Floats,
    to_second: Floats,
    virtual_rival: float,
    weights: Floats,
) -> Floats:
    qualities = np.zeros(len(candidates))
    for position, candidate in enumerate(candidates):
        for i in range(len(codes)):
            to_this = min(to_class[i], distances[candidate, i])
            if codes[i] == code or (codes[i] == UNLABELLED and to_this < to_first[i]):
                own, rival = to_this, min(to_first[i], virtual_rival)
            else:
                own, rival = to_first[i], min(to_this, to_second[i])
            if own < np.inf:
                qualities[position] += weights[i] * similarity(own, rival)
    return qualities
