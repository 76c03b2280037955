"""Short names for the array types, and the rules by which rounding never decides a result."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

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
SQUARABLE = 1e140  # Larger numbers, and their inverses, cannot be squared and summed.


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
    summing_error = np.abs(mean) * max(ROUNDING, len(values) * np.finfo(float).eps)
    if (unsure := ~(np.maximum(summing_error, 1 / SQUARABLE) < spread) | (spread > SQUARABLE)).any():
        spread[unsure] = _careful_spread(values[:, unsure] - mean[unsure])
    return mean, np.where(spread > np.abs(mean) * ROUNDING, spread, constant)


def _careful_spread(centred: Floats) -> Floats:
    """For values whose squares leave the range of floats, or which the error of their mean may outweigh."""
    known = np.maximum((~np.isnan(centred)).sum(axis=0), 1)
    unit = np.fmax.reduce(np.abs(centred), axis=0, initial=np.finfo(float).tiny)
    shrunk = centred / unit
    return unit * np.sqrt(np.nansum((shrunk - np.nansum(shrunk, axis=0) / known) ** 2, axis=0) / known)


def save_array(path: Path, array: NDArray[Any]) -> None:
    """Given a real file, numpy writes it from C and loses the cause of a failure, such as a full disk."""
    with path.open("wb") as file:
        np.save(SimpleNamespace(write=file.write), array)
