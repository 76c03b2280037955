"""How firmly neighbouring objects hold together, and how sparse the data is around each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu
from sklearn.neighbors import NearestNeighbors

from algorithms.arrays import Floats, Ints
from algorithms.fris.similarity import rival_similarity

NEIGHBOURS = 10


@dataclass(frozen=True)
class Links:
    first: Ints
    second: Ints
    weight: Floats
    sparseness: Floats  # Per object: minus the logarithm of the density, up to a constant.


def link_neighbours(points: Floats) -> Links:
    size, count = len(points), min(NEIGHBOURS, len(points) - 2)
    distances, neighbours = NearestNeighbors(n_neighbors=count + 1).fit(points).kneighbors()
    distances = np.maximum(distances, 1e-12 * distances.max())
    near, rival = distances[:, :-1], distances[:, -1:]
    shares = rival_similarity(near, rival) + 1e-9
    shares /= shares.sum(axis=1, keepdims=True)
    offered = csr_array(
        (shares.ravel(), neighbours[:, :-1].ravel(), np.arange(size + 1) * count), (size, size)
    )
    links = triu(0.95 * offered.minimum(offered.T) + 0.025 * (offered + offered.T), format="coo")
    dimension = 1 / np.clip(np.log(rival / near).mean(), 1 / points.shape[1], 1)
    sparseness = dimension * np.log(near.mean(axis=1))
    return Links(links.row.astype(np.intp), links.col.astype(np.intp), links.data, sparseness)
