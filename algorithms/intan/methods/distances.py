"""The distances that users may choose.

An estimator takes ``metric`` and ``p``, stores ``whitening(X, metric)`` when fitted, and measures with
``Distance(metric, p, whitening)``.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from sklearn.preprocessing import normalize

from intan.arrays import Floats, mean_and_spread

# How compiled code compares embedded points. STORED reads a ready matrix of distances instead.
EUCLIDEAN, MANHATTAN, CHEBYSHEV, MINKOWSKI, HAMMING, COSINE, STORED = range(7)
_FORMS = {
    "euclidean": EUCLIDEAN,
    "mahalanobis": EUCLIDEAN,
    "manhattan": MANHATTAN,
    "chebyshev": CHEBYSHEV,
    "minkowski": MINKOWSKI,
    "hamming": HAMMING,
    "cosine": COSINE,
}


def whitening(X: Floats, metric: str) -> Floats | None:
    """The linear map under which Mahalanobis distance is Euclidean; other metrics learn nothing.

    Directions in which the rows do not vary are dropped, so dependent columns and wide tables work.
    """
    if metric != "mahalanobis":
        return None
    mean, spread = mean_and_spread(X, constant=np.inf)
    _, singular, directions = np.linalg.svd((X - mean) / spread, full_matrices=False)
    real = singular > 1e-8 * singular[0]
    if not real.any():
        return np.zeros((X.shape[1], 1))
    return (directions[real] / spread).T * np.sqrt(len(X) - 1) / singular[real]


@dataclass(frozen=True)
class Distance:
    """One metric. Hamming is the share of features that differ; cosine is 1 − cos, and ½ from the origin."""

    metric: str = "euclidean"
    p: float = 3.0
    whitening: Floats | None = None

    def __post_init__(self) -> None:
        if self.metric not in _FORMS:
            raise ValueError(f"“metric” must be one of {', '.join(_FORMS)}, not “{self.metric}”.")
        if not self.p >= 1:
            raise ValueError(f"“p” must be at least 1, not {self.p}.")

    @property
    def form(self) -> int:
        return _FORMS[self.metric]

    def embed(self, X: Floats) -> Floats:
        """The points whitened for Mahalanobis, made unit length for cosine, and otherwise unchanged."""
        if self.whitening is not None:
            return X @ self.whitening
        return normalize(X) if self.metric == "cosine" else X

    def columns(self, X: Floats) -> Floats:
        """Embedded points, one to a column, as ``fill_distances`` reads them."""
        return np.array(self.embed(X).T, dtype=np.float64, order="C")

    def between(self, first: Floats, second: Floats) -> Floats:
        """The matrix of distances, shape (len(first), len(second))."""
        return _all_distances(self.columns(first), self.columns(second), self.form, float(self.p))


@njit(cache=True)
def _all_distances(first: Floats, second: Floats, form: int, p: float) -> Floats:
    distances = np.empty((first.shape[1], second.shape[1]))
    start = np.intp(0)  # For a bare 0, ``fill_distances`` would be compiled a second time.
    for source in range(first.shape[1]):
        fill_distances(distances[source], first, source, second, int(start), form, p)
    return distances


@njit(cache=True)
def fill_distances(
    out: Floats, sources: Floats, source: int, targets: Floats, start: int, form: int, p: float
) -> None:
    """Fill ``out`` with the distances from a column of ``sources`` to those of ``targets`` from ``start``."""
    size = len(out)
    if form == STORED:
        stored = targets[source, start : start + size]
        for j in range(size):
            out[j] = stored[j]
        return
    out[:] = 0.0
    for feature in range(len(targets)):
        value, others = sources[feature, source], targets[feature, start : start + size]
        if form == MANHATTAN:
            for j in range(size):
                out[j] += abs(others[j] - value)
        elif form == CHEBYSHEV:
            for j in range(size):
                out[j] = max(out[j], abs(others[j] - value))
        elif form == MINKOWSKI:
            for j in range(size):
                out[j] += abs(others[j] - value) ** p
        elif form == HAMMING:
            for j in range(size):
                out[j] += others[j] != value
        else:
            for j in range(size):
                out[j] += (others[j] - value) ** 2
    if form == EUCLIDEAN:
        for j in range(size):
            out[j] = np.sqrt(out[j])
    elif form == MINKOWSKI:
        for j in range(size):
            out[j] **= 1 / p
    elif form in (HAMMING, COSINE):
        divisor = len(targets) if form == HAMMING else 2
        for j in range(size):
            out[j] /= divisor
