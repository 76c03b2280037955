"""The function of rival similarity."""

import numpy as np
from numpy.typing import ArrayLike

from intan.arrays import Floats, Ints


def rival_similarity(own: ArrayLike, rival: ArrayLike) -> Floats:
    """F = (rival − own) / (rival + own) for distances to one's own side and to the rival; 0 if both are 0."""
    own, rival = np.asarray(own, dtype=np.float64), np.asarray(rival, dtype=np.float64)
    total = own + rival
    return np.divide(rival - own, total, out=np.zeros_like(total), where=total > 0)


def class_similarities(distances: Floats) -> Floats:
    """Each object's F with each class, from its distances to the classes, shape (n_objects, n_classes)."""
    nearest = np.partition(distances, 1, axis=1)[:, :2]
    rival = np.where(distances <= nearest[:, :1], nearest[:, 1:], nearest[:, :1])
    return rival_similarity(distances, rival)


def own_and_rival(distances: Floats, codes: Ints) -> tuple[Floats, Floats]:
    """Each object's distance to its own class and to the nearest other; equal if it has no classmate."""
    is_own = codes[:, None] == np.arange(distances.shape[1])
    own, rival = distances[is_own], np.where(is_own, np.inf, distances).min(axis=1)
    return np.where(np.isfinite(own), own, rival), rival
