"""Telling the classes from the mark of a missing one."""

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Ints
from intan.data import UNLABELLED
from intan.messages import Refusal
from intan.methods.fris import phrases


def without_unlabelled(labels: NDArray[np.generic], positions: Ints) -> tuple[NDArray[np.generic], Ints]:
    """The real classes among the sorted ``labels``, and each row's position among them or UNLABELLED.

    If the only labels are -1 and 1, they are the usual names of two classes.
    """
    if labels.tolist() == [-1, 1]:
        return labels, positions
    real = labels != UNLABELLED
    if real.sum() < 2:
        raise Refusal(phrases.NO_RIVALS())
    return labels[real], np.where(real, real.cumsum() - 1, UNLABELLED)[positions]
