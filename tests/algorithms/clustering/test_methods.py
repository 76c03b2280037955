import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score

from intan import catalogue
from intan.catalogue import create
from intan.messages import Refusal
from intan.methods.clustering.geometry import means, two_nearest
from intan.methods.clustering.kmeans import transfer_rows
from intan.notices import Notice

IRIS, SPECIES = load_iris(return_X_y=True)
seeds = st.integers(0, 10_000)


def within(X, labels):
    return sum(((X[labels == label] - X[labels == label].mean(axis=0)) ** 2).sum() for label in set(labels))


@given(seeds)
def test_the_two_nearest_centres_agree_with_scipy(seed):
    points, centres = np.split(np.random.default_rng(seed).normal(size=(25, 3)), [20])
    distances = cdist(points, centres, "sqeuclidean")

    labels, first, second = two_nearest(points, centres)

    assert_array_equal(labels, distances.argmin(axis=1))
    assert_allclose(np.column_stack([first, second]), np.sort(distances)[:, :2])


def test_confidence_is_rival_similarity_with_the_two_nearest_centres():
    model = create("kmeans", n_clusters=2).fit([[-1], [1], [9], [11]])

    assert_allclose(model.confidence([[0], [2], [5]]), [1, (8 - 2) / (8 + 2), 0], atol=1e-12)


@pytest.mark.parametrize("key", ["kmeans", "macqueen", "hartigan_wong", "global_kmeans"])
def test_iris_reaches_the_known_least_inertia(key):
    assert create(key, n_clusters=3, random_state=0).fit(IRIS).inertia_ == pytest.approx(78.8514, abs=1e-4)


def test_hartigan_wong_leaves_a_partition_in_which_macqueen_stops():
    # 4 is nearer its own mean 2 than the rival 7, yet moving it lowers the inertia from 8 to 4.5.
    X = np.array([[0.0], [4], [7]])
    for counts_the_shift, expected in ((False, [0, 0, 1]), (True, [0, 1, 1])):
        labels = np.array([0, 0, 1])
        transfer_rows(X, labels, means(X, labels), counts_the_shift)

        assert labels.tolist() == expected


@given(seeds)
def test_no_single_move_improves_on_hartigan_wong(seed):
    X = np.random.default_rng(seed).normal(size=(12, 3))
    labels = create("hartigan_wong", n_clusters=3, n_init=1, random_state=seed).fit(X).labels_

    moved = [within(X, np.where(np.arange(12) == row, to, labels)) for row in range(12) for to in range(3)]

    assert min(moved) >= within(X, labels) - 1e-9


def test_bisecting_kmeans_keeps_scikit_learns_partition():
    theirs = cluster.BisectingKMeans(5, init="k-means++", n_init=3, random_state=0).fit(IRIS)

    assert_array_equal(
        create("bisecting_kmeans", n_clusters=5, random_state=0).fit(IRIS).labels_, theirs.labels_
    )


def test_fuzzy_cmeans_finds_the_published_centres_of_iris():
    model = create("fuzzy_cmeans", n_clusters=3, random_state=0).fit(IRIS)
    published = [[5.00, 3.41, 1.48, 0.25], [5.89, 2.76, 4.36, 1.40], [6.78, 3.05, 5.65, 2.05]]

    assert_allclose(sorted(model.cluster_centers_.tolist()), published, atol=0.01)


def test_fuzzy_memberships_fall_with_the_squared_distance():
    model = create("fuzzy_cmeans", n_clusters=2, random_state=0).fit([[0], [0], [3], [3]])

    assert_allclose(model.confidence([[0], [1], [1.5]]), [1, 4 / 5, 1 / 2])


def test_adaptive_mahalanobis_separates_parallel_bars_that_kmeans_cuts_across():
    classes = np.arange(400) % 2
    bars = np.random.default_rng(0).normal(size=(400, 2)) * [10, 0.3] + np.outer(classes, [0, 3])
    X = bars @ [[0.8, 0.6], [-0.6, 0.8]]

    def agreement(key):
        return adjusted_rand_score(classes, create(key, n_clusters=2, random_state=0).fit(X).labels_)

    assert agreement("adaptive_mahalanobis") == 1
    assert agreement("kmeans") < 0.1


@pytest.mark.parametrize("blobs", [2, 9])
def test_isodata_merges_or_splits_its_five_starting_clusters_to_fit_the_limits(blobs):
    X, classes = make_blobs(
        450, centers=[[20 * (i % 3), 20 * (i // 3)] for i in range(blobs)], random_state=0
    )

    model = create("isodata", max_deviation=0.3, min_distance=0.6, random_state=0).fit(X)

    assert adjusted_rand_score(classes, model.labels_) == 1


def test_isodata_gives_no_cluster_to_a_lone_outlier():
    X, _ = make_blobs(100, centers=[[0, 0], [20, 0]], random_state=0)

    labels = create("isodata", random_state=0).fit(np.vstack([X, [[10, 40]]])).labels_

    assert sorted(np.bincount(labels)) == [50, 51]


@given(seeds, st.floats(0.2, 2))
def test_leaders_are_out_of_each_others_reach_and_cover_every_row(seed, reach):
    X = np.random.default_rng(seed).normal(size=(40, 2))
    length = reach * np.sqrt(X.var(axis=0).sum())

    leaders = X[create("leader", reach=reach).fit(X).leader_indices_]

    assert (pdist(leaders) > length).all()
    assert (cdist(X, leaders).min(axis=1) <= length).all()


def test_a_reach_that_makes_every_row_a_leader_is_refused():
    with pytest.raises(Refusal, match="more than 1,000 clusters"):
        create("leader", reach=0.001).fit(np.random.default_rng(0).normal(size=(1100, 5)))


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_the_dendrogram_shows_scipys_top_merges(method):
    X = np.random.default_rng(0).normal(size=(80, 3))
    model = create("agglomerative", n_clusters=4, linkage=method).fit(X)

    nodes = model.explain()[0].nodes

    leaves = [node for node in nodes if node.height is None]
    assert_allclose(sorted(node.height for node in nodes if node.height), linkage(X, method)[-29:, 2])
    assert_array_equal(
        np.bincount([n.label for n in leaves], [n.size for n in leaves]), np.bincount(model.labels_)
    )
    for position, node in enumerate(nodes):
        assert node in leaves or node.size == sum(child.size for child in nodes if child.parent == position)


@pytest.mark.parametrize(("key", "params"), [("spectral", {"n_clusters": 2}), ("hdbscan", {})])
def test_graph_and_density_methods_separate_two_rings(key, params):
    X, rings = make_circles(300, factor=0.4, noise=0.03, random_state=0)

    assert adjusted_rand_score(rings, create(key, random_state=0, **params).fit(X).labels_) == 1


def test_spectral_says_when_it_had_to_join_unlinked_pieces():
    X, _ = make_blobs(90, centers=[[0, 0], [50, 0], [0, 50]], random_state=0)

    with pytest.warns(Notice, match="3 separate pieces"):
        create("spectral", n_clusters=2, random_state=0).fit(X)


def test_hdbscan_refuses_a_smallest_cluster_larger_than_the_table():
    with pytest.raises(Refusal, match="set to 200 rows, but the table has only 150"):
        create("hdbscan", min_cluster_size=200).fit(IRIS)


def test_the_mixture_finds_one_cluster_in_one_gaussian_and_shows_why():
    X = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 300)

    model = create("gaussian_mixture", random_state=0).fit(X)

    (curve,) = model.explain()
    assert model.n_clusters_ == curve.chosen == curve.x[np.argmin(curve.y)] == 1


def test_the_mixture_says_when_its_search_hit_the_limit():
    with pytest.warns(Notice, match="largest tried, with 2 clusters"):
        create("gaussian_mixture", max_clusters=2, random_state=0).fit(IRIS)


@pytest.mark.parametrize("key", ["isodata", "leader"])
@pytest.mark.parametrize("count", [3, 8])
def test_limits_taken_from_the_table_find_the_number_of_clusters(key, count):
    X, _ = make_blobs(400, centers=[[12 * (at % 3), 12 * (at // 3)] for at in range(count)], random_state=0)

    assert catalogue.create(key).fit(1000 * X).n_clusters_ == count


def test_fuzzy_centres_stay_apart_among_many_features():
    X, classes = make_blobs(300, 60, centers=4, cluster_std=12, random_state=0)

    chosen, usual = (create("fuzzy_cmeans", n_clusters=4, fuzziness=each).fit(X) for each in (None, 2))

    assert adjusted_rand_score(classes, chosen.labels_) > 0.9
    assert pdist(usual.cluster_centers_).min() < 0.01 * pdist(chosen.cluster_centers_).min()
