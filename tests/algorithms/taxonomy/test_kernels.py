"""The compiled loops against the definitions, written out plainly."""

from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from intan.methods.similarity import rival_similarity
from intan.methods.taxonomy.borders import judge_borders
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells
from intan.methods.taxonomy.links import link_neighbours
from intan.methods.taxonomy.merging import merge_cells
from intan.methods.taxonomy.nearest import nearest_and_rival, nearest_two
from intan.methods.taxonomy.partitions import guarding_stolps

RANDOM = st.integers(0, 10**6).map(np.random.default_rng)


def neighbourhood(points):
    return link_neighbours(points, np.ones(len(points), dtype=int))


@given(RANDOM)
def test_the_rival_is_the_nearest_prototype_of_another_side(random):
    points, prototypes, sides = random.random((300, 3)), random.random((7, 3)), random.integers(3, size=7)
    distances = cdist(points, prototypes)

    nearest, own, rival = nearest_and_rival(points, prototypes, sides)

    assert_array_equal(nearest, distances.argmin(axis=1))
    assert_allclose(own, distances.min(axis=1))
    assert_allclose(rival, np.where(sides[nearest, None] == sides, np.inf, distances).min(axis=1))


@given(RANDOM)
def test_each_new_stolp_raises_the_summed_similarity_most(random):
    points = random.normal(size=(60, 2))
    offers = rival_similarity(cdist(points, points), np.sqrt(points.var(axis=0).sum()))
    held = np.full(60, -1.0)

    for stolp in greedy_stolps(points, 12):
        totals = np.maximum(offers, held).sum(axis=1)
        assert totals[stolp] > totals.max() - 1e-4
        held = np.maximum(held, offers[stolp])


def test_a_stolp_moves_to_the_middle_of_its_cell():
    cells = refined_cells(np.array([[0.0], [1], [2], [10], [11], [12]]), np.array([0, 5]))

    assert cells.stolps.tolist() == [1, 4]
    assert_allclose(cells.quality(), (10 / 12 + 8 / 10) / 2)


@settings(max_examples=10)
@given(RANDOM)
def test_merging_joins_the_firmest_pair_at_every_level(random):
    points = random.random((120, 2))
    around = neighbourhood(points)
    links, h = np.zeros((120, 120)), around.sparseness
    links[around.near.first, around.near.second] = around.near.weight
    links += links.T

    def firmness(a, b):
        between = links[np.ix_(a, b)]
        if not between.any():
            return -np.inf
        border = np.average((h[a, None] + h[b]) / 2, weights=between)
        small, large = sorted((a.sum(), b.sum()))
        own = h[a].mean(), h[b].mean()
        return np.log(between.sum() / small / large**0.5) - 2 * (border - max(own)) - np.ptp(own)

    labels = nearest_two(points, points[:12])[0]
    hierarchy = merge_cells(labels, around)
    for count in range(12, 1, -1):
        taxa = [labels == label for label in np.unique(labels)]
        cut = sum((links[np.ix_(taxon, ~taxon)].sum() + 1) / taxon.sum() for taxon in taxa)
        assert adjusted_rand_score(labels, hierarchy.labels(count)) == 1
        assert_allclose([hierarchy.cuts[count], judge_borders(hierarchy.labels(count), around).cut], cut)
        a, b = max(combinations(taxa, 2), key=lambda pair: firmness(*pair))
        labels = np.where(b, labels[a][0], labels)


def test_unlinked_taxa_are_joined_last_and_smallest_first():
    truth = np.repeat([0, 1, 2], [15, 60, 20])
    points = np.random.default_rng(0).random((95, 2)) + 100 * truth[:, None]

    hierarchy = merge_cells(np.arange(95), neighbourhood(points))

    assert adjusted_rand_score(truth, hierarchy.labels(3)) == 1
    assert adjusted_rand_score(truth == 1, hierarchy.labels(2)) == 1


@given(RANDOM)
def test_guarding_stolps_reproduce_any_labelling(random):
    points, labels = random.random((50, 2)), random.integers(4, size=50)

    stolps = guarding_stolps(points, labels)

    assert_array_equal(labels[stolps][cdist(points, points[stolps]).argmin(axis=1)], labels)
