import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import calinski_harabasz_score

from intan.methods.cluster_count import indices
from intan.methods.cluster_count.search import Trials, kmeans_clusterer
from intan.methods.cluster_count.study import null_evidence

# Six points on a line, their best cuts into k clusters, and the inertias W of those.
LINE = np.array([[0.0], [1], [10], [12], [40], [43]])
CUTS = {2: [0, 0, 0, 0, 1, 1], 3: [0, 0, 1, 1, 2, 2], 4: [0, 0, 1, 1, 2, 3]}
W = {1: 3694 - 106**2 / 6, 2: 245 - 23**2 / 4 + 4.5, 3: 0.5 + 2 + 4.5, 4: 0.5 + 2}


@pytest.fixture
def line():
    return Trials(LINE, lambda X, k: np.array(CUTS[k]))


def test_hartigans_index_follows_its_formula(line):
    vote = indices.hartigan(line, 3)

    assert vote.values == pytest.approx([(W[1] / W[2] - 1) * 4, (W[2] / W[3] - 1) * 3, (W[3] / W[4] - 1) * 2])
    assert vote.choice == 3


def test_krzanowski_and_lais_index_follows_its_formula(line):
    falls = W[1] - 4 * W[2], 4 * W[2] - 9 * W[3], 9 * W[3] - 16 * W[4]

    assert indices.krzanowski_lai(line, 3).values == pytest.approx([falls[0] / falls[1], falls[1] / falls[2]])


def test_dunn_and_the_c_index_match_a_hand_calculation():
    distances = indices.PairDistances(np.array([[0.0], [1], [3], [7]]))  # 1, 2, 3, 4, 6 and 7 apart.
    labels = np.array([0, 0, 1, 1])

    assert distances.dunn(labels) == pytest.approx(2 / 4)
    assert distances.c_index(labels) == pytest.approx((5 - 3) / (13 - 3))


def test_calinski_harabasz_agrees_with_scikit_learn():
    trials = Trials(load_iris().data, kmeans_clusterer())

    vote = indices.calinski_harabasz(trials, 4)

    assert vote.values == pytest.approx(
        [calinski_harabasz_score(trials.X, trials.labels(k)) for k in (2, 3, 4)]
    )


def test_stability_counts_pairs_of_rows():
    # Together in the first: 01, 02, 12. In the second: 01, 23.
    assert indices.jaccard(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])) == 1 / 4
    # Of the neighbours 0→1, 1→2 and 2→1, the subsample parts the first; 3→2 were never together.
    neighbours, whole = np.array([[1], [2], [1], [2]]), np.array([0, 0, 0, 1])
    assert indices.neighbours_kept(neighbours, whole, np.arange(4), np.array([0, 1, 1, 1])) == 2 / 3


def test_the_gap_statistic_leaves_an_even_square_whole():
    random = np.random.default_rng(0)

    assert indices.gap(Trials(random.random((200, 2)), kmeans_clusterer()), 5, random).choice == 1


def test_a_correlated_cloud_fools_only_the_shuffled_null():
    random = np.random.default_rng(0)
    cloud = random.multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 200)

    assert [null.key for null in null_evidence(cloud, 4, random) if null.rejected] == ["shuffled"]
