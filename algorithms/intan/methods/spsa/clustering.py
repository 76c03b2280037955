"""SPSA clustering of a table or of a stream."""

from collections.abc import Iterator, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.utils import check_array, check_random_state, check_scalar
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from intan.arrays import Floats, Ints, Mask, Seed
from intan.methods.base import checked
from intan.methods.clustering.base import CentreClusterer, checked_count, count_distinct, feasible_count
from intan.methods.clustering.geometry import inertia, nearest, radius, renumbered, seed_centres
from intan.methods.clustering.kmeans import lloyd
from intan.methods.clustering.space import outlying
from intan.methods.sampling import sample_rows
from intan.methods.spsa.steps import (
    NEVER_FORGET,
    Loss,
    cluster_steps,
    least_loss,
    new_generator,
    own_loss_steps,
    unit_of,
)

# The least and the greatest noise on y⁺, then on y⁻, as shares of the noise level.
NOISES = {
    None: [[0, 0], [0, 0]],
    "constant": [[1, 1], [1, 1]],
    "uniform": [[0, 1], [0, 1]],
    "alternating": [[0, 0], [1, 1]],
}
STATE = {
    "cluster_centers_": np.float64,
    "counts_": np.intp,
    "buffer_": np.float64,
    "generator_": np.uint64,
    "beta_": np.float64,
    "spread_": np.float64,
    "loss_unit_": np.float64,
    "usual_": np.float64,
    "idle_": np.intp,
}
STEPS_AT_ONCE = 20_000
WILD = 6  # In the warm-up, a wild row's neighbours are so many times as far as usual.


class SPSAClustering(CentreClusterer):
    """Move centres by two measurements of a loss, taken on either side along a random direction.

    The direction is independent of any noise in the measurements, so even biased noise averages out. A step
    takes O(k d) time, and a start makes max(m, 20,000, 500 k d) of them (Granichin and Izmakova 2005).

    Parameters
    ----------
    n_clusters : int, default=3
    n_init : int, default=5
        Starts; the one with the least loss is kept.
    init : array-like of shape (n_clusters, n_features), optional
        Centres for a single start, in place of greedy k-means++.
    noise : {"constant", "uniform", "alternating"}, optional
        Noise to add to the two measurements, to see how little it matters.
    noise_level : float, default=10
        The greatest noise, in mean squared distances from a row to its starting centre.
    loss : callable, optional
        ``loss(row, centre) -> float`` in place of the squared distance, also for ``predict``.
    perturbation : float, default=2
        β, in radii of the table. Large resists noise; a loss that is not quadratic is blurred over this
        distance, so try 0.01 for one.
    memory : int, optional
        A centre's steps stop shrinking after so many rows, and it follows drifting data. Try 200.

    Attributes
    ----------
    counts_ : ndarray of shape (n_clusters_,)
        How many steps each centre has won.
    outliers_ : ndarray of shape (n_samples,)
        After ``partial_fit``: the rows of that batch that lay too far from every centre to move it.

    Examples
    --------
    >>> model = SPSAClustering(2, random_state=0).fit([[0], [2], [10], [12]])
    >>> np.sort(model.cluster_centers_.ravel()).round(1)
    array([ 1., 11.])
    """

    cluster_centers_: Floats
    counts_: Ints
    buffer_: Floats
    usual_: Floats
    idle_: Ints

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        n_init: int = 5,
        init: ArrayLike | None = None,
        noise: str | None = None,
        noise_level: float = 10.0,
        loss: Loss | None = None,
        perturbation: float = 2.0,
        memory: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.init = init
        self.noise = noise
        self.noise_level = noise_level
        self.loss = loss
        self.perturbation = perturbation
        self.memory = memory
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        self._check_parameters()
        points = checked(self, X)
        clusters, random = feasible_count(self.n_clusters, points), check_random_state(self.random_state)
        outcomes = []
        for _ in range(self.n_init if self.init is None else 1):
            buffer = sample_rows(points, buffer_size(clusters), random)
            if count_distinct(buffer, clusters) < clusters:
                buffer = points
            start = seed_centres(buffer, clusters, random) if self.init is None else self._given_start()
            self._begin(buffer, start, random)
            for order in shuffled_passes(len(points), step_count(points, clusters), random):
                self._step(points, order)
            outcomes.append((self._assign(points, self.cluster_centers_)[1].sum(), self.get_state()))
        self.inertia_, best = min(outcomes, key=lambda outcome: outcome[0])
        self.set_state(best)
        labels, _ = self._assign(points, self.cluster_centers_)
        won = np.unique(labels)
        self.cluster_centers_, self.counts_ = self.cluster_centers_[won], self.counts_[won]
        self.usual_, self.idle_ = self.usual_[[*won, -1]], self.idle_[won]
        self.labels_ = renumbered(labels)
        return self

    def partial_fit(self, X: ArrayLike, y: None = None) -> Self:
        """Learn from each row once. ``labels_`` and ``inertia_`` describe these rows as they arrived.

        The first max(1000, 50 k) rows are kept and clustered afresh at every call, with the clusters'
        numbers carried over. Until k distinct rows have come there are fewer centres. A wild row gets its
        nearest cluster but counts for nothing, and a centre that long wins no row is placed anew.
        """
        self._check_parameters()
        first_call = not hasattr(self, "buffer_")
        points = checked(self, X, reset=first_call)
        early, tame = points[:0], np.ones(0, dtype=bool)
        if first_call or self.warming_up_:
            kept = early if first_call else self.buffer_
            early = points[: buffer_size(checked_count(self.n_clusters)) - len(kept)]
            if count_distinct(np.vstack([kept, early]), self.n_clusters) < self.n_clusters:
                early = points
            tame = self._warm_up(np.vstack([kept, early]))[len(kept) :]
        labels, losses = self._assign(early, self.cluster_centers_)
        winners, later_losses = self._step(points, np.arange(len(early), len(points)), guarded=True)
        losses = np.concatenate([np.where(tame, losses, np.nan), later_losses])
        self.labels_, self.outliers_ = np.concatenate([labels, winners]), np.isnan(losses)
        self.inertia_ = float(np.nansum(losses))
        return self

    @property
    def warming_up_(self) -> bool:
        return len(self.buffer_) > 0

    @available_if(lambda model: model.loss is None)
    def confidence(self, X: ArrayLike) -> Floats:
        return super().confidence(X)

    def get_state(self) -> dict[str, Any]:
        """All that has been learnt, as lists and numbers that JSON keeps exactly."""
        check_is_fitted(self)
        return {name: np.asarray(getattr(self, name)).tolist() for name in STATE}

    def set_state(self, state: Mapping[str, Any]) -> Self:
        """Go on from where an estimator with the same parameters stood at ``get_state``."""
        count = len(state["cluster_centers_"])  # A state stored by 0.1.0 lacks the last two.
        state = {"usual_": [state["spread_"]] * count + [3 * state["spread_"]], "idle_": [0] * count, **state}
        for name, dtype in STATE.items():
            value = np.array(state[name], dtype=dtype)
            setattr(self, name, value if value.ndim else value.item())
        self.n_features_in_ = self.cluster_centers_.shape[1]
        return self

    def _check_parameters(self) -> None:
        check_scalar(self.n_init, "n_init", Integral, min_val=1)
        check_scalar(self.noise_level, "noise_level", Real, min_val=0)
        check_scalar(self.perturbation, "perturbation", Real, min_val=0, include_boundaries="neither")
        if self.memory is not None:
            check_scalar(self.memory, "memory", Integral, min_val=1)
        if self.noise not in NOISES:
            raise ValueError(f"noise must be one of {list(NOISES)}, not {self.noise!r}.")

    def _given_start(self) -> Floats:
        start = check_array(self.init, dtype=np.float64, order="C", copy=True)
        if start.shape != (expected := (self.n_clusters, self.n_features_in_)):
            raise ValueError(f"init must have the shape {expected}, not {start.shape}.")
        return start

    def _begin(self, buffer: Floats, start: Floats, random: np.random.RandomState) -> None:
        length = radius(buffer)
        self.cluster_centers_ = start
        self.counts_ = np.zeros(len(start), dtype=np.intp)
        self.buffer_ = np.empty((0, buffer.shape[1]))
        self.generator_ = new_generator(random)
        self.beta_ = self.perturbation * length
        labels, losses = nearest(buffer, start)
        self.spread_ = float(losses.mean())
        medians = [
            np.median(losses[labels == label]) if label in labels else 0 for label in range(len(start))
        ]
        least = 1e-4 * length**2  # Or after a warm-up of a few repeated rows, every other row would be wild.
        self.usual_ = np.maximum([*medians, np.quantile(losses, 0.9)], least)
        self.idle_ = np.zeros(len(start), dtype=np.intp)
        self.loss_unit_ = 1.0 if self.loss is None else unit_of(self.loss, buffer, length, random)

    def _warm_up(self, buffer: Floats) -> Mask:
        """Which rows it learnt from."""
        random, clusters = check_random_state(self.random_state), count_distinct(buffer, self.n_clusters)
        tame, full = tame_rows(buffer, clusters), len(buffer) >= buffer_size(clusters)
        rows = buffer[tame]
        start = (
            self._opening_centres(rows, clusters, full, random) if self.init is None else self._given_start()
        )
        self._begin(rows, start, random)
        self.counts_ = np.bincount(nearest(rows, start)[0], minlength=len(start))
        if len(buffer) < buffer_size(self.n_clusters):
            self.buffer_ = buffer
        elif len(start) < self.n_clusters:  # A stream that begins with a long run of equal rows must wait.
            self.buffer_ = np.unique(buffer, axis=0)
        return tame

    def _opening_centres(
        self, buffer: Floats, clusters: int, full: bool, random: np.random.RandomState
    ) -> Floats:
        earlier = getattr(self, "cluster_centers_", buffer[:0])
        if len(earlier) == clusters and not full:
            starts = [earlier, seed_centres(buffer, clusters, random)]  # Enough until the buffer is full.
        else:
            starts = [seed_centres(buffer, clusters, random) for _ in range(self.n_init)]
        best = min((lloyd(buffer, start) for start in starts), key=partial(inertia, buffer))
        return best[matching_order(earlier, best)]

    def _step(self, points: Floats, order: Ints, *, guarded: bool = False) -> tuple[Ints, Floats]:
        noise = np.array(NOISES[self.noise]) * float(self.noise_level * self.spread_)
        memory = self.memory or NEVER_FORGET
        state = (self.cluster_centers_, self.counts_, self.beta_, memory, noise, self.generator_)
        if self.loss is not None:
            return own_loss_steps(self.loss, self.loss_unit_, points, order, *state)
        return cluster_steps(points, order, *state, self.usual_ if guarded else self.usual_[:0], self.idle_)

    def _assign(self, points: Floats, centres: Floats) -> tuple[Ints, Floats]:
        return nearest(points, centres) if self.loss is None else least_loss(self.loss, points, centres)


def buffer_size(clusters: int) -> int:
    return max(1000, 50 * clusters)


def tame_rows(rows: Floats, clusters: int) -> Mask:
    """All but the few that lie far from the rest, and too few to be a cluster."""
    company = min(max(2, len(rows) // 40), len(rows) // (4 * clusters))
    tame = ~outlying(rows, company, WILD) if company >= 2 else np.ones(len(rows), dtype=bool)
    return tame | (count_distinct(rows[tame], clusters) < clusters)


def step_count(points: Floats, clusters: int) -> int:
    return max(len(points), 20_000, 500 * clusters * points.shape[1])


def shuffled_passes(rows: int, steps: int, random: np.random.RandomState) -> Iterator[Ints]:
    """Row numbers for ``steps`` steps, in pieces. Every pass over the table has an order of its own."""
    generator = np.random.default_rng(new_generator(random))
    passes = np.tile(np.arange(rows), (max(1, STEPS_AT_ONCE // rows), 1))
    for done in range(0, steps, passes.size):
        yield generator.permuted(passes, axis=1).ravel()[: steps - done]


def matching_order(old: Floats, new: Floats) -> Ints:
    """The order of ``new`` that gives each old centre's number to its counterpart. Extra ones come last."""
    _, matched = linear_sum_assignment(cdist(old, new, "sqeuclidean"))
    return np.concatenate([matched, np.setdiff1d(np.arange(len(new)), matched)])
