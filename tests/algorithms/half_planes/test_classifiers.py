from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris

from intan.methods.half_planes import search
from intan.methods.half_planes.classifiers import FisherDiscriminant, HalfPlane, fisher_weights
from intan.notices import collected_notices


def values_of(rule):
    return [measured.value for measured in rule.measures]


def scatter_and_gap(X, first):
    scatter = sum(np.cov(X[side].T, bias=True) * side.sum() for side in (first, ~first))
    return scatter, X[first].mean(axis=0) - X[~first].mean(axis=0)


@pytest.fixture(scope="module")
def kama_and_rosa(public_data):
    table = pd.read_csv(public_data / "uci/wheat-seeds.csv").query("`class` != 'Canadian'")
    return table.drop(columns="class"), table["class"]


@pytest.mark.parametrize(("kind", "expected"), [("mean", 5.0), ("interval", 7.5), ("midpoint", 5.2917)])
def test_the_three_thresholds_of_the_example_worked_by_hand(kind, expected):
    model = FisherDiscriminant(threshold=kind).fit([[5], [8], [9], [1], [2], [3], [7]], list("AAABBBB"))

    (rule,) = model.explain()

    assert (rule.weights, rule.threshold) == ([1], pytest.approx(expected, abs=5e-5))
    assert model.predict([[rule.threshold], [rule.threshold + 0.01]]).tolist() == ["B", "A"]


def test_the_wheat_seeds_row_of_ignatyevs_table_is_reproduced(kama_and_rosa):
    (rule,) = FisherDiscriminant().fit(*kama_and_rosa).explain()

    assert values_of(rule) == [pytest.approx(0.1616, abs=5e-5), 1.0, 0, 2]


def test_the_australian_row_has_the_published_errors_at_the_mean(public_data):
    table = pd.read_csv(public_data / "uci/australian.csv")

    (rule,) = FisherDiscriminant().fit(table.drop(columns="class"), table["class"]).explain()

    assert values_of(rule) == pytest.approx([0.00862, 0.62797, 81, 96], abs=5e-6)


def test_the_best_pair_of_wheat_seeds_makes_one_error_and_so_is_not_acceptable(kama_and_rosa):
    X, y = kama_and_rosa

    *rules, used = HalfPlane().fit(X, y).explain()

    assert [X.columns[term].tolist() for term in rules[0].terms] == [
        ["kernel_length"],
        ["perimeter", "groove_length"],
    ]
    criterion, _, errors, _, acceptable = values_of(rules[0])
    assert (criterion, errors, acceptable) == (pytest.approx(0.14816, abs=5e-6), 1, False)
    assert [rule.runner_up for rule in rules] == [False] + [True] * 19
    assert sorted(used.features) == [1, 3, 6]


@given(st.integers(0, 10_000))
def test_the_search_agrees_with_solving_every_pair(seed):
    rng = np.random.default_rng(seed)
    X, first = rng.normal(3, 1, (25, 4)) * [1, 10, 100, 0.01], np.arange(25) < 10
    terms = search.generalised_features(X, first, products=True, squares=True)

    def criterion(pair):
        scatter, gap = scatter_and_gap(np.column_stack([X[:, term].prod(axis=1) for term in pair]), first)
        return gap @ np.linalg.solve(scatter, gap)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "BLOCK_ROWS", 7)
        found = search.best_pairs(X, first, terms, 5)

    assert len(terms) == 4 + 6 + 4
    best = sorted(map(criterion, combinations(terms, 2)), reverse=True)[:5]
    assert_allclose([criterion(pair) for pair in found], best, rtol=1e-6)


def test_on_a_wide_table_the_weights_solve_the_same_system():
    X, first = np.random.default_rng(0).normal(size=(10, 30)), np.arange(10) < 4
    X /= X.std(axis=0)
    scatter, gap = scatter_and_gap(X, first)
    expected = np.linalg.solve(scatter + 1e-10 * scatter.diagonal().mean() * np.eye(30), gap)

    assert_allclose(fisher_weights(X, first), expected / np.abs(expected).max(), atol=1e-4)


def test_the_explained_rule_in_original_units_gives_the_predictions():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4)) * [1, 1000, 0.01, 5]
    y = X[:, 1] * X[:, 2] > 0

    model = HalfPlane().fit(X, y)

    rule = model.explain()[0]
    sums = sum(
        weight * X[:, term].prod(axis=1) for term, weight in zip(rule.terms, rule.weights, strict=True)
    )
    assert [1, 2] in rule.terms
    assert_array_equal(np.where(sums > rule.threshold, rule.above, rule.below), model.predict(X))
    assert model.score(X, y) > 0.9


def test_a_feature_that_copies_the_class_is_found_among_constant_and_repeated_ones():
    y = np.arange(20) % 2
    noise = np.random.default_rng(0).normal(size=20)
    X = np.column_stack([np.full(20, 0.1), noise, noise, 0.1 + 0.2 * y])

    model = HalfPlane().fit(X, y)

    assert [3] in model.explain()[0].terms
    assert model.score(X, y) == 1


@pytest.mark.parametrize("labels", ["AAABB", "AABBB", "ABBBC"])
@pytest.mark.parametrize("model", [FisherDiscriminant(), HalfPlane()])
def test_features_that_say_nothing_give_the_largest_class(model, labels):
    assert model.fit(np.ones((5, 2)), list(labels)).predict([[1, 1]]) == [labels[2]]


def test_three_classes_vote_by_pairs():
    X, y = load_iris(return_X_y=True)

    model = FisherDiscriminant().fit(X, y)

    assert [(rule.above, rule.below) for rule in model.explain()] == [(0, 1), (0, 2), (1, 2)]
    assert model.score(X, y) >= 0.98


def test_a_tied_vote_goes_to_the_largest_class():
    model = FisherDiscriminant().fit([[0], [1], [2], [2], [3]], list("ABCCC"))
    for (rule,), threshold in zip(model.rules_, [-1, 1, -1], strict=True):  # A beats B beats C beats A.
        rule["plane"]["threshold"] = threshold

    assert model.predict([[0]]) == ["C"]


def test_a_wide_table_multiplies_only_its_best_features_and_says_so():
    X, first = np.random.default_rng(0).normal(size=(20, 70)), np.arange(20) < 10
    X[first, 69] += 10

    with collected_notices() as notices:
        terms = search.generalised_features(X, first, products=True, squares=False)

    assert len(terms) == 70 + 60 * 59 // 2
    assert sum(69 in term for term in terms) == 60
    assert [notice.params for notice in notices] == [{"best": 60, "features": 70}]
