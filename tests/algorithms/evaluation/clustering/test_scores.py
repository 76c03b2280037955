import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intan.data import Data
from intan.tasks.clustering.matching import agreement_between, matched_colours
from intan.tasks.clustering.profiles import profile
from intan.tasks.clustering.scores import external_scores, internal_scores, neighbour_confidence

CLASSES = np.repeat([0, 1, 2], [10, 8, 6])
CLUSTERS = np.repeat([2, -1, 0, 1, -1, 1], [9, 1, 6, 1, 1, 6])
partitions = st.lists(st.integers(-1, 5), min_size=30, max_size=30).map(np.array)


def means(scores):
    return {name: score.mean for name, score in scores.items()}


def test_each_noise_row_is_its_own_cluster_and_an_error():
    scores = means(external_scores(CLASSES, CLUSTERS))

    # Noise as one cluster would give 0.7466, and leaving it out 0.8789.
    assert scores["ari"] == pytest.approx(0.7546, abs=5e-5)
    assert scores["matched_accuracy"] == scores["homogeneity"] == 21 / 24


def test_rows_of_unknown_class_are_not_scored():
    padded = external_scores(np.append(CLASSES, [-1] * 5), np.append(CLUSTERS, [0, 1, 2, 3, -1]))

    assert means(padded) == pytest.approx(means(external_scores(CLASSES, CLUSTERS)))


def test_splitting_a_class_costs_matched_accuracy_but_not_homogeneity():
    scores = means(external_scores(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 2, 2])))

    assert (scores["matched_accuracy"], scores["homogeneity"]) == (5 / 6, 1)


def test_nothing_but_noise_matches_nothing():
    assert means(external_scores(CLASSES, np.full(24, -1))) == pytest.approx(
        {"ari": 0, "ami": 0, "matched_accuracy": 0, "homogeneity": 0}, abs=1e-9
    )


def test_internal_indices_use_clustered_rows_only():
    scores = means(internal_scores(np.array([[0.0], [2], [10], [12], [500]]), np.array([0, 0, 1, 1, -1])))

    assert scores == pytest.approx(
        {"silhouette": (9 / 11 + 7 / 9) / 2, "calinski_harabasz": 100 / (4 / 2), "davies_bouldin": 2 / 10}
    )


@pytest.mark.parametrize(
    ("scores", "name", "reason"),
    [
        (external_scores(np.zeros(24, int), CLUSTERS), "ari", "two classes"),
        (internal_scores(np.eye(3), np.array([0, 0, -1])), "silhouette", "two clusters"),
        (internal_scores(np.eye(3), np.arange(3)), "silhouette", "rows are equal"),
        (internal_scores(np.eye(2)[[0, 0, 1]], np.array([0, 0, 1])), "calinski_harabasz", "rows are equal"),
    ],
)
def test_an_undefined_measure_says_why_and_is_not_zero(scores, name, reason):
    assert scores[name].mean is None
    assert reason in str(scores[name].undefined)


def test_clusters_take_the_colours_of_their_classes_and_an_extra_one_gets_its_own():
    assert matched_colours(CLASSES, [CLUSTERS]) == [{2: 0, 0: 1, 1: 2}]
    assert matched_colours(np.array([0, 0, 0, 1, 1]), [np.array([7, 7, 3, 0, 0])]) == [{7: 0, 0: 1, 3: 2}]


@given(partitions, partitions)
def test_equal_partitions_get_equal_colours_and_no_two_clusters_share_one(classes, labels):
    renamed = np.where(labels < 0, labels, 5 - labels)

    first, second = matched_colours(classes, [labels, renamed])

    assert len(set(first.values())) == len(set(labels) - {-1})
    assert first == {5 - label: colour for label, colour in second.items()}


def test_two_methods_that_divide_nothing_do_not_count_as_agreeing():
    whole = np.zeros(24, int)

    ari = agreement_between({1: whole, 2: whole, 3: CLASSES, 4: 2 - CLASSES}).ari

    assert (ari[0][1], ari[0][2], ari[2][3]) == (None, None, 1)


def test_confidence_sets_the_nearest_cluster_mate_against_the_nearest_rival():
    confidence = neighbour_confidence(np.array([[0.0], [1], [4], [7], [20]]), np.array([0, 0, 1, 1, 2]))

    assert confidence == pytest.approx([3 / 5, 2 / 4, 0, 3 / 9, 0])


def test_a_profile_gives_means_in_the_tables_units_with_the_telling_feature_first():
    X = np.array([[1, 100, 5, 0], [2, 120, 5, 0], [2, 300, 5, 1], [1, np.nan, 5, 0], [1.5, 240, 5, 1]])
    data = Data(X, ["idle", "price", "constant", "smokes"], {3: ["no", "yes"]})

    found = profile(data, 1, np.array([0, 0, 1, 1, 1]))

    assert found.sizes == [2, 3]
    assert [(trait.feature, trait.level) for trait in found.traits] == [("price", None), ("smokes", "no")]
    assert (found.traits[0].overall, found.traits[0].means) == (190, [110, 270])
    assert found.traits[0].contrasts == pytest.approx(np.array([-80, 80]) / np.std([100, 120, 300, 240]))
    assert found.traits[1].means == pytest.approx([1, 1 / 3])
