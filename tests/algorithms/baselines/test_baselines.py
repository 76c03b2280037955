import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, load_wine, make_classification
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KernelDensity
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from intan import catalogue
from intan.catalogue import MetaFeatures
from intan.catalogue.common import METRIC
from intan.catalogue.families import baselines, decision_trees
from intan.methods.explanations import explanations_of
from intan.notices import collected_notices

LEARNERS = [entry for entry in (*baselines.ENTRIES, *decision_trees.ENTRIES) if entry.key != "majority"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("entry", LEARNERS, ids=lambda entry: entry.key)
@pytest.mark.parametrize(("sizes", "features"), [((12, 12), 300), ((15, 15, 2), 4), ((30, 30), 2)])
def test_defaults_learn_from_wide_tables_tiny_classes_and_constant_columns(entry, sizes, features):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(len(sizes)), sizes)
    train, test = (rng.normal(size=(len(y), features)) * 0.2 + 2 * y[:, None] - 1 for _ in range(2))
    train[:, 0] = test[:, 0] = 0

    predicted = entry.create(random_state=0).fit(train, y).predict(test)

    assert np.mean(predicted == y) >= 0.9


def test_the_default_ticks_stay_few_and_suit_recordings():
    def ticked(shape):
        return {entry.key for entry in LEARNERS if entry.advice(shape)}

    assert ticked(MetaFeatures(300, 13)) == {"knn", "logistic", "random_forest"}
    assert ticked(MetaFeatures(60, 5000)) == {"lasso", "linear_svm", "logistic", "random_forest"}
    assert ticked(MetaFeatures(300, 100, source="recordings")) >= {"rbf_svm", "nearest_centroid"}


@pytest.mark.parametrize("metric", METRIC.choices)
def test_one_neighbour_is_the_nearest_by_the_chosen_distance(metric):
    rng = np.random.default_rng(0)
    train, test = rng.normal(size=(2, 30, 4)) @ rng.normal(size=(4, 4))
    if metric == "hamming":
        train, test = train.round(), test.round()
    options = {"minkowski": {"p": 3}, "mahalanobis": {"VI": np.linalg.inv(np.cov(train.T))}}.get(metric, {})
    distances = cdist(test, train, metric.replace("manhattan", "cityblock"), **options)

    model = catalogue.create("knn", n_neighbors=1, metric=metric).fit(train, np.arange(30) % 10)

    to_classes = distances.reshape(30, 3, 10).min(axis=1)
    assert_allclose(to_classes[np.arange(30), model.predict(test)], distances.min(axis=1))


def test_more_neighbours_than_rows_are_cut_with_a_notice():
    with collected_notices() as notices:
        model = catalogue.create("knn").fit([[0], [1], [9]], [0, 0, 1])

    assert_allclose(model.predict_proba([[0]]), [[2 / 3, 1 / 3]])
    assert [notice.params for notice in notices] == [{"asked": 5, "used": 3}]


@pytest.mark.parametrize(
    ("key", "params", "peer"),
    [("rbf_svm", {}, SVC()), ("qda", {"shrinkage": 0.2}, QuadraticDiscriminantAnalysis(reg_param=0.2))],
)
def test_on_standardised_features_an_adapted_method_is_scikit_learns(key, params, peer):
    X, y = load_wine(return_X_y=True)
    X, method = scale(X), "predict_proba" if key == "qda" else "decision_function"

    ours = catalogue.create(key, **params).fit(X, y)

    assert_allclose(getattr(ours, method)(X), getattr(peer.fit(X, y), method)(X), atol=1e-6)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_parzen_chances_are_priors_times_kernel_densities(class_weight):
    X, y = load_iris(return_X_y=True)
    X, y = scale(X[30:]), y[30:]
    densities = [KernelDensity(bandwidth=120 ** (-1 / 8)).fit(X[y == c]).score_samples(X) for c in range(3)]
    scores = np.exp(densities).T * (1 if class_weight else np.bincount(y))

    chances = catalogue.create("parzen", class_weight=class_weight).fit(X, y).predict_proba(X)

    assert_allclose(chances, scores / scores.sum(axis=1, keepdims=True), atol=1e-9)


def test_parzen_answers_far_from_every_object():
    model = catalogue.create("parzen").fit([[0], [1]], ["near", "far"])

    assert model.predict([[1e6]]) == ["far"]


def test_following_the_explained_tree_gives_its_predictions():
    X, y = load_wine(return_X_y=True)
    model = catalogue.create("tree", max_depth=3, random_state=0).fit(X, y)
    nodes = explanations_of(model)[0].nodes

    def follow(row, at=0):
        if nodes[at].label is not None:
            return nodes[at].label
        lower, upper = (position for position, node in enumerate(nodes) if node.parent == at)
        return follow(row, lower if row[nodes[at].features[0]] <= nodes[at].threshold else upper)

    assert_array_equal([follow(row) for row in X], model.predict(X))


@pytest.mark.parametrize("key", ["logistic", "linear_svm", "lda", "random_forest"])
def test_the_one_useful_feature_is_named_first(key):
    X, y = make_classification(
        120, 6, n_informative=1, n_redundant=0, n_clusters_per_class=1, shuffle=False, random_state=0
    )

    (chosen,) = explanations_of(catalogue.create(key, random_state=0).fit(X[:, ::-1], y))

    assert chosen.features[0] == 5
