"""scikit-learn's imputers, run on standardised numbers so that no column's unit outweighs the others."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import KNNImputer

from intan.arrays import Floats, Ints, Seed
from intan.methods.imputation.base import Imputations, Imputer

try:
    from sklearn.impute import IterativeImputer
except ImportError:  # It is experimental before scikit-learn 1.10, which warns of this switch.
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer


BATCH_ROWS = 2000


def _guessed_by(imputer: Any, table: Floats, rows: Ints, columns: Ints) -> Imputations:
    wanted, at = np.unique(rows, return_inverse=True)
    batches = np.split(wanted, range(BATCH_ROWS, len(wanted), BATCH_ROWS))
    filled = np.vstack([imputer.transform(table[batch]) for batch in batches])
    return Imputations(filled[at, columns], np.full(len(rows), np.nan))


class NeighbourFiller(Imputer):
    """Fill a missing value with the mean of the nearest rows that know its column.

    Parameters
    ----------
    n_neighbors : int, default=5
    max_rows, categorical, random_state
        As in ``ZET``.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 5,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        imputer = KNNImputer(n_neighbors=self.n_neighbors, keep_empty_features=True)
        return _guessed_by(imputer.fit(self.donors_), table, rows, columns)


class IterativeFiller(Imputer):
    """Regress each column on the others in turn, until the filled values settle.

    Parameters
    ----------
    max_iter : int, default=10
        The most rounds through the columns.
    max_rows, categorical, random_state
        As in ``ZET``.
    """

    def __init__(
        self,
        *,
        max_iter: int = 10,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.max_iter = max_iter
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        super().fit(X)
        self.imputer_ = IterativeImputer(max_iter=self.max_iter, keep_empty_features=True, random_state=0)
        self.n_iter_ = 1
        if len(self.numeric_):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                self.n_iter_ = max(self.imputer_.fit(self.donors_).n_iter_, 1)
        return self

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        return _guessed_by(self.imputer_, table, rows, columns)
