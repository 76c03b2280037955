"""How firmly neighbouring objects hold together, and how sparse the data is around each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from intan.arrays import Floats, Ints
from intan.methods.similarity import rival_similarity
from intan.methods.threads import nearest_neighbours

NEAR, MIDDLE, WIDE = 10, 20, 40  # Numbers of neighbours.
MOST_TREE_FEATURES = 12


@dataclass(frozen=True)
class Links:
    first: Ints
    second: Ints
    weight: Floats


@dataclass(frozen=True)
class Neighbourhood:
    points: Floats
    squares: Floats  # Their squared lengths.
    copies: Floats  # How often each object occurs, relative to the rarest.
    grain: Floats  # Copies come of rounding, and stand for values spread over this length.
    dimension: float  # The intrinsic one.
    sparseness: Floats  # Minus the logarithm of the density, up to a constant.
    tree: Ints  # The edges of a spanning tree over near neighbours, shortest first.
    near: Links
    middle: Links
    wide: Links


def link_neighbours(points: Floats, copies: Ints) -> Neighbourhood:
    """The objects must be distinct, and should be centred."""
    algorithm = "kd_tree" if points.shape[1] <= MOST_TREE_FEATURES else "brute"
    distances, neighbours = nearest_neighbours(points, WIDE + 1, algorithm=algorithm)
    distances = np.maximum(distances, 1e-15 * distances.max())
    near = distances[:, : NEAR + 1]
    dimension = 1 / float(np.clip(np.log(near[:, -1:] / near[:, :-1]).mean(), 1 / points.shape[1], 1))
    crowding = (copies + copies[neighbours[:, :3]].sum(axis=1)) / (4 * copies.min())
    sparseness = dimension * np.log(near[:, :-1].mean(axis=1)) - np.log(crowding)
    grain = np.where(copies > copies.min(), distances[:, 0], 0.0)
    links = [_links(distances[:, : count + 1], neighbours) for count in (NEAR, MIDDLE, WIDE)]
    squares, tree = (points**2).sum(axis=1), _spanning_tree(near, neighbours)
    return Neighbourhood(points, squares, copies / copies.min(), grain, dimension, sparseness, tree, *links)


def _spanning_tree(distances: Floats, neighbours: Ints) -> Ints:
    """Parts that no neighbours connect are chained by edges that count as the longest."""
    size, count = distances.shape
    starts = np.arange(size + 1, dtype=np.int32) * count
    graph = csr_array(
        (distances.flatten(), neighbours[:, :count].astype(np.int32).ravel(), starts), (size, size)
    )
    forest = minimum_spanning_tree(graph).tocoo()
    _, firsts = np.unique(connected_components(forest, directed=False)[1], return_index=True)
    edges = np.column_stack([forest.row, forest.col])[np.argsort(forest.data, kind="stable")]
    return np.vstack([edges, np.column_stack([firsts[:-1], firsts[1:]])]).astype(np.intp)


def _links(distances: Floats, neighbours: Ints) -> Links:
    """Each object shares one unit among its neighbours, the last being the rival. Mutual shares prevail."""
    shares = rival_similarity(distances[:, :-1], distances[:, -1:]) + 1e-9
    shares /= shares.sum(axis=1, keepdims=True)
    size, count = shares.shape
    starts = np.arange(size + 1) * count
    offered = csr_array((shares.ravel(), neighbours[:, :count].flatten(), starts), (size, size))
    links = triu(0.95 * offered.minimum(offered.T) + 0.025 * (offered + offered.T), format="coo")
    return Links(links.row.astype(np.intp), links.col.astype(np.intp), links.data)
