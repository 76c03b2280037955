"""Fisher's linear discriminant for two classes, and the three ways to place its threshold."""

from typing import Literal, TypedDict

import numpy as np

from intan.arrays import Floats, Mask, mean_and_spread
from intan.methods.half_planes.criteria import best_cuts, fisher

Threshold = Literal["interval", "mean", "midpoint"]
RIDGE = 1e-10


class Plane(TypedDict):
    """Answer the first class when the weighted sum exceeds the threshold. The rest describes training."""

    weights: Floats
    threshold: float
    spread: float  # The sum's standard deviation, which makes margins comparable.
    fisher: float
    interval: float
    errors: dict[Threshold, int]


def fit_plane(X: Floats, first: Mask, threshold: Threshold) -> Plane:
    weights = fisher_weights(X, first)
    sums = X @ weights
    interval, cut = best_cuts(sums[:, None], first)
    thresholds: dict[Threshold, float] = {
        "interval": float(cut[0]),
        "mean": float(sums.mean()),
        "midpoint": float(sums[first].mean() + sums[~first].mean()) / 2,
    }
    if not weights.any():  # The features say nothing, so the larger class is the best answer.
        thresholds = dict.fromkeys(thresholds, -1.0 if first.mean() >= 0.5 else 1.0)
    return Plane(
        weights=weights,
        threshold=thresholds[threshold],
        spread=float(sums.std()) or 1.0,
        fisher=float(fisher(sums[:, None], first)[0]),
        interval=float(interval[0]),
        errors={kind: int(((sums > value) != first).sum()) for kind, value in thresholds.items()},
    )


def fisher_weights(X: Floats, first: Mask) -> Floats:
    """The solution of S·w = M1 − M2 in the units of ``X``, scaled so that its strongest term weighs ±1."""
    mean, spread = mean_and_spread(X, constant=np.inf)
    deviations = (X - mean) / spread
    means = deviations[first].mean(axis=0), deviations[~first].mean(axis=0)
    deviations[first] -= means[0]
    deviations[~first] -= means[1]
    difference = means[0] - means[1]
    rows, features = X.shape
    ridge = RIDGE * max(1.0, np.linalg.norm(deviations) ** 2 / features) * np.eye(min(rows, features))
    if features <= rows:
        direction = np.linalg.solve(deviations.T @ deviations + ridge, difference)
    else:  # The same direction by Woodbury's identity, without a features × features matrix.
        direction = difference - deviations.T @ np.linalg.solve(
            deviations @ deviations.T + ridge, deviations @ difference
        )
    weights = direction / spread
    return weights / (abs(weights[np.abs(direction).argmax()]) or 1.0)
