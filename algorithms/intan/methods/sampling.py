"""Fewer rows to stand for a large table. Light enough for pages to import."""

import numpy as np

from intan.arrays import Floats, Ints


def sample_rows(points: Floats, size: int, random: np.random.RandomState) -> Floats:
    return points if len(points) <= size else points[random.choice(len(points), size, replace=False)]


def stratified_rows(classes: Ints, limit: int, spared: int, random: np.random.RandomState) -> Ints:
    """At most ``limit`` rows, ascending. They keep the class shares, once each class has had ``spared``."""
    if len(classes) <= limit:
        return np.arange(len(classes))
    shuffled = random.permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    _, starts, sizes = np.unique(classes[by_class], return_index=True, return_counts=True)
    place = np.arange(len(classes)) - np.repeat(starts, sizes)
    turn = np.where(place < spared, place - spared, place / np.repeat(sizes, sizes))
    return np.sort(by_class[np.argsort(turn, kind="stable")[:limit]])
