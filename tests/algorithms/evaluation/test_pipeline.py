from dataclasses import replace

import numpy as np
import pytest
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata, zscore
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from intan.evaluation.explain import explanations
from intan.evaluation.pipeline import build_pipeline, fit_pipeline, fit_preparation, transformed
from intan.evaluation.plan import Candidate, Step
from intan.messages import Refusal
from intan.methods.explanations import ChosenFeatures, LinearRule, Prototypes, Tree
from intan.methods.preparation.terms import term_names, term_values
from tests.support.classification import clouds, data_of

ROWS = np.arange(50)


@pytest.fixture
def mixed():
    """Two numbers in odd units, a category of three levels and one of two, all with gaps."""
    random = np.random.default_rng(0)
    data = clouds(levels={2: ["clay", "sand", "peat"], 3: ["no", "yes"]})
    data.X[:, :2] = data.X[:, :2] * [100, 0.01] + [500, 3]
    data.X[:, 2], data.X[:, 3] = random.integers(3, size=50), random.integers(2, size=50)
    data.X[[3, 14, 25, 36], [0, 1, 2, 3]] = np.nan
    return data


def prepared_rows(data, training=ROWS, **settings):
    steps, _ = fit_preparation(Candidate("knn", **settings), data, training, 0)
    return transformed(steps, data.X)


def only(found, shape):
    return next(each for each in found if isinstance(each, shape))


@pytest.mark.parametrize(("scaling", "scaler"), [("standard", StandardScaler), ("minmax", MinMaxScaler)])
def test_preparation_agrees_with_scikit_learn(mixed, scaling, scaler):
    categories = OneHotEncoder(sparse_output=False)  # It takes NaN for a level too.
    columns = make_column_transformer((SimpleImputer(strategy="median"), [0, 1]), (categories, [2, 3]))
    expected = make_pipeline(columns, scaler()).fit(mixed.X[:40]).transform(mixed.X)
    expected[:, [6, 7]] = expected[:, [7, 6]]  # The first of two levels comes second.

    assert_allclose(prepared_rows(mixed, ROWS[:40], scaling=scaling), expected, atol=1e-9)


def test_a_tree_finds_that_a_category_is_missing_and_says_so():
    data = data_of([[0], [1], [0], [0], [np.nan], [np.nan]], [0, 0, 0, 0, 1, 1], levels={0: ["no", "yes"]})

    pipeline = fit_pipeline(Candidate("tree"), data, ROWS[:6], 0)
    (term,) = only(explanations(pipeline, data, ROWS[:6]), Tree).nodes[0].features

    assert_array_equal(pipeline.predict(data.X), data.y)
    assert term_names(["smokes"], data.levels)[term] == "smokes = ?"
    assert_array_equal(term_values(data.X, data.levels, term), data.y)


def test_an_experiment_of_the_first_release_still_fills_a_category_with_its_commonest_level(mixed):
    prepared = prepared_rows(replace(mixed, preparation=1), scaling="none")

    assert prepared.shape == (50, 6)
    assert prepared[36, -1] == np.nanmedian(mixed.X[:, 3])


def test_ranks_logarithms_and_row_standardising_follow_their_definitions():
    data = clouds()
    data.X[:] = np.exp(data.X.round(1))

    assert_allclose(prepared_rows(data, scaling="rank"), (rankdata(data.X, axis=0) - 0.5) / 50)
    assert_allclose(
        prepared_rows(data, scaling="none", log=True, standardise_rows=True),
        zscore(np.log(data.X), axis=1),
    )


@pytest.mark.parametrize("scaling", ["standard", "minmax", "rank"])
@pytest.mark.parametrize("log", [False, True])
def test_columns_constant_or_empty_in_training_stay_finite_and_small(scaling, log):
    data = clouds()
    data.X[:40, 1], data.X[:40, 2], data.X[:40, 3] = 0.1, np.nan, 0

    assert np.abs(prepared_rows(data, ROWS[:40], scaling=scaling, log=log)).max() < 10


def test_a_clean_table_gets_no_idle_steps_unless_new_rows_may_have_gaps():
    assert list(build_pipeline(Candidate("knn"), clouds(), 0).named_steps) == ["scale", "method"]
    assert "fill" in build_pipeline(Candidate("knn"), clouds(), 0, always_fill=True).named_steps


def test_a_stored_pipeline_predicts_the_same(mixed):
    candidate = Candidate("logistic", selector=Step("anova"), scaling="rank", log=True, standardise_rows=True)
    pipeline = fit_pipeline(candidate, mixed, ROWS, 0)

    stored = skops.io.dumps(pipeline)
    loaded = skops.io.loads(stored, trusted=skops.io.get_untrusted_types(data=stored))

    assert_array_equal(loaded.predict_proba(mixed.X), pipeline.predict_proba(mixed.X))


def test_a_feature_to_keep_is_found_by_name_behind_the_encoding(mixed):
    def chosen(name):
        candidate = Candidate("knn", selector=Step("anova", {"n_features": 1, "keep": [name]}))
        return only(
            explanations(fit_pipeline(candidate, mixed, ROWS, 0), mixed, ROWS), ChosenFeatures
        ).features

    assert 3 in chosen("x3")
    with pytest.raises(Refusal, match="“x9”, which is not a feature"):
        chosen("x9")


def test_stolps_are_numbered_as_rows_and_classes_of_the_table():
    data = data_of([[50], [0], [1], [3], [60], [6], [8], [12]], [-1, 0, 0, 0, -1, 2, 2, 2])
    labelled = np.flatnonzero(data.y >= 0)

    pipeline = fit_pipeline(Candidate("fris_stolp"), data, np.arange(8), 0)
    found = only(explanations(pipeline, data, labelled), Prototypes)

    assert (found.rows, found.labels, found.protector) == ([2, 5], [0, 2], [-1, 0, 0, 0, -1, 1, 1, 1])


@pytest.mark.parametrize("scaling", ["none", "standard", "minmax"])
def test_a_rule_in_original_units_decides_as_the_pipeline_does(mixed, scaling):
    data = replace(mixed, X=np.nan_to_num(mixed.X))
    pipeline = fit_pipeline(Candidate("knn", scaling=scaling), data, ROWS, 0)
    pipeline[-1].explain = lambda: [LinearRule([[0], [1, 3], [0, 0]], [1.0, -2.0, 0.5], 0.25, 1, 0)]
    seen = transformed(pipeline.steps[:-1], data.X).T

    rule = only(explanations(pipeline, data, ROWS), LinearRule)

    terms = [np.prod([term_values(data.X, data.levels, at) for at in term], axis=0) for term in rule.terms]
    expected = seen[0] - 2 * seen[1] * seen[3] + 0.5 * seen[0] ** 2 - 0.25
    assert_allclose(np.dot(rule.weights, terms) - rule.threshold, expected, atol=1e-9)
    names = term_names(data.feature_names, data.levels)
    assert ["x1", "x2 = sand"] in [[names[at] for at in term] for term in rule.terms]


@pytest.mark.parametrize("settings", [{"scaling": "standard"}, {"scaling": "rank"}, {"log": True}])
def test_a_trees_threshold_parts_the_original_values(settings):
    data = data_of([[0, 10], [1, 20], [0, 30], [1, 500], [0, 600], [1, 700]], [0, 0, 0, 1, 1, 1])

    pipeline = fit_pipeline(Candidate("tree", {"min_samples_leaf": 1}, **settings), data, ROWS[:6], 0)
    root = only(explanations(pipeline, data, ROWS[:6]), Tree).nodes[0]

    assert root.features == (1,)
    assert 30 < root.threshold < 500
