"""Short names for the array types, and the rules by which rounding never decides a result."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Seed = int | np.random.RandomState | None

NOISE = -1  # The cluster of a row that belongs to none.

TIE = 1e-12  # Scores this close are equal, and the earlier candidate wins.

ROUNDING = 1e-13  # A spread this small beside the mean is what rounding leaves of a constant.


def first_best(scores: Floats) -> int:
    return int(np.argmax(scores >= scores.max() - TIE))


def mean_and_spread(values: Floats, constant: float = 1.0) -> tuple[Floats, Floats]:
    """By column, over the known cells. A constant or empty column has the spread ``constant``."""
    count: int | Ints = max(len(values), 1)
    mean = values.sum(axis=0) / count
    if np.isnan(mean).any():
        count = np.maximum((~np.isnan(values)).sum(axis=0), 1)
        mean = np.nansum(values, axis=0) / count
        centred = np.nan_to_num(values - mean)
    else:
        centred = values - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / count)
    varies = spread > np.abs(mean) * max(ROUNDING, len(values) * np.finfo(float).eps)
    return mean, np.where(varies, spread, constant)
