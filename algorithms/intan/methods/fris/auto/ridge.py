"""The voters that use many features at once: ridge regression of the class, flat or curved."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.linalg import cho_factor, cho_solve

from intan.arrays import Floats, Ints

# Rows are scaled to a mean squared length of 1, so these suit any number of features.
FLAT_PENALTIES = (1.0, 0.1, 0.003, 10.0)  # The smallest lets it cancel noise that features share.
CURVED_PENALTIES = (0.3, 0.03)
SHARPNESSES = (0.5, 2.0)


@dataclass
class Flat:
    """Scores that are linear in the features."""

    coefficients: Floats  # (n_variants, n_classes, n_features)
    offsets: Floats  # (n_variants, n_classes)

    def scores(self, Z: Floats) -> Floats:
        sums = Z @ self.coefficients.reshape(self.offsets.size, -1).T
        return (sums.reshape(-1, *self.offsets.shape) + self.offsets).swapaxes(0, 1)

    def importances(self, variant: int) -> Floats:
        return np.linalg.norm(self.coefficients[variant], axis=0)


@dataclass
class Curved:
    """Scores that add up Gaussian bumps around some training rows, the landmarks."""

    centre: Floats
    weights: Floats
    landmarks: Floats  # Already centred and weighted.
    lengths: Floats
    coefficients: Floats  # (n_sharpnesses, n_penalties, n_landmarks, n_classes)

    def scores(self, Z: Floats) -> Floats:
        rows, lengths = _placed(np.ascontiguousarray(Z), self.centre, self.weights)
        squares = lengths[:, None] + self.lengths - 2 * (rows @ self.landmarks.T)
        pairs = zip(SHARPNESSES, self.coefficients, strict=True)
        return np.concatenate([_bumps(squares, sharpness) @ each for sharpness, each in pairs])

    def importances(self, variant: int) -> Floats:
        return self.weights


@dataclass
class CurvedInSubspace:
    features: Ints
    curved: Curved
    n_features: int

    def scores(self, Z: Floats) -> Floats:
        return self.curved.scores(Z[:, self.features])

    def importances(self, variant: int) -> Floats:
        return np.bincount(self.features, minlength=self.n_features).astype(float)


class RidgeProblem:
    """A table with weighted features, in which every class counts the same."""

    def __init__(self, Z: Floats, codes: Ints, weights: Floats, landmarks: Ints) -> None:
        sizes = np.bincount(codes)
        self._counts = (len(codes) / len(sizes) / sizes)[codes]
        self._targets = np.eye(len(sizes))[codes] - 1 / len(sizes)
        self._centre = self._counts @ Z / len(codes)
        self._weights = weights / (np.linalg.norm(weights) or 1.0)
        self._rows, self._lengths = _placed(np.ascontiguousarray(Z), self._centre, self._weights)
        self._chosen = landmarks
        self._exact = len(landmarks) == len(codes)
        self._landmarks = self._rows if self._exact else self._rows[landmarks]
        self._products = self._rows @ self._landmarks.T

    def flat(self) -> Flat:
        rows = self._rows
        if rows.shape[1] < len(rows):
            solved = np.hstack(list(self._by_basis(rows, np.eye(rows.shape[1]), FLAT_PENALTIES))).T
        else:
            kernel = self._products if self._exact else rows @ rows.T
            solved = np.hstack(list(self._by_rows(kernel, FLAT_PENALTIES))).T @ rows
        coefficients = (solved * self._weights).reshape(len(FLAT_PENALTIES), -1, rows.shape[1])
        return Flat(coefficients, -(coefficients @ self._centre))

    def curved(self) -> Curved:
        lengths = self._lengths[self._chosen]
        squares = self._lengths[:, None] + lengths - 2 * self._products
        solved = [
            self._by_rows(bumps, CURVED_PENALTIES)
            if self._exact
            else self._by_basis(bumps, bumps[self._chosen], CURVED_PENALTIES)
            for bumps in (_bumps(squares, sharpness) for sharpness in SHARPNESSES)
        ]
        return Curved(self._centre, self._weights, self._landmarks, lengths, np.array(solved))

    def _by_rows(self, kernel: Floats, penalties: Sequence[float]) -> Floats:
        """One coefficient for each row."""
        return np.array([_solve(kernel + np.diag(each / self._counts), self._targets) for each in penalties])

    def _by_basis(self, basis: Floats, roughness: Floats, penalties: Sequence[float]) -> Floats:
        """One coefficient for each column of ``basis``, which is quicker when rows are many."""
        weighted = basis * np.sqrt(self._counts)[:, None]
        normal, wanted = weighted.T @ weighted, basis.T @ (self._counts[:, None] * self._targets)
        normal[np.diag_indices_from(normal)] *= 1 + 1e-10  # Twin landmarks would make it singular.
        return np.array([_solve(normal + each * roughness, wanted) for each in penalties])


def _solve(matrix: Floats, wanted: Floats) -> Floats:
    return cho_solve(cho_factor(matrix, overwrite_a=True, check_finite=False), wanted, check_finite=False)


@njit(cache=True, fastmath={"reassoc"})
def _placed(Z: Floats, centre: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The rows centred and weighted, and their squared lengths, in one pass over a wide table."""
    rows, lengths = np.empty(Z.shape), np.empty(len(Z))
    for i in range(len(Z)):
        length = 0.0
        for feature in range(Z.shape[1]):
            value = (Z[i, feature] - centre[feature]) * weights[feature]
            rows[i, feature] = value
            length += value * value
        lengths[i] = length
    return rows, lengths


def _bumps(squares: Floats, sharpness: float) -> Floats:
    return np.exp(squares * (-sharpness / 2)) + 1  # The constant stands in for an intercept.
