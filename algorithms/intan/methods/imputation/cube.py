"""3D-ZET: missing values in a long table, whose rows are objects at times."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints
from intan.methods.imputation.base import Imputations, positions_by_value
from intan.methods.imputation.zet import FRiSZET

MOST_TIMES = 200
MOST_HIDDEN, FEWEST_HIDDEN, HIDDEN_SHARE = 200, 20, 0.1


class _Cube(NamedTuple):
    table: Floats
    objects: Ints  # Numbered from 0.
    moments: Ints  # Positions in ``times_``, or -1.

    def over_time(self, column: int, times: int) -> Floats:
        """One feature as objects × times."""
        kept = (self.moments >= 0) & ~np.isnan(self.table[:, column])
        spread = np.full((self.objects.max() + 1, times), np.nan)
        spread[self.objects[kept], self.moments[kept]] = self.table[kept, column]
        return spread


class ZET3D(FRiSZET):
    """Blend FRiS-ZET's guesses from the long table and from the three slices that pass through a cell.

    ``fit``, ``transform`` and ``estimate`` take each row's object as ``groups`` and its time as ``times``.
    Without them, this is ``FRiSZET``, whose parameters it has.

    Attributes
    ----------
    weights_ : ndarray of shape (4,) or None
        Of the long table, objects × features, objects × times and times × features. ``None`` if
        there was no cube to learn them on.
    """

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> Self:
        self.weights_: Floats | None = None
        if groups is None or times is None:
            return super().fit(X)
        values, objects = self._learn_columns(X), np.unique(groups, return_inverse=True)[1]
        rows = self._donor_rows(objects)
        self.donors_, when = self._standardised(values[rows]), np.asarray(times, dtype=np.float64)[rows]
        distinct, counts = np.unique(when[~np.isnan(when)], return_counts=True)
        self.times_ = np.sort(distinct[np.argsort(-counts, kind="stable")[:MOST_TIMES]])
        _, self.objects_, self.moments_ = self._cube(self.donors_, objects[rows], when)
        self._learn_weights()
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **places: Any) -> Floats:
        return self.fit(X, y, **places).transform(X, **places)

    def _learn_weights(self) -> None:
        known = np.argwhere(~np.isnan(self.donors_))
        count = min(MOST_HIDDEN, int(HIDDEN_SHARE * len(known)))
        if count < FEWEST_HIDDEN:
            return
        rows, columns = known[check_random_state(self.random_state).permutation(len(known))[:count]].T
        cube = _Cube(self.donors_.copy(), self.objects_, self.moments_)
        cube.table[rows, columns] = np.nan
        self.weights_, _ = nnls(self._views(cube, cube, rows, columns), self.donors_[rows, columns])

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        groups, times = places.get("groups"), places.get("times")
        if groups is None or times is None or self.weights_ is None:
            return super()._guess(table, rows, columns)
        donors = _Cube(self.donors_, self.objects_, self.moments_)
        views = self._views(donors, self._cube(table, groups, times), rows, columns)
        return Imputations(views @ self.weights_, np.full(len(rows), np.nan))

    def _cube(self, table: Floats, groups: ArrayLike, times: ArrayLike) -> _Cube:
        when = np.asarray(times, dtype=np.float64)
        moments = np.where(np.isin(when, self.times_), np.searchsorted(self.times_, when), -1)
        return _Cube(table, np.unique(groups, return_inverse=True)[1], moments)

    def _views(self, donors: _Cube, cube: _Cube, rows: Ints, columns: Ints) -> Floats:
        """Cells × 4. A slice that has no answer repeats the long table's."""
        guess, times = self._regression.guess, len(self.times_)
        objects, moments = cube.objects[rows], cube.moments[rows]
        views = np.full((len(rows), 4), np.nan)
        views[:, 0] = np.nan_to_num(guess(donors.table, cube.table, rows, columns).values)
        for moment, at in positions_by_value(moments).items():
            if moment >= 0:
                peers = donors.table[donors.moments == moment]
                views[at, 1] = guess(peers, cube.table, rows[at], columns[at]).values
        for column, cells in positions_by_value(columns).items():
            at = cells[moments[cells] >= 0]
            theirs, own = donors.over_time(column, times), cube.over_time(column, times)
            views[at, 2] = guess(theirs, own, objects[at], moments[at]).values
        rows_of = positions_by_value(cube.objects)
        for one, at in positions_by_value(objects).items():
            history = cube.table[rows_of[one][: self.max_rows]]
            views[at, 3] = guess(history, cube.table, rows[at], columns[at]).values
        return np.where(np.isnan(views), views[:, :1], views)


class Placed(TransformerMixin, BaseEstimator):
    """A pipeline step for an imputer of cubes: each row's object and time follow its features.

    New rows that come without those two columns are filled each on its own.
    """

    def __init__(self, imputer: Any, n_features: int) -> None:
        self.imputer = imputer
        self.n_features = n_features

    def fit(self, X: Floats, y: ArrayLike | None = None) -> Self:
        self.imputer_ = clone(self.imputer).fit(X[:, : self.n_features], **self._places(X))
        return self

    def transform(self, X: Floats) -> Floats:
        return self.imputer_.transform(X[:, : self.n_features], **self._places(X))

    def _places(self, X: Floats) -> dict[str, Floats]:
        return dict(zip(("groups", "times"), X[:, self.n_features :].T, strict=False))
