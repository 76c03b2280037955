"""What classifiers by rival similarity share: distances to classes, and answers from them."""

from collections.abc import Iterator
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar, gen_batches

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.base import ScoringClassifier, checked_new
from intan.methods.distances import Distance, whitening
from intan.methods.explanations import Explanation, Prototypes
from intan.methods.similarity import class_similarities
from intan.methods.training import by_class, labelled_rows, training_sample
from intan.notices import notify

BLOCK_CELLS = 2**21

MOST_STOLP_ROWS = 20_000

STOLPS_FROM_SAMPLE = phrase(
    "stolps_from_sample",
    "Stolps were chosen among a random sample of {limit} training rows. Raise “max_rows” to use more.",
)


def class_distances(
    distance: Distance, points: Floats, members: Floats, codes: Ints, k: int, itself: Ints | None = None
) -> Floats:
    """Each point's mean distance to the ``k`` nearest members of each class, shape (n_points, n_classes).

    ``itself`` gives each point's position among the members, or -1, so that it is not its own neighbour.
    A class with no other member is infinitely far.
    """
    result = np.empty((len(points), codes.max() + 1))
    for rows, code, _, block in _blocks(distance, points, members, codes, itself):
        nearest = np.partition(block, k - 1, axis=1)[:, :k] if block.shape[1] > k else block
        real = np.isfinite(nearest)
        found = real.sum(axis=1)
        result[rows, code] = np.where(found, nearest.sum(axis=1, where=real) / np.maximum(found, 1), np.inf)
    return result


def nearest_members(distance: Distance, points: Floats, members: Floats, codes: Ints) -> tuple[Ints, Floats]:
    """Which member of each class is nearest to each point, and how far; both (n_points, n_classes)."""
    distances = np.empty((len(points), codes.max() + 1))
    nearest = np.empty(distances.shape, dtype=np.intp)
    for rows, code, positions, block in _blocks(distance, points, members, codes, None):
        nearest[rows, code], distances[rows, code] = positions[block.argmin(axis=1)], block.min(axis=1)
    return nearest, distances


def _blocks(
    distance: Distance, points: Floats, members: Floats, codes: Ints, itself: Ints | None
) -> Iterator[tuple[slice, int, Ints, Floats]]:
    order, bounds = by_class(codes)
    grouped = members[order]
    for rows in gen_batches(len(points), max(1, BLOCK_CELLS // len(members))):
        block = distance.between(points[rows], grouped)
        if itself is not None:
            block[itself[rows, None] == order] = np.inf
        for code in range(len(bounds) - 1):
            span = slice(bounds[code], bounds[code + 1])
            yield rows, code, order[span], block[:, span]


class RivalClassifier(ScoringClassifier):
    """Gives each object to the class that it is most similar to."""

    def decision_function(self, X: ArrayLike) -> Floats:
        """Similarity with each class, from −1 to 1; for two classes, with the second."""
        similarities = self._scores(checked_new(self, X))
        return similarities[:, 1] if len(self.classes_) == 2 else similarities


class StolpClassifier(RivalClassifier):
    """Predictions by the nearest of a few training objects, the stolps.

    Attributes
    ----------
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.
    protector_ : ndarray of shape (n_rows,)
        For each training row, the position in ``stolp_indices_`` of the nearest stolp of its class.
    """

    def nearest_stolps(self, X: ArrayLike, answers: ArrayLike | None = None) -> tuple[Ints, Ints]:
        """For each row, the training rows of the nearest stolp, which decides, and of its nearest rival.

        Where another rule gave the ``answers``, the first is the nearest stolp of that class.
        """
        nearest, distances = self._to_stolps(checked_new(self, X))
        if answers is not None:
            distances = np.where(np.reshape(answers, (-1, 1)) == self.classes_, -np.inf, distances)
        ranked = np.take_along_axis(nearest, distances.argsort(axis=1, kind="stable"), axis=1)
        return self.stolp_indices_[ranked[:, 0]], self.stolp_indices_[ranked[:, 1]]

    def explain(self) -> list[Explanation]:
        return [
            Prototypes(self.stolp_indices_.tolist(), self.stolp_classes_.tolist(), self.protector_.tolist())
        ]

    def _keep_stolps(self, points: Floats, codes: Ints, stolps: Ints) -> None:
        self.stolp_indices_, self.stolp_classes_ = stolps, codes[stolps]
        self.stolps_ = self._view(points[stolps])
        self.protector_ = self._to_stolps(points)[0][np.arange(len(codes)), codes]

    def _scores(self, points: Floats) -> Floats:
        return class_similarities(self._to_stolps(points)[1])

    def _to_stolps(self, points: Floats) -> tuple[Ints, Floats]:
        return nearest_members(self._distance(), self._view(points), self.stolps_, self.stolp_classes_)

    def _view(self, points: Floats) -> Floats:
        """The features that distances are measured in."""
        return points

    def _distance(self) -> Distance:
        return Distance()


class MetricStolpClassifier(StolpClassifier):
    """Chooses stolps in all the features, under any distance, among at most ``max_rows`` rows."""

    def __init__(
        self,
        *,
        metric: str = "euclidean",
        p: float = 3.0,
        max_rows: int = MOST_STOLP_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.metric = metric
        self.p = p
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        self.whitening_ = whitening(points, self.metric)
        self._fit_stolps(points, codes, stolp_candidates(codes, self.max_rows, self.random_state))
        return self

    def _fit_stolps(self, points: Floats, codes: Ints, rows: Ints) -> None:
        raise NotImplementedError

    def _distance(self) -> Distance:
        return Distance(self.metric, self.p, self.whitening_)


def stolp_candidates(codes: Ints, limit: int, seed: Seed) -> Ints:
    check_scalar(limit, "max_rows", Integral, min_val=2)
    if len(codes) > limit:
        notify(STOLPS_FROM_SAMPLE(limit=limit))
    return training_sample(codes, limit, seed)
