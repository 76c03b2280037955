"""Preparing labelled rows: checking them, sampling them and grouping them by class."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from algorithms.arrays import Floats, Ints, Seed
from algorithms.fris import phrases
from algorithms.messages import Refusal


def labelled_rows(
    estimator: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[Floats, NDArray[np.generic], Ints]:
    """The checked points, the sorted classes, and each row's position among them."""
    points, labels = validate_data(estimator, X, y, dtype=np.float64, order="C")
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise Refusal(phrases.NO_RIVALS())
    return points, classes, codes


def sample_rows(codes: Ints, limit: int, seed: Seed) -> Ints:
    """All rows or, past ``limit``, a sample that keeps the class shares but spares rare classes."""
    if len(codes) <= limit:
        return np.arange(len(codes))
    shuffled = check_random_state(seed).permutation(len(codes))
    order, bounds = by_class(codes[shuffled])
    sizes = np.diff(bounds)
    place = np.arange(len(codes)) - np.repeat(bounds[:-1], sizes)
    spared = limit // (4 * len(sizes)) + 1
    turn = np.where(place < spared, place - spared, place / np.repeat(sizes, sizes))
    return np.sort(shuffled[order[np.argsort(turn, kind="stable")[: max(limit, len(sizes))]]])


def by_class(codes: Ints) -> tuple[Ints, Ints]:
    """An order of the rows in which class ``c`` takes the places ``bounds[c]:bounds[c + 1]``."""
    return np.argsort(codes, kind="stable"), np.concatenate([[0], np.bincount(codes).cumsum()])
