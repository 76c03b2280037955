"""A nearest-centre classifier whose centres are learnt by SPSA."""

from numbers import Integral
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.methods.clustering.geometry import radius
from intan.methods.fris.base import RivalClassifier
from intan.methods.similarity import class_similarities
from intan.methods.spsa.clustering import shuffled_passes
from intan.methods.spsa.steps import Generator, draw_signs, measured_rise, new_generator
from intan.methods.training import labelled_rows


class SPSACentres(RivalClassifier):
    """Learn one centre per class from pairs of loss measurements, and answer by the nearest.

    The centres approach the class means, so expect no gain over those. Time is O(n_passes · m d).

    Parameters
    ----------
    n_passes : int, default=100
        Shuffled passes over each class. A centre needs many more steps than there are features.

    Attributes
    ----------
    centres_ : ndarray of shape (n_classes, n_features_in_)
    """

    def __init__(self, *, n_passes: int = 100, random_state: Seed = 0) -> None:
        self.n_passes = n_passes
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.n_passes, "n_passes", Integral, min_val=1)
        points, self.classes_, codes = labelled_rows(self, X, y)
        random = check_random_state(self.random_state)
        self.centres_ = np.array([self._centre(points[codes == code], random) for code in np.unique(codes)])
        return self

    def _scores(self, points: Floats) -> Floats:
        return class_similarities(cdist(points, self.centres_))

    def _centre(self, members: Floats, random: np.random.RandomState) -> Floats:
        centre, done = members[random.randint(len(members))].copy(), 0
        generator, length = new_generator(random), radius(members)
        for order in shuffled_passes(len(members), self.n_passes * len(members), random):
            centre_steps(members, order, centre, done, length, generator)
            done += len(order)
        return centre


@njit(cache=True)
def centre_steps(
    points: Floats, order: Ints, centre: Floats, done: int, length: float, generator: Generator
) -> None:
    signs = np.empty(len(centre))
    for row in order:
        done += 1
        alpha, beta = 0.5 / (done + len(centre)), length * done**-0.25
        draw_signs(signs, generator)
        move = alpha * measured_rise(points[row], centre, signs, beta) / (2 * beta)
        for feature in range(len(centre)):
            centre[feature] -= move * signs[feature]
