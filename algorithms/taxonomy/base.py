"""What the clusterers of this family share: a model made of prototypes, and the rows to learn it from."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from algorithms.arrays import Floats, Ints
from algorithms.explanations import Prototypes
from algorithms.fris.similarity import rival_similarity
from algorithms.messages import Refusal
from algorithms.notices import notify
from algorithms.taxonomy import phrases
from algorithms.taxonomy.nearest import nearest_and_rival

SAMPLE_SIZE = 10_000


class PrototypeClusterer(ClusterMixin, BaseEstimator):
    """Gives any object, old or new, the taxon of its nearest prototype."""

    def predict(self, X: ArrayLike) -> Ints:
        nearest, _, _ = self._compete(self._checked(X))
        return self.prototype_labels_[nearest]

    def confidence(self, X: ArrayLike) -> Floats:
        """Each row's similarity F to its taxon against the nearest other one; 1 if there is no other."""
        _, own, rival = self._compete(self._checked(X))
        return similarity(own, rival)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def _training_rows(self, X: ArrayLike) -> Floats:
        if self.n_clusters is not None:
            check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        return validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2)

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        return nearest_and_rival(points, self.prototypes_, self.prototype_labels_)

    def _adopt(self, points: Floats, prototypes: Floats, taxa: Ints) -> None:
        """Keep the model and label the training rows."""
        self.prototypes_: Floats = np.ascontiguousarray(prototypes)
        self.prototype_labels_: Ints = np.unique(taxa, return_inverse=True)[1]
        self.nearest_prototype_, _, _ = self._compete(points)
        self.labels_ = self.prototype_labels_[self.nearest_prototype_]
        self.n_clusters_ = int(self.prototype_labels_.max()) + 1
        if self.n_clusters not in (None, self.n_clusters_):
            notify(phrases.OTHER_COUNT(asked=self.n_clusters, count=self.n_clusters_))

    def _stolps(self) -> Prototypes:
        return Prototypes(
            self.stolp_indices_.tolist(), self.prototype_labels_.tolist(), self.nearest_prototype_.tolist()
        )


def similarity(own: Floats, rival: Floats) -> Floats:
    """F, where an absent rival is infinitely far."""
    alone = np.isinf(rival)
    return np.where(alone, 1.0, rival_similarity(own, np.where(alone, own, rival)))


def distinct_sample(
    points: Floats, n_clusters: int | None, random: np.random.RandomState, *, at_least: int = 1
) -> tuple[Ints, Ints]:
    """At most ``SAMPLE_SIZE`` distinct rows in random order, and how often each was met."""
    order, size = random.permutation(len(points)), SAMPLE_SIZE
    while True:
        # Adding zero turns -0.0 into 0.0, so that equal rows have equal bytes.
        rows = (points[order[:size]] + 0.0).view(f"V{points.itemsize * points.shape[1]}").ravel()
        _, first, copies = np.unique(rows, return_index=True, return_counts=True)
        if size >= len(points) or len(first) > SAMPLE_SIZE // 2:
            break
        size *= 2
    if n_clusters is not None and len(first) < n_clusters:
        raise Refusal(phrases.TOO_MANY_TAXA(count=len(first), clusters=n_clusters), "n_clusters")
    if len(first) < at_least:
        raise Refusal(phrases.TOO_FEW_DISTINCT(count=len(first), limit=at_least))
    kept = np.argsort(first)[:SAMPLE_SIZE]
    if size < len(points) or len(kept) < len(first):
        notify(phrases.SAMPLED(size=len(kept)))
    return order[first[kept]], copies[kept]
