"""What the clusterers of this family share: a sample to learn from, and a model made of prototypes."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin

from intan.arrays import Floats, Ints
from intan.messages import Message, Refusal, counted, phrase
from intan.methods.base import checked, checked_new
from intan.methods.clustering.base import feasible_count
from intan.methods.explanations import Curve, Prototypes
from intan.methods.taxonomy.nearest import nearest_and_rival, similarity
from intan.notices import notify

MEAN_SIMILARITY = phrase("taxonomy_mean_similarity", "Mean rival similarity (higher is better)")

SAMPLE_SIZE = 10_000

TOO_FEW_DISTINCT = counted(
    "taxonomy_too_few_distinct",
    "The table has {count} distinct row, and this method needs at least {limit}. Add rows or features.",
    "The table has {count} distinct rows, and this method needs at least {limit}. Add rows or features.",
)
SAMPLED = phrase(
    "taxonomy_sampled",
    "The clusters were found in a random sample of rows ({size}), and then every row was assigned. "
    "A very small cluster may have been missed.",
)

OTHER_COUNT = counted(
    "taxonomy_other_count",
    "The method could not make the number of clusters asked for, {asked}, and made {count} cluster.",
    "The method could not make the number of clusters asked for, {asked}, and made {count} clusters.",
)
CHOICE_OF_COUNT = phrase("taxonomy_choice_of_count", "How the number of clusters was chosen")
COUNT = phrase("taxonomy_count", "Number of clusters")


def distinct_rows(points: Floats) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and how often it is met."""
    # Values whose squares vanish are as good as zero, and so is -0.0.
    cleaned = np.ascontiguousarray(np.where(np.abs(points) < 1e-140, 0.0, points))
    rows = cleaned.view(f"V{cleaned.itemsize * cleaned.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_counts=True)[1:]


def plain_sample(points: Floats, size: int, random: np.random.RandomState) -> Ints:
    """At most ``size`` rows in random order, duplicates and all."""
    if len(points) > size:
        notify(SAMPLED(size=size))
    return random.permutation(len(points))[:size]


def distinct_sample(points: Floats, random: np.random.RandomState, *, at_least: int = 1) -> tuple[Ints, Ints]:
    """At most ``SAMPLE_SIZE`` distinct rows in random order, and how often each was met."""
    order, size = random.permutation(len(points)), SAMPLE_SIZE
    while True:
        first, copies = distinct_rows(points[order[:size]])
        if size >= len(points) or len(first) > SAMPLE_SIZE // 2:
            break
        size *= 2
    if len(first) < at_least:
        raise Refusal(TOO_FEW_DISTINCT(count=len(first), limit=at_least))
    kept = np.argsort(first)[:SAMPLE_SIZE]
    if size < len(points) or len(kept) < len(first):
        notify(SAMPLED(size=len(kept)))
    return order[first[kept]], copies[kept]


class PrototypeClusterer(ClusterMixin, BaseEstimator):
    """Gives any object, old or new, the taxon of its nearest prototype."""

    def predict(self, X: ArrayLike) -> Ints:
        nearest, _, _ = self._compete(checked_new(self, X))
        return self.prototype_labels_[nearest]

    def confidence(self, X: ArrayLike) -> Floats:
        """Each row's similarity F to its taxon against the nearest other one; 1 if there is no other."""
        _, own, rival = self._compete(checked_new(self, X))
        return np.maximum(similarity(own, rival), 0.0)

    def _wanted(self) -> int | None:
        return self.n_clusters

    def _training_rows(self, X: ArrayLike) -> Floats:
        points = checked(self, X, ensure_min_samples=2)
        if self._wanted() is not None:
            feasible_count(self._wanted(), points)
        return points

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        """Each row's prototype, the distance to it, and that to the nearest of another taxon."""
        return nearest_and_rival(points, self.prototypes_, self.prototype_labels_)

    def _adopt(self, points: Floats, prototypes: Floats, taxa: Ints) -> None:
        """Keep the model and label the training rows."""
        self.prototypes_: Floats = np.ascontiguousarray(prototypes)
        self.prototype_labels_: Ints = np.unique(taxa, return_inverse=True)[1]
        self.nearest_prototype_, _, _ = self._compete(points)
        self.labels_ = self.prototype_labels_[self.nearest_prototype_]
        self.n_clusters_ = int(self.prototype_labels_.max()) + 1
        if self._wanted() not in (None, self.n_clusters_):
            notify(OTHER_COUNT(asked=self.n_clusters, count=self.n_clusters_))

    def _stolps(self) -> Prototypes:
        return Prototypes(
            self.stolp_indices_.tolist(), self.prototype_labels_.tolist(), self.nearest_prototype_.tolist()
        )

    def _choice_of_count(self, scores: Floats, measure: Message) -> list[Curve]:
        """The scores of 2, 3 and more taxa, if their number was chosen by them."""
        if self.n_clusters is not None or not len(scores):
            return []
        counts = [float(count) for count in range(2, len(scores) + 2)]
        return [Curve(CHOICE_OF_COUNT(), COUNT(), measure, counts, scores.tolist(), self.n_clusters_)]
