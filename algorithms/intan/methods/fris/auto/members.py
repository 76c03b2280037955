"""The members of FRiS-Auto. Each is one view of the table, and offers voters to the blend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit
from scipy.linalg import cho_factor, cho_solve
from sklearn.utils import gen_batches

from intan.arrays import Floats, Ints, Seed
from intan.methods.fris.subspaces import committee_subsets, mean_similarities
from intan.methods.selection.kernels import sums_of_squares
from intan.methods.selection.search import SCREENED, Search, Subset, best_first
from intan.methods.training import training_sample

# Rows are scaled to a mean squared length of 1, so these suit any number of features.
FLAT_PENALTIES = (1.0, 0.1, 0.003, 10.0)  # The smallest lets it cancel noise that features share.
CURVED_PENALTIES = (0.3, 0.03)
SHARPNESSES = (0.5, 2.0)

TAIL = 2.0  # In standard deviations.
BLOCK_ROWS = 1000
NEIGHBOURS = 7
LANDMARKS = 600
NEIGHBOUR_ROWS = 5000


@dataclass
class LinearVoter:
    """Scores that are linear in the features."""

    coefficients: Floats  # (n_variants, n_classes, n_features)
    offsets: Floats  # (n_variants, n_classes)

    def scores(self, Z: Floats) -> Floats:
        sums = Z @ self.coefficients.reshape(self.offsets.size, -1).T
        return (sums.reshape(-1, *self.offsets.shape) + self.offsets).swapaxes(0, 1)

    def importances(self, variant: int) -> Floats:
        return np.linalg.norm(self.coefficients[variant], axis=0)


@dataclass
class KernelVoter:
    """Scores that add up Gaussian kernels around some training rows, the landmarks."""

    centre: Floats
    weights: Floats
    landmarks: Floats  # Already centred and weighted.
    lengths: Floats
    coefficients: Floats  # (n_sharpnesses, n_penalties, n_landmarks, n_classes)

    def scores(self, Z: Floats) -> Floats:
        rows, lengths = _placed(np.ascontiguousarray(Z), self.centre, self.weights)
        squares = lengths[:, None] + self.lengths - 2 * (rows @ self.landmarks.T)
        pairs = zip(SHARPNESSES, self.coefficients, strict=True)
        return np.concatenate([_gaussian_kernel(squares, sharpness) @ each for sharpness, each in pairs])

    def importances(self, variant: int) -> Floats:
        return self.weights


@dataclass
class SubspaceKernelVoter:
    features: Ints
    curved: KernelVoter
    n_features: int

    def scores(self, Z: Floats) -> Floats:
        return self.curved.scores(Z[:, self.features])

    def importances(self, variant: int) -> Floats:
        return np.bincount(self.features, minlength=self.n_features).astype(float)


class WeightedRidge:
    """A table with weighted features, in which every class counts the same."""

    def __init__(self, Z: Floats, codes: Ints, weights: Floats) -> None:
        sizes = np.bincount(codes)
        self._counts = (len(codes) / len(sizes) / sizes)[codes]
        self._targets = np.eye(len(sizes))[codes] - 1 / len(sizes)
        self._centre = self._counts @ Z / len(codes)
        self._weights = weights / (np.linalg.norm(weights) or 1.0)
        self._rows, self._lengths = _placed(np.ascontiguousarray(Z), self._centre, self._weights)

    def flat(self) -> LinearVoter:
        rows = self._rows
        if rows.shape[1] < len(rows):
            found = self._by_basis(lambda block: rows[block], np.eye(rows.shape[1]), FLAT_PENALTIES)
            solved = np.hstack(list(found)).T
        else:
            solved = np.hstack(list(self._by_rows(rows @ rows.T, FLAT_PENALTIES))).T @ rows
        coefficients = (solved * self._weights).reshape(len(FLAT_PENALTIES), -1, rows.shape[1])
        return LinearVoter(coefficients, -(coefficients @ self._centre))

    def curved(self, chosen: Ints) -> KernelVoter:
        """With these rows as the landmarks."""
        exact = len(chosen) == len(self._rows)
        landmarks, lengths = self._rows if exact else self._rows[chosen], self._lengths[chosen]
        among = lengths[:, None] + lengths - 2 * (landmarks @ landmarks.T)

        def basis(sharpness: float, block: slice) -> Floats:
            squares = self._lengths[block, None] + lengths - 2 * (self._rows[block] @ landmarks.T)
            return _gaussian_kernel(squares, sharpness)

        solved = [
            self._by_rows(_gaussian_kernel(among, sharpness), CURVED_PENALTIES)
            if exact
            else self._by_basis(
                partial(basis, sharpness), _gaussian_kernel(among, sharpness), CURVED_PENALTIES
            )
            for sharpness in SHARPNESSES
        ]
        return KernelVoter(self._centre, self._weights, landmarks, lengths, np.array(solved))

    def _by_rows(self, kernel: Floats, penalties: Sequence[float]) -> Floats:
        """One coefficient for each row."""
        return np.array([_solve(kernel + np.diag(each / self._counts), self._targets) for each in penalties])

    def _by_basis(
        self, basis: Callable[[slice], Floats], roughness: Floats, penalties: Sequence[float]
    ) -> Floats:
        """One coefficient for each column of ``basis``, which is quicker when rows are many."""
        normal, wanted = np.zeros_like(roughness), np.zeros((len(roughness), self._targets.shape[1]))
        for block in gen_batches(len(self._rows), BLOCK_ROWS):
            roots = np.sqrt(self._counts[block, None])
            weighted = basis(block) * roots
            normal += weighted.T @ weighted
            wanted += weighted.T @ (roots * self._targets[block])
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


def _gaussian_kernel(squares: Floats, sharpness: float) -> Floats:
    return np.exp(squares * (-sharpness / 2)) + 1  # The constant stands in for an intercept.


@dataclass
class Neighbours:
    """Scores by rival similarity to the nearest training rows, averaged over sets of features."""

    subsets: list[Ints]
    known: list[Floats]
    codes: Ints
    n_features: int

    def scores(self, Z: Floats) -> Floats:
        return mean_similarities(Z, self.subsets, self.known, self.codes, NEIGHBOURS)[None]

    def importances(self, variant: int) -> Floats:
        return np.bincount(np.concatenate(self.subsets), minlength=self.n_features).astype(float)


Voter = Neighbours | LinearVoter | KernelVoter | SubspaceKernelVoter


def short_tailed(Z: Floats) -> Floats:
    """Standard scores, whose tails are made logarithmic in place, so that no outlier decides alone."""
    far = (Z > TAIL) | (Z < -TAIL)
    tails = Z[far]
    Z[far] = np.sign(tails) * (TAIL + np.log1p(np.abs(tails) - TAIL) / 2)
    return Z


def trained_members(Z: Floats, codes: Ints, search_rows: int, seed: Seed) -> dict[str, list[Voter]]:
    """Every member, trained on these standardised rows."""
    return {
        "committee": committee(Z, codes, search_rows, seed),
        "subspace": subspace(Z, codes, search_rows, seed),
        "even": even_ridge(Z, codes),
        "weighted": weighted_ridge(Z, codes),
        "curved": curved_ridges(Z, codes, LANDMARKS, seed),
    }


def committee(Z: Floats, codes: Ints, search_rows: int, seed: Seed) -> list[Voter]:
    rows, ranked = training_sample(codes, search_rows, seed), best_first(Z, _explained_share(Z, codes))
    subsets = committee_subsets(Z[rows], codes[rows], ranked, members=5, size=5, k=NEIGHBOURS)
    return [_neighbours(Z, codes, subsets, seed)]


def subspace(Z: Floats, codes: Ints, search_rows: int, seed: Seed) -> list[Voter]:
    rows = training_sample(codes, search_rows, seed)
    subset = _subspace(Z[rows], codes[rows], best_first(Z, _explained_share(Z, codes) + _clumping(Z, codes)))
    features = np.array(subset.features)
    narrow = WeightedRidge(Z[:, features], codes, np.ones(len(features)))
    curved = narrow.curved(training_sample(codes, LANDMARKS, seed))
    return [_neighbours(Z, codes, [subset], seed), SubspaceKernelVoter(features, curved, Z.shape[1])]


def even_ridge(Z: Floats, codes: Ints) -> list[Voter]:
    return [_even(Z, codes).flat()]


def weighted_ridge(Z: Floats, codes: Ints) -> list[Voter]:
    return [_weighted(Z, codes).flat()]


def curved_ridges(Z: Floats, codes: Ints, landmarks: int, seed: Seed) -> list[Voter]:
    chosen = training_sample(codes, landmarks, seed)
    return [ridge(Z, codes).curved(chosen) for ridge in (_even, _weighted)]


def _even(Z: Floats, codes: Ints) -> WeightedRidge:
    return WeightedRidge(Z, codes, np.where(Z.any(axis=0), 1.0, 0.0))


def _weighted(Z: Floats, codes: Ints) -> WeightedRidge:
    return WeightedRidge(Z, codes, _explained_share(Z, codes) ** 0.75)


def _neighbours(Z: Floats, codes: Ints, subsets: list[Subset], seed: Seed) -> Neighbours:
    known = training_sample(codes, NEIGHBOUR_ROWS, seed)
    columns = [np.array(subset.features) for subset in subsets]
    return Neighbours(columns, [Z[:, each][known] for each in columns], codes[known], Z.shape[1])


def _subspace(Z: Floats, codes: Ints, ranked: Ints) -> Subset:
    search = Search(
        criterion="fs",
        k=NEIGHBOURS,
        min_features=2,
        max_features=10,
        granules=True,
        all_pairs=len(ranked) <= SCREENED,
    )
    return search.run(Z, codes, ranked[:SCREENED])


def _explained_share(values: Floats, codes: Ints) -> Floats:
    """The share of each column's variance that lies between the classes."""
    between, within = sums_of_squares(values, codes, codes.max() + 1)
    return between / (between + within + 1e-12)


def _clumping(Z: Floats, codes: Ints) -> Floats:
    """How far the classes differ in each feature's spread and clumps, seen through two waves.

    On multimodal classes this screens better than Fs does, in O(m) time instead of O(m²).
    """
    single = Z.astype(np.float32)  # Its sines are many times quicker.
    shares, phases = np.zeros(Z.shape[1]), np.empty_like(single)
    for wave, frequency in ((np.cos, 1.5), (np.sin, 2.2)):
        shares += _explained_share(wave(np.multiply(single, frequency, out=phases), out=phases), codes)
    return shares
