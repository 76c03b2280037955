"""Endless rows in their own units: SPSA's centres, the columns' scales and a sample of bounded size."""

import io
from typing import Any, Self

import numpy as np

from intan.arrays import Floats, Ints, mean_and_spread
from intan.messages import Refusal, phrase
from intan.methods.cluster_count.groups import find_groups
from intan.methods.clustering.geometry import nearest
from intan.methods.spsa.clustering import STATE, SPSAClustering, buffer_size, matching_order, tame_rows

SAMPLE_ROWS = 2000
OUTGROWN = 1.5  # The sample's mean loss over that of the warm-up, from which the centres are learnt anew.
LEAST_SHARE = 0.05  # Of an even share of the sample. A centre that holds less may be moved.
FARTHEST = 1e100  # Squared distances must not overflow, or the centres would be lost for good.

OUT_OF_SCALE = phrase(
    "spsa.out_of_scale",
    "A value is over 1e100 times its column's deviation so far, too far to measure. Check the batch's units.",
)


class StreamClusterer:
    """Clusters batch after batch, and can be saved between any two.

    With ``standardise`` each column is divided by its deviation over the warm-up rows. ``sample`` is a
    uniform sample of all rows or, with a ``memory``, the latest ones. Without a ``memory`` the centres stand
    for all rows in whatever order they came: it restarts by itself once they no longer fit the sample.
    """

    def __init__(
        self,
        n_clusters: int,
        features: int,
        *,
        standardise: bool = True,
        memory: int | None = None,
        seed: int = 0,
    ) -> None:
        self.model = SPSAClustering(n_clusters, memory=memory, random_state=seed)
        self.standardise, self.seed = standardise, seed
        self.scales: Floats = np.ones(features)
        self.sample: Floats = np.empty((0, features))
        self.rows_seen = 0

    @property
    def centres(self) -> Floats:
        return self.model.cluster_centers_ * self.scales

    def learn(self, rows: Floats) -> tuple[Ints, float | None]:
        """Each row's cluster, and the mean squared distance, scaled, at which the tame rows arrived."""
        self._fit(rows)
        self._remember(rows)
        if self._outgrown():
            self.restart(self.model.n_clusters)
            self.model.counts_ = self.model.counts_ * self.rows_seen // self.model.counts_.sum()
            state = self.model.get_state()
            self._fit(rows)  # Only for their clusters, since the sample stands for them already.
            self.model.set_state(state)
        tame = np.count_nonzero(~self.model.outliers_)
        return self.model.labels_, self.model.inertia_ / tame if tame else None

    def sample_clusters(self) -> Ints:
        return self.model.predict(self.sample / self.scales)

    def estimate_count(self, most: int) -> int:
        """How many clusters the sample holds; 1 if it has no groups."""
        groups = find_groups(self.sample, seed=self.seed)
        return min(groups.count, most) if groups else 1

    def restart(self, n_clusters: int) -> None:
        """Learn scales and centres afresh from the sample. Clusters keep their numbers where they can."""
        before = self.centres
        self.model = SPSAClustering(n_clusters, memory=self.model.memory, random_state=self.seed)
        rows = np.random.default_rng(self.seed).permutation(self.sample)
        # Repeated if need be, so that a long stream of many clusters does not warm up again.
        size = max(len(rows), min(buffer_size(n_clusters), self.rows_seen))
        self._fit(np.resize(rows, (size, rows.shape[1])))
        order = matching_order(before / self.scales, self.model.cluster_centers_)
        self.model.cluster_centers_, self.model.idle_ = (
            self.model.cluster_centers_[order],
            self.model.idle_[order],
        )
        self.model.counts_, self.model.usual_ = self.model.counts_[order], self.model.usual_[[*order, -1]]

    def dumps(self) -> bytes:
        """All that has been learnt, as a NumPy archive of numbers."""
        packed = io.BytesIO()
        state: dict[str, Any] = self.model.get_state() | {
            "scales": self.scales,
            "sample": self.sample,
            "rows_seen": self.rows_seen,
        }
        np.savez(packed, allow_pickle=False, **state)
        return packed.getvalue()

    def loads(self, state: bytes) -> Self:
        with np.load(io.BytesIO(state), allow_pickle=False) as arrays:
            self.scales = arrays["scales"]
            self.sample = arrays["sample"]
            self.rows_seen = int(arrays["rows_seen"])
            self.model.set_state({name: arrays[name] for name in STATE if name in arrays})
        return self

    def _fit(self, rows: Floats) -> None:
        size = buffer_size(self.model.n_clusters)
        if not hasattr(self.model, "buffer_"):
            self.scales = self._scales_of(rows[:size])
        elif self.model.warming_up_:
            kept, centres = self.model.buffer_ * self.scales, self.centres
            self.scales = self._scales_of(np.vstack([kept, rows[: size - len(kept)]]))
            self.model.buffer_, self.model.cluster_centers_ = kept / self.scales, centres / self.scales
        elif self.model.memory is None:  # A centre is not forsaken while it stands for earlier rows.
            sizes = np.bincount(self.sample_clusters(), minlength=self.model.n_clusters_)
            self.model.idle_[sizes >= LEAST_SHARE * sizes.mean()] = -len(rows)
        if (np.abs(rows) > FARTHEST * self.scales).any():
            raise Refusal(OUT_OF_SCALE())
        self.model.partial_fit(rows / self.scales)

    def _outgrown(self) -> bool:
        if self.model.memory is not None or self.model.warming_up_:
            return False
        sample, limit = self.sample / self.scales, OUTGROWN * self.model.spread_
        _, losses = nearest(sample, self.model.cluster_centers_)
        return bool(losses.mean() > limit and losses[tame_rows(sample, self.model.n_clusters)].mean() > limit)

    def _scales_of(self, rows: Floats) -> Floats:
        if not self.standardise:
            return np.ones(rows.shape[1])
        return mean_and_spread(rows[tame_rows(rows, self.model.n_clusters)])[1]

    def _remember(self, rows: Floats) -> None:
        if self.model.memory is not None:
            self.sample = np.vstack([self.sample, rows])[-SAMPLE_ROWS:]
        else:  # Reservoir sampling: the n-th row takes a random place with the chance size/n.
            room = SAMPLE_ROWS - len(self.sample)
            self.sample = np.vstack([self.sample, rows[:room]])
            arrivals = self.rows_seen + np.arange(len(rows))[room:] + 1
            places = np.random.default_rng([self.seed, self.rows_seen]).integers(arrivals)
            for place, row in zip(
                places[places < SAMPLE_ROWS], rows[room:][places < SAMPLE_ROWS], strict=True
            ):
                self.sample[place] = row
        self.rows_seen += len(rows)
