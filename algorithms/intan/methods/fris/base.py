"""What classifiers by rival similarity share."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.distances import Distance, whitening
from intan.methods.explanations import Explanation, Prototypes
from intan.methods.fris.neighbours import nearest_members
from intan.methods.fris.similarity import class_similarities
from intan.methods.training import labelled_rows, training_sample
from intan.notices import notify

MOST_STOLP_ROWS = 20_000

STOLPS_FROM_SAMPLE = phrase(
    "stolps_from_sample",
    "Stolps were chosen among a random sample of {limit} training rows. Raise “max_rows” to use more.",
)


class RivalClassifier(ClassifierMixin, BaseEstimator):
    """Gives each object to the class that it is most similar to."""

    classes_: NDArray[np.generic]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Similarity with each class, from −1 to 1; for two classes, with the second."""
        similarities = self._similarities(self._new_rows(X))
        return similarities[:, 1] if len(self.classes_) == 2 else similarities

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        winners = self._similarities(self._new_rows(X)).argmax(axis=1)
        return self.classes_[winners]

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _similarities(self, points: Floats) -> Floats:
        raise NotImplementedError


class StolpClassifier(RivalClassifier):
    """Answers by the nearest of a few training objects, the stolps.

    Attributes
    ----------
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.
    protector_ : ndarray of shape (n_rows,)
        For each training row, the position in ``stolp_indices_`` of the nearest stolp of its class.
    """

    def nearest_stolps(self, X: ArrayLike) -> tuple[Ints, Ints]:
        """For each row, the training rows of the nearest stolp, which decides, and of its nearest rival."""
        nearest, distances = self._to_stolps(self._new_rows(X))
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

    def _similarities(self, points: Floats) -> Floats:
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

    metric: str
    p: float
    max_rows: int
    random_state: Seed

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
