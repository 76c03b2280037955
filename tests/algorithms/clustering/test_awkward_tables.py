"""What every classic and SPSA clusterer promises, whatever the table."""

import numpy as np
import pytest
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from intan import catalogue
from intan.messages import Refusal

ENTRIES = [
    entry
    for entry in catalogue.entries("clustering")
    if entry.estimator.startswith(("intan.methods.clustering.", "intan.methods.spsa."))
]
BLOBS, CLASSES = make_blobs(90, centers=[[0, 0], [20, 0], [5, 20]], random_state=0)

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice")


def each(condition=lambda entry: True):
    return pytest.mark.parametrize("entry", [e for e in ENTRIES if condition(e)], ids=lambda e: e.key)


def takes_count(entry):
    return "n_clusters" in entry.defaults


def fitted(entry, X, clusters):
    params = {"n_clusters": clusters} if takes_count(entry) else {"min_cluster_size": 15}
    if "n_candidates" in entry.defaults:
        params["n_candidates"] = 10
    return entry.create(random_state=0, **params).fit(X)


@each()
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e6, 0), (1, 1e9)])
def test_separate_blobs_are_found_in_any_unit(entry, scale, offset):
    assert adjusted_rand_score(CLASSES, fitted(entry, BLOBS * scale + offset, 3).labels_) == 1


@each()
def test_one_column_is_enough(entry):
    assert adjusted_rand_score(CLASSES == 2, fitted(entry, BLOBS[:, 1:], 2).labels_) == 1


@each()
def test_a_table_of_duplicates_gives_one_cluster_per_distinct_row(entry):
    model = fitted(entry, np.array([[0.0, 1], [5, 1], [7, 1]])[CLASSES], 3)

    assert adjusted_rand_score(CLASSES, model.labels_) == 1
    if hasattr(model, "confidence"):
        assert model.confidence([[0, 1]]) > 0.95


@each(takes_count)
@pytest.mark.parametrize("rows", [2, 3, 4])
def test_the_smallest_tables_are_cut_in_two(entry, rows):
    assert set(fitted(entry, [[0, 0], [9, 9], [0, 1], [9, 8]][:rows], 2).labels_) == {0, 1}


@each(takes_count)
def test_more_clusters_than_distinct_rows_are_refused_with_the_cause(entry):
    with pytest.raises(Refusal, match="only 2 distinct rows, too few for 3 clusters") as refusal:
        fitted(entry, [[0.0], [-0.0], [1], [1], [1]], 3)

    assert refusal.value.field == "n_clusters"


@each(lambda entry: takes_count(entry) and "finds_k" not in entry.capabilities)
def test_a_method_that_cannot_find_the_count_asks_for_it(entry):
    with pytest.raises(Refusal, match="Say how many"):
        fitted(entry, BLOBS, None)


@each(lambda entry: "finds_k" in entry.capabilities)
def test_equal_rows_give_a_single_cluster_or_only_noise(entry):
    assert len(set(fitted(entry, np.ones((20, 2)), None).labels_)) == 1


@each(lambda entry: "finds_k" in entry.capabilities)
def test_the_number_of_separate_blobs_is_found(entry):
    assert adjusted_rand_score(CLASSES, fitted(entry, BLOBS, None).labels_) == 1


@each(lambda entry: "new_objects" in entry.capabilities)
def test_a_single_cluster_takes_every_new_object_with_full_confidence(entry):
    model = fitted(entry, BLOBS, 1)

    assert model.predict([[50, 50]]) == [0]
    assert_allclose(model.confidence([[50, 50]]), 1)


@each(lambda entry: "new_objects" in entry.capabilities)
def test_a_saved_model_gives_its_training_rows_their_clusters(entry):
    X = np.random.default_rng(0).normal(size=(100, 2))
    model = fitted(entry, X, 4)
    saved = skops.io.dumps(model)

    restored = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))

    assert_array_equal(restored.predict(X), model.labels_)
    assert ((restored.confidence(X) >= 0) & (restored.confidence(X) <= 1)).all()


@each()
def test_only_methods_that_say_so_assign_new_objects(entry):
    assert hasattr(entry.create(), "predict") == ("new_objects" in entry.capabilities)


@pytest.mark.parametrize("key", ["agglomerative", "spectral", "hdbscan"])
def test_a_method_of_quadratic_cost_declines_a_large_table(key):
    objection = catalogue.get(key).objection(catalogue.MetaFeatures(rows=100_000, features=2))

    assert "this table has 100,000" in str(objection)
