import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_wine
from sklearn.feature_selection import f_classif

from benchmarks.supervised_tables import xor
from intan import AdDelSelector, AnovaSelector, GradSelector, RankSelector, catalogue
from intan.catalogue.families.selection import SINGLE_CRITERION
from intan.notices import collected_notices
from tests.support import plain_fris as plain

SELECTORS = [AnovaSelector, RankSelector, AdDelSelector, GradSelector]


def one_good_column(rows=60):
    y = np.arange(rows) % 3
    X = np.random.default_rng(0).normal(size=(rows, 8))
    X[:, 5] += 8 * y
    return X, y


def sized(selector, count):
    return selector(**{"max_features" if issubclass(selector, AdDelSelector) else "n_features": count})


def test_anova_scores_are_the_f_statistic():
    X, y = load_wine(return_X_y=True)

    assert AnovaSelector().fit(X, y).scores_ == pytest.approx(f_classif(X, y)[0])


@pytest.mark.parametrize("criterion", SINGLE_CRITERION.choices)
def test_every_criterion_ranks_the_informative_column_first(criterion):
    selector = RankSelector(criterion=criterion, n_features=3).fit(*one_good_column())

    assert selector.explain()[0].features[0] == 5
    assert selector.get_support().sum() == 3


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize(("keep", "expected"), [((2,), [2, 5]), ((7, 0, 2), [0, 2, 7])])
def test_features_that_the_user_insists_on_stay_and_count(selector, keep, expected):
    fitted = sized(selector, 2).set_params(keep=keep).fit(*one_good_column())

    assert fitted.get_support(indices=True).tolist() == expected


@pytest.mark.parametrize("selector", SELECTORS)
def test_constant_columns_are_dropped_and_of_twins_the_first_wins(selector):
    X, y = one_good_column()
    twins = np.column_stack([np.full(60, 0.1), X[:, 5], X[:, 5]])

    assert sized(selector, 1).fit(twins, y).get_support().tolist() == [False, True, False]
    assert not sized(selector, 3).fit(twins, y).get_support()[0]


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(4, 7))
def test_addel_follows_the_plain_scheme(seed, least, most):
    X, y = np.random.default_rng(seed).normal(size=(10, 8)), np.arange(10) % 2

    def score(features):
        return plain.criterion("fisher", X[:, features], y)

    seen, held = [], []
    while len(held) < most:
        held = max(([*held, new] for new in range(8) if new not in held), key=score)
        seen.append(held)
        if len(seen) % 4 == 3:
            held = max(([kept for kept in held if kept != old] for old in held), key=score)
            seen.append(held)

    selector = AdDelSelector(criterion="fisher", screen="fisher", min_features=least, max_features=most)

    best = plain.first_best([subset for subset in seen if len(subset) >= least], score)
    assert selector.fit(X, y).features_.tolist() == best


def test_granules_find_a_pair_that_matters_only_jointly_more_often_than_single_steps():
    tables = [xor(30)(np.random.default_rng(seed), 100) for seed in range(10)]

    grad, addel = (
        sum(sorted(selector().fit(X, y).features_) == [0, 1] for X, y in tables)
        for selector in (GradSelector, AdDelSelector)
    )

    assert grad == 10 > addel


@pytest.mark.parametrize("key", ["rank", "addel", "fris_committee", "fris_subspace", "fris_grad"])
def test_a_search_on_a_sample_says_so(key):
    with collected_notices() as notices:
        fitted = catalogue.create(key, max_rows=30).fit(*one_good_column(200))

    assert [notice.code for notice in notices] == ["search_on_sample"]
    assert 5 in fitted.features_
