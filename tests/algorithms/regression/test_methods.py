from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_friedman1, make_regression
from sklearn.linear_model import ElasticNet, Ridge

from intan import catalogue
from intan.data import Data
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.splits import Split, Splits
from intan.tasks.regression.task import REGRESSION


def regressor(key, **params):
    return catalogue.create(key, "regression", **params)


def test_a_key_names_one_entry_for_each_task_and_by_itself_the_classifier():
    assert [catalogue.get("lasso", task).task for task in (None, "regression")] == [
        "classification",
        "regression",
    ]
    assert catalogue.get("ridge").task == "regression"


@pytest.mark.parametrize("width", [5, 60])
@pytest.mark.parametrize(
    ("key", "params", "peer"),
    [
        ("ridge", {"alpha": 3.0}, Ridge(3.0)),
        ("elastic_net", {"penalty": 0.05}, ElasticNet(0.05)),
        ("pls", {"n_components": 3}, PLSRegression(3, scale=False)),
    ],
)
def test_lines_agree_with_scikit_learn(key, params, peer, width):
    X, y = make_regression(40, width, noise=20, random_state=0)
    y = y / y.std() + 7

    assert_allclose(regressor(key, **params).fit(X, y).predict(-X), peer.fit(X, y).predict(-X), atol=0.01)


def test_logarithms_recover_a_law_of_growth_in_the_targets_units():
    X = np.linspace(0, 3, 30)[:, None]

    assert_allclose(regressor("linear", log_target=True).fit(X, 5 * 2 ** X[:, 0]).predict([[4]]), 80)


def test_auto_beats_a_forest_and_a_line_on_friedmans_function():
    X, y = make_friedman1(700, noise=1, random_state=0)

    auto, *others = (
        regressor(key).fit(X[:200], y[:200]).score(X[200:], y[200:])
        for key in ("auto", "random_forest", "ridge")
    )

    assert auto > max(others) + 0.1


CANDIDATES = [
    *map(Candidate.for_entry, catalogue.entries("regression")),
    Candidate("knn", task="regression", selector=Step("anova"), tune={"n_neighbors": [1, 9]}),
]


@pytest.mark.parametrize("candidate", CANDIDATES, ids=lambda candidate: str(candidate.title))
def test_changing_a_test_folds_values_changes_none_of_its_predictions(candidate):
    X, y = make_regression(48, 6, noise=30, random_state=0)
    X[::9, 2] = np.nan
    data, test = Data(X, list("abcdef"), groups=np.arange(48) // 2, values=y), np.arange(48) // 2 % 4 == 0
    splits = Splits.of(data, [Split(0, np.flatnonzero(~test), np.flatnonzero(test))])

    before, after = (
        REGRESSION.engine.fit_fold(REGRESSION.resampling(each, Plan("regression"), splits), candidate, 0)
        for each in (data, replace(data, values=np.where(test, -9 * y, y)))
    )

    assert_array_equal(before.arrays["predicted"], after.arrays["predicted"])
