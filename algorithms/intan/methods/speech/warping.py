"""Recognise a word by dynamic time warping against the training recordings."""

from collections.abc import Sequence
from numbers import Integral
from typing import Literal, Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_scalar
from sklearn.utils.validation import check_is_fitted

from intan.arrays import Floats, Ints, mean_and_spread
from intan.messages import Refusal, phrase
from intan.methods.similarity import class_similarities
from intan.methods.training import NO_RIVALS

NEEDS_RECORDINGS = phrase(
    "speech_needs_recordings",
    "Time warping compares the recordings themselves. Give it a recording, or a zip of them, not features.",
)


class DTWClassifier(ClassifierMixin, BaseEstimator):
    """Answer with the class whose nearest recordings match best once time is stretched to fit.

    ``X`` is a list of arrays of frames × coefficients. Each frame gets its rates of change, and each column
    is standardised over the training frames. One answer takes O(its frames · all training frames).

    Parameters
    ----------
    n_neighbors : int, default=5
        A class is scored by the mean distance to this many of its recordings.
    frame_distance : {"cosine", "euclidean"}, default="cosine"
        The cosine heeds how a frame departs from the average one and not how far, which depends more on the
        voice and the microphone than on the word.

    Attributes
    ----------
    frames_ : ndarray of shape (n_frames, 2 · n_coefficients)
        The prepared training recordings, end to end.
    bounds_ : ndarray of shape (n_recordings + 1,)
    """

    def __init__(
        self, *, n_neighbors: int = 5, frame_distance: Literal["cosine", "euclidean"] = "cosine"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.frame_distance = frame_distance

    def fit(self, X: Sequence[Floats], y: ArrayLike) -> Self:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        if self.frame_distance not in ("cosine", "euclidean"):
            raise ValueError(f"frame_distance must be 'cosine' or 'euclidean', not {self.frame_distance!r}.")
        check_consistent_length(X, y)
        self.classes_, self.codes_ = np.unique(np.asarray(y), return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal(NO_RIVALS())
        frames = np.vstack([with_deltas(each) for each in X])
        self.mean_, self.scale_ = mean_and_spread(frames)
        self.frames_ = self._prepared(frames)
        self.bounds_ = np.cumsum([0, *map(len, X)])
        return self

    def distances(self, X: Sequence[Floats]) -> Floats:
        """From each recording to each training recording."""
        check_is_fitted(self)
        cosine = self.frame_distance == "cosine"
        queries = (self._prepared(with_deltas(each)) for each in X)
        return np.array([warped_distances(each, self.frames_, self.bounds_, cosine) for each in queries])

    def decision_function(self, X: Sequence[Floats]) -> Floats:
        """Rival similarity with each class; for two classes, with the second."""
        distances = self.distances(X)
        nearest = [
            np.sort(distances[:, self.codes_ == code], axis=1)[:, : self.n_neighbors].mean(axis=1)
            for code in range(len(self.classes_))
        ]
        similarities = class_similarities(np.column_stack(nearest))
        return similarities[:, 1] if len(self.classes_) == 2 else similarities

    def predict(self, X: Sequence[Floats]) -> NDArray[np.generic]:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def _prepared(self, frames: Floats) -> Floats:
        frames = (frames - self.mean_) / self.scale_
        if self.frame_distance == "cosine":
            frames /= np.maximum(np.linalg.norm(frames, axis=1, keepdims=True), 1e-12)
        return np.ascontiguousarray(frames)


def with_deltas(frames: Floats) -> Floats:
    """Each frame followed by its slope, fitted over five frames."""
    frames = np.asarray(frames, dtype=np.float64)
    if frames.ndim != 2:
        raise Refusal(NEEDS_RECORDINGS())
    padded = np.pad(frames, ((2, 2), (0, 0)), mode="edge")
    return np.hstack([frames, (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10])


@njit(cache=True, fastmath={"reassoc", "contract"})
def warped_distances(query: Floats, frames: Floats, bounds: Ints, cosine: bool) -> Floats:
    """The mean frame cost along the cheapest alignment. A diagonal step counts twice, so that every
    alignment of two recordings has the same weight, the sum of their lengths."""
    distances = np.empty(len(bounds) - 1)
    for recording in range(len(distances)):
        other = frames[bounds[recording] : bounds[recording + 1]]
        best = np.full(len(other) + 1, np.inf)
        best[0] = 0.0
        for i in range(len(query)):
            diagonal, best[0] = best[0], np.inf
            for j in range(len(other)):
                squared = 0.0
                for column in range(query.shape[1]):
                    step = query[i, column] - other[j, column]
                    squared += step * step
                cost = squared / 2 if cosine else np.sqrt(squared)  # For unit vectors, 1 − cosine.
                reached = cost + min(diagonal + cost, best[j], best[j + 1])
                diagonal, best[j + 1] = best[j + 1], reached
        distances[recording] = best[-1] / (len(query) + len(other))
    return distances
