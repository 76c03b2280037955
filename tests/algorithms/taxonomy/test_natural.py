import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from intan.messages import Refusal
from intan.methods.taxonomy.natural import (
    FRiSSDX,
    NatClass,
    candidate_features,
    split_by_means,
    split_by_stolps,
)
from intan.methods.taxonomy.natural_trees import FRiSSDXTree, NatClassTree

RANDOM = np.random.default_rng(0)
CLASSES = np.repeat([0, 1, 2], 40)
MEANS = np.array([[0, 0, 0, 0, 9], [9, 9, 0, 9, 0], [18, 9, 9, 18, 0]])
X = scale(np.hstack([RANDOM.normal(MEANS[CLASSES]), RANDOM.normal(size=(120, 8))]))


def test_scores_match_a_hand_calculation():
    points = np.array([[0.0, 0], [0, 2], [9, 6], [9, 8]])

    # In the second feature every row is 1 from its own mean, and 7 or 5 from the other.
    assert_allclose(split_by_means(points, [0], 2, 0).score, (6 / 8 + 4 / 6) / 2)
    # The stolps are the first and third rows; the others are 2 from their own.
    far = np.hypot(9, [4, 8])
    assert_allclose(split_by_stolps(points, [0], 2, 0).score, (2 + ((far - 2) / (far + 2)).sum()) / 4)


def test_the_screen_drops_the_features_that_go_with_no_other():
    assert candidate_features(X, screen=True) == [0, 1, 2, 3, 4]
    assert candidate_features(X, screen=False) == list(range(13))


@pytest.mark.parametrize("method", [NatClass, FRiSSDX, NatClassTree, FRiSSDXTree])
def test_a_new_object_needs_only_the_chosen_features(method):
    model = method(3, random_state=0).fit(X)
    blanked = np.where(np.isin(np.arange(13), model.features_), X, 100.0)

    assert set(model.features_) <= {0, 1, 2, 3, 4}
    assert adjusted_rand_score(CLASSES, model.predict(blanked)) == 1
    assert np.abs(model.reconstruct(blanked) - X)[:, :5].mean() < 0.3


@pytest.mark.parametrize("method", [NatClass, FRiSSDX])
def test_the_number_of_clusters_is_found_and_its_curve_shown(method):
    model = method(random_state=0).fit(X[:, :5])
    curve = model.explain()[-1]

    assert model.n_clusters_ == curve.chosen == curve.x[np.argmax(curve.y)] == 3


def test_binary_features_are_combined_until_they_tell_the_clusters_apart():
    corners = np.tile([[0.0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], (5, 1))

    assert FRiSSDX(4, random_state=0).fit(corners).n_clusters_ == 4
    with pytest.raises(Refusal, match="Allow more features"):
        FRiSSDX(4, max_features=1).fit(corners)


@pytest.mark.parametrize("method", [NatClassTree, FRiSSDXTree])
def test_each_split_of_a_tree_looks_at_its_own_features(method):
    # The first pair of features parts two halves; each half then divides by a pair of its own.
    classes = np.repeat(range(4), 30)
    means = np.repeat([[0, -8, 0], [0, 8, 0], [40, 0, -8], [40, 0, 8]], 2, axis=1)
    table = np.random.default_rng(1).normal(means[classes])

    model = method(max_features=1, screen=False, random_state=0).fit(table)
    nodes = model.explain()[0].nodes

    assert adjusted_rand_score(classes, model.labels_) == 1
    assert {node.features[0] // 2 for node in nodes if node.features} >= {1, 2}
    assert [node.size for node in nodes if not node.features] == [30] * 4
    assert sorted(node.label for node in nodes if not node.features) == [0, 1, 2, 3]
    assert nodes[0].size == 120


@pytest.mark.parametrize("method", [FRiSSDX, FRiSSDXTree])
def test_the_screen_spares_a_feature_that_carries_the_clusters_alone_but_not_a_flag(method):
    random, classes = np.random.default_rng(0), np.arange(200) % 2
    related = random.normal(random.normal(size=(200, 1)), 1.2, (200, 3))
    table = scale(np.column_stack([random.normal(10 * classes), related, random.integers(2, size=200)]))

    model = method(2).fit(table)

    assert model.candidates_ == [0, 1, 2, 3]
    assert adjusted_rand_score(classes, model.labels_) > 0.9
    assert method(2, keep_bimodal=False).fit(table).candidates_ == [1, 2, 3]
