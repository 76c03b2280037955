"""A latent class model, for tables that mix numbers, counts, amounts and categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints, Seed, mean_and_spread
from intan.methods.base import AllowsNaN, checked, checked_new
from intan.methods.clustering.base import count_distinct, feasible_count
from intan.methods.clustering.geometry import nearest, seed_centres
from intan.methods.clustering.kmeans import lloyd
from intan.methods.clustering.space import FEW_VALUES, Space, logged
from intan.methods.sampling import sample_rows

MOST_ROWS = 5000
MOST_ROUNDS = 60
SETTLED = 1e-4  # The gain in log-likelihood per row at which the rounds stop.
PRIOR_ROWS = 2  # Every class is estimated as if it also held so many rows like the whole table.
FARTHEST = 6  # Standard deviations beyond which a number counts as no farther.
LEAST_SHARE = 0.04


@dataclass(frozen=True)
class _Rows:
    numbers: Floats  # Standardised; 0 where missing.
    known: Floats
    marks: csr_array  # A column for each level of each coarse column.


@dataclass(frozen=True)
class _Classes:
    shares: Floats
    means: Floats
    variances: Floats
    chances: Floats  # Of each level.

    def scores(self, rows: _Rows) -> Floats:
        """The log-likelihood of each row and class together. A missing value says nothing."""
        constants = self.means**2 / self.variances + np.log(self.variances)
        squares = (
            rows.numbers**2 @ (1 / self.variances).T - 2 * rows.numbers @ (self.means / self.variances).T
        )
        of_numbers = (squares + rows.known @ constants.T) / 2
        return np.log(self.shares) - of_numbers + rows.marks @ np.log(self.chances).T

    def only(self, kept: Ints) -> "_Classes":
        return _Classes(self.shares[kept], self.means[kept], self.variances[kept], self.chances[kept])


class LatentClasses(ClusterMixin, AllowsNaN):
    """Find classes within which the columns are independent (Lazarsfeld and Henry 1968).

    Numbers are Gaussian, skewed amounts log-normal, and categories, counts and flags multinomial. A category
    that goes with nothing else is as likely in one class as in several, so it makes none. The table is
    in its own units, with NaN for a missing value.

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` chooses from 2 to ``max_clusters`` by BIC, while every class holds 4% of the rows.
    categorical : sequence of int, default=()
        The columns that hold level numbers.

    Examples
    --------
    >>> table = [[age, age > 40, age % 2] for age in (*range(20, 32), *range(60, 70))]
    >>> LatentClasses(2, categorical=[1, 2]).fit(table).predict([[25, 0, 1], [65, np.nan, 1]])
    array([0, 1])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = 10,
        n_init: int = 5,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.n_init = n_init
        self.categorical = categorical
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        table, random = checked(self, X), check_random_state(self.random_state)
        counts = (
            [feasible_count(self.n_clusters, table)] if self.n_clusters else range(2, self.max_clusters + 1)
        )
        sample = sample_rows(table, MOST_ROWS, random)
        space = Space(sample, self.categorical)
        self._learn_coding(sample, space)
        rows, placed = self._coded(sample), space.place(sample)
        mean, spread = mean_and_spread(placed)
        points = np.nan_to_num((placed - mean) / spread) if space.columns else np.zeros((len(sample), 1))
        free = 1 + 2 * len(self.numeric_) + rows.marks.shape[1] - len(self.edges_)
        fits: list[tuple[float, _Classes]] = []
        for count in counts:
            starts = (seed_centres(points, min(count, len(points)), random) for _ in range(self.n_init))
            fitted = (self._refined(rows, np.eye(count)[nearest(points, start)[0]]) for start in starts)
            likelihood, classes = max(fitted, key=lambda fit: fit[0])
            if fits and classes.shares.min() < LEAST_SHARE:
                break
            fits.append((count * free * np.log(len(sample)) - 2 * likelihood, classes))
            if np.argmin([criterion for criterion, _ in fits]) < len(fits) - 2:
                break
        criterion, best = min(fits, key=lambda fit: fit[0])
        if criterion > free * np.log(len(sample)) - 2 * self._refined(rows, np.ones((len(sample), 1)))[0]:
            # The columns are independent as they are, so any classes would do: take compact ones.
            points = rows.numbers if self.numeric_ else points
            centres = lloyd(points, seed_centres(points, count_distinct(points, len(best.shares)), random))
            best = self._refined(rows, np.eye(len(centres))[nearest(points, centres)[0]], rounds=1)[1]
        sizes = np.bincount(best.scores(self._coded(table)).argmax(axis=1))
        self.classes_found_ = best.only(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)])
        self.n_clusters_ = len(self.classes_found_.shares)
        self.labels_ = self.classes_found_.scores(self._coded(table)).argmax(axis=1)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self._chances(X).argmax(axis=1)

    def confidence(self, X: ArrayLike) -> Floats:
        """The chance, under the model, that each row is of its class."""
        return self._chances(X).max(axis=1)

    def _chances(self, X: ArrayLike) -> Floats:
        rows = self._coded(checked_new(self, X))
        return softmax(self.classes_found_.scores(rows), axis=1)

    def _learn_coding(self, sample: Floats, space: Space) -> None:
        """A coarse column of many values, such as an amount that is often zero, is cut into fifths."""
        self.numeric_ = [at for at in space.columns if at not in space.levels]
        self.offsets_ = space.offsets[self.numeric_]
        self.mean_, self.spread_ = mean_and_spread(logged(sample[:, self.numeric_], self.offsets_))
        self.edges_ = [
            (at, levels[:-1])
            if at in self.categorical or len(levels) <= FEW_VALUES
            else (at, np.unique(np.nanquantile(sample[:, at], [0.2, 0.4, 0.6, 0.8]).clip(max=levels[-2])))
            for at, levels in space.levels.items()
            if at in space.columns
        ]

    def _coded(self, table: Floats) -> _Rows:
        numbers = (logged(table[:, self.numeric_], self.offsets_) - self.mean_) / self.spread_
        codes, start = np.empty((len(table), len(self.edges_)), dtype=np.intp), 0
        for place, (at, edges) in enumerate(self.edges_):
            codes[:, place] = start + np.searchsorted(edges, table[:, at])
            start += len(edges) + 1
        known = ~np.isnan(table[:, [at for at, _ in self.edges_]])
        marks = csr_array((np.ones(known.sum()), (known.nonzero()[0], codes[known])), (len(table), start))
        return _Rows(np.nan_to_num(numbers).clip(-FARTHEST, FARTHEST), 1.0 - np.isnan(numbers), marks)

    def _refined(self, rows: _Rows, weights: Floats, rounds: int = MOST_ROUNDS) -> tuple[float, _Classes]:
        """By EM, from each row's weight in each class."""
        column = np.repeat(np.arange(len(self.edges_)), [len(edges) + 1 for _, edges in self.edges_])
        usual, likelihood = (rows.marks.sum(axis=0) + 0.5) / len(weights), -np.inf
        for _ in range(rounds):
            sizes = weights.T @ rows.known + PRIOR_ROWS
            means = weights.T @ rows.numbers / sizes
            counts = (rows.marks.T @ weights).T + PRIOR_ROWS * usual
            classes = _Classes(
                (weights.sum(axis=0) + 0.5) / len(weights),
                means,
                (weights.T @ rows.numbers**2 + PRIOR_ROWS) / sizes - means**2,
                np.array([each / np.bincount(column, each)[column] for each in counts]),
            )
            scores = classes.scores(rows)
            totals = logsumexp(scores, axis=1, keepdims=True)
            before, likelihood, weights = likelihood, float(totals.sum()), np.exp(scores - totals)
            if likelihood - before < SETTLED * len(weights):
                break
        return likelihood, classes
