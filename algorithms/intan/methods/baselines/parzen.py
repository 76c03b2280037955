"""The Parzen window classifier."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.metrics import pairwise_distances_chunked
from sklearn.utils import check_scalar
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from intan.arrays import Floats
from intan.methods.base import ProbabilisticClassifier

BLOCK_MEGABYTES = 16


class ParzenWindow(ProbabilisticClassifier):
    """Score each class by its prior times a Gaussian kernel density of its training objects.

    Parameters
    ----------
    bandwidth : float or None, default=None
        The kernel's standard deviation. ``None`` is Scott's rule, m^(−1/(n+4)) for m rows of n features,
        times the features' root mean variance.
    class_weight : "balanced" or None, default=None
        Balanced gives every class the same prior.
    """

    def __init__(self, *, bandwidth: float | None = None, class_weight: str | None = None) -> None:
        self.bandwidth = bandwidth
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.bandwidth is not None:
            check_scalar(self.bandwidth, "bandwidth", Real, min_val=0, include_boundaries="neither")
        self.points_, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        weights = compute_sample_weight(self.class_weight, labels)
        self.votes_ = np.eye(len(self.classes_))[codes] * weights[:, None]
        rows, features = self.points_.shape
        spread = np.sqrt(self.points_.var(axis=0).mean()) or 1.0
        self.bandwidth_ = float(self.bandwidth or spread * rows ** (-1 / (features + 4)))
        return self

    def _scores(self, points: Floats) -> Floats:
        blocks = pairwise_distances_chunked(
            points, self.points_, working_memory=BLOCK_MEGABYTES, squared=True
        )
        # softmax keeps the nearest object's kernel from underflowing, however far it is.
        scores = np.vstack(
            [softmax(block / (-2 * self.bandwidth_**2), axis=1) @ self.votes_ for block in blocks]
        )
        return scores / scores.sum(axis=1, keepdims=True)
