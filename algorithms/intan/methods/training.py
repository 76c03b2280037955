"""Preparing labelled rows: checking them, sampling them and grouping them by class."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from intan.arrays import Floats, Ints, Seed
from intan.data import UNLABELLED
from intan.messages import Refusal, phrase
from intan.methods.base import checked
from intan.methods.sampling import stratified_rows

InnerSplits = Sequence[tuple[Ints, Ints]]  # Training and held-out rows, among those given to ``fit``.

ENOUGH_HELD_OUT = 1000
ENOUGH_OF_A_CLASS = 30

NO_RIVALS = phrase(
    "no_rivals", "Telling classes apart needs at least two of them, but the training rows have one class."
)


def labelled_rows(
    estimator: BaseEstimator, X: ArrayLike, y: ArrayLike
) -> tuple[Floats, NDArray[np.generic], Ints]:
    """The checked points, the sorted classes, and each row's position among them."""
    points, labels = checked(estimator, X, y=y)
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise Refusal(NO_RIVALS())
    return points, classes, codes


def training_sample(codes: Ints, limit: int, seed: Seed) -> Ints:
    """All rows or, past ``limit``, a sample that spares rare classes and loses none."""
    classes = int(codes.max()) + 1
    return stratified_rows(codes, max(limit, classes), limit // (4 * classes) + 1, check_random_state(seed))


def inner_folds(rows: int) -> int:
    """Few rows need them all for training, and of many rows one part is enough to judge by."""
    return 3 if 400 < rows <= 2500 else 5


def usable_splits(
    given: InnerSplits | None, codes: Ints, seed: Seed, groups: ArrayLike | None = None
) -> InnerSplits:
    """Those that train on every class, until enough rows are held out. The default keeps groups whole."""
    sizes, usable = np.bincount(codes), []
    held_out = np.zeros_like(sizes)
    for train, held in default_splits(codes, seed, groups) if given is None else given:
        if len(held) and np.bincount(codes[train], minlength=len(sizes)).all():
            usable.append((train, held))
            held_out += np.bincount(codes[held], minlength=len(sizes))
        if held_out.sum() >= ENOUGH_HELD_OUT and held_out.min() >= ENOUGH_OF_A_CLASS:
            break
    return usable if np.count_nonzero(held_out) > 1 else []


def default_splits(codes: Ints, seed: Seed, groups: ArrayLike | None) -> InnerSplits:
    units = np.arange(len(codes)) if groups is None else np.asarray(groups)
    _, firsts, unit = np.unique(units, return_index=True, return_inverse=True)
    count, shuffled = inner_folds(len(codes)), check_random_state(seed).random(len(firsts))
    folds = (np.lexsort((shuffled, codes[firsts])).argsort() % count)[unit]
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)]


def within(splits: InnerSplits, rows: Ints) -> InnerSplits:
    """The splits as positions in ``rows``, without any other rows."""
    return [
        (np.flatnonzero(np.isin(rows, train)), np.flatnonzero(np.isin(rows, held))) for train, held in splits
    ]


def by_class(codes: Ints) -> tuple[Ints, Ints]:
    """An order of the rows in which class ``c`` takes the places ``bounds[c]:bounds[c + 1]``."""
    return np.argsort(codes, kind="stable"), np.concatenate([[0], np.bincount(codes).cumsum()])


def without_unlabelled(labels: NDArray[np.generic], positions: Ints) -> tuple[NDArray[np.generic], Ints]:
    """The real classes among the sorted ``labels``, and each row's position among them or UNLABELLED.

    If the only labels are -1 and 1, they are the usual names of two classes.
    """
    if labels.tolist() == [-1, 1]:
        return labels, positions
    real = labels != UNLABELLED
    if real.sum() < 2:
        raise Refusal(NO_RIVALS())
    return labels[real], np.where(real, real.cumsum() - 1, UNLABELLED)[positions]
