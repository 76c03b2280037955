"""The members of FRiS-Auto. Each is one view of the table, and offers one or more voters."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints, Seed
from intan.methods.fris.auto.ridge import Curved, CurvedInSubspace, Flat, RidgeProblem
from intan.methods.fris.committee import committee_subsets, mean_similarities
from intan.methods.selection.kernels import sums_of_squares
from intan.methods.selection.search import SCREENED, Search, Subset, best_first
from intan.methods.training import training_sample

NEIGHBOURS = 7
LANDMARKS = 600
NEIGHBOUR_ROWS = 5000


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


Voter = Neighbours | Flat | Curved | CurvedInSubspace


def trained_members(Z: Floats, codes: Ints, search_rows: int, seed: Seed) -> dict[str, list[Voter]]:
    """Every member, trained on these standardised rows."""
    searched, landmarks, known = (
        training_sample(codes, limit, seed) for limit in (search_rows, LANDMARKS, NEIGHBOUR_ROWS)
    )
    few = (Z, codes) if len(searched) == len(codes) else (Z[searched], codes[searched])
    shift = _explained_share(Z, codes)
    committee = committee_subsets(*few, best_first(Z, shift), members=5, size=5, k=NEIGHBOURS)
    subspace = _subspace(*few, best_first(Z, shift + _clumping(Z, codes)))

    def neighbours(subsets: list[Subset]) -> Neighbours:
        columns = [np.array(subset.features) for subset in subsets]
        return Neighbours(columns, [Z[:, each][known] for each in columns], codes[known], Z.shape[1])

    features = np.array(subspace.features)
    narrow = RidgeProblem(Z[:, features], codes, np.ones(len(features)), landmarks)
    even, weighted = (
        RidgeProblem(Z, codes, weights, landmarks)
        for weights in (np.where(Z.any(axis=0), 1.0, 0.0), shift**0.75)
    )
    return {
        "committee": [neighbours(committee)],
        "subspace": [neighbours([subspace]), CurvedInSubspace(features, narrow.curved(), Z.shape[1])],
        "even": [even.flat()],
        "weighted": [weighted.flat()],
        "curved": [even.curved(), weighted.curved()],
    }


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
