from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from intan.evaluation.pipeline import build_pipeline
from intan.evaluation.plan import Candidate, Step
from intan.messages import Refusal
from intan.tasks.classification.engine import split
from intan.tasks.classification.scoring import Predictions
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import train
from tests.support.classification import clouds, plan_of, run

SCORERS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced_accuracy",
    "macro_f1": "f1_macro",
    "mcc": "matthews_corrcoef",
    "roc_auc": "roc_auc",
    "average_precision": "average_precision",
    "sensitivity": "recall",
}


@pytest.mark.parametrize(
    "candidate",
    [
        Candidate("knn"),
        Candidate("linear_svm"),
        Candidate("logistic", selector=Step("anova", {"n_features": 2})),
    ],
    ids=lambda candidate: candidate.algorithm,
)
def test_fold_scores_equal_scikit_learns(candidate):
    data, plan = clouds(), plan_of()
    data.X[::7, 1] = np.nan
    splits = split(data, plan)
    folds = [(each.train, each.test) for each in CLASSIFICATION.resampling(data, plan, splits)]

    ours = run(data, plan, candidate, splits).arrays

    theirs = cross_validate(build_pipeline(candidate, data, 0), data.X, data.y, cv=folds, scoring=SCORERS)
    for key in SCORERS:
        assert_allclose(ours[f"fold_{key}"], theirs[f"test_{key}"], atol=1e-12)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 4))
def test_weighted_measures_agree_with_scikit_learn_on_tied_scores(seed, classes):
    random = np.random.default_rng(seed)
    truth, said = np.arange(30) % classes, random.integers(classes, size=30)
    scores = random.integers(1, 4, size=(30, classes)) * 1.0
    scores /= scores.sum(axis=1, keepdims=True)
    weights = random.integers(3, size=30) + (np.arange(30) < classes) * 1.0
    members, weighted = np.eye(classes)[truth], {"sample_weight": weights}
    expected = {
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said, **weighted),
        "macro_f1": metrics.f1_score(truth, said, average="macro", **weighted),
        "mcc": metrics.matthews_corrcoef(truth, said, **weighted),
        "roc_auc": metrics.roc_auc_score(members, scores, **weighted),
        "average_precision": metrics.average_precision_score(members, scores, **weighted),
        "log_loss": metrics.log_loss(truth, scores, **weighted),
    }

    answers = Predictions(truth, said, scores, classes, weights=weights[None])

    assert {key: answers.measured(key)[0] for key in expected} == pytest.approx(expected)


def test_leaving_one_out_gives_one_pooled_score():
    data = clouds((12, 8))
    pipeline = build_pipeline(Candidate("knn"), data, 0)
    said = cross_val_predict(pipeline, data.X, data.y, cv=LeaveOneOut())

    score = run(data, plan_of(protocol="leave_one_out"), Candidate("knn")).summary.scores["balanced_accuracy"]

    assert score.low < score.mean == pytest.approx(metrics.balanced_accuracy_score(data.y, said))


def test_the_positive_class_is_the_rarer_unless_chosen():
    rare, common = (run(clouds(), plan_of(positive_class=name), Candidate("knn")) for name in (None, "a"))

    assert rare.summary.scores["sensitivity"].mean < common.summary.scores["sensitivity"].mean
    assert_allclose(rare.arrays["fold_sensitivity"], common.arrays["fold_specificity"])


def test_a_measure_that_cannot_be_computed_says_why():
    data = clouds(test=np.arange(50) < 10)

    scores = run(data, plan_of(protocol="test_table"), Candidate("linear_svm")).summary.scores

    assert (scores["log_loss"].mean, scores["roc_auc"].mean) == (None, None)
    assert "no probabilities" in str(scores["log_loss"].undefined)
    assert "lack a class" in str(scores["roc_auc"].undefined)


def test_one_failed_fold_fails_the_run_with_the_cause():
    data = clouds()
    data.X[7, 0] = np.inf

    with pytest.raises(Refusal, match=r"Fitting failed on split 1 of 10: .*infinity"):
        run(data, plan_of(), Candidate("logistic", scaling="none"))


@pytest.mark.parametrize("seed", range(3))
def test_tuning_chooses_as_grid_search_does(seed):
    data = clouds(features=12, seed=seed)
    tune = {"C": [0.01, 0.1, 10], "selector.n_features": [1, 4, 12]}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), SelectKBest(), LogisticRegression(max_iter=1000)),
        {"logisticregression__C": tune["C"], "selectkbest__k": tune["selector.n_features"]},
        scoring="balanced_accuracy",
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
    ).fit(data.X, data.y)

    trained = train(Candidate("logistic", selector=Step("anova"), tune=tune), data, plan_of(), np.arange(50))

    assert list(trained.settings.values()) == list(search.best_params_.values())
    assert_array_equal(trained.pipeline.predict(data.X), search.predict(data.X))


def test_tuning_keeps_groups_whole():
    """A patient's other rows make the single nearest neighbour look perfect."""
    patients = clouds((40, 40), apart=2.0, features=2)
    X = np.repeat(patients.X, 3, axis=0) + np.random.default_rng(0).normal(0, 0.001, (240, 2))
    by_row = replace(patients, X=X, y=np.repeat(patients.y, 3))
    candidate = Candidate("knn", tune={"n_neighbors": [1, 31]})

    def chosen(data):
        return train(candidate, data, plan_of(), np.arange(240)).settings["n_neighbors"]

    assert (chosen(by_row), chosen(replace(by_row, groups=np.arange(240) // 3))) == (1, 31)


def test_tuning_a_class_too_small_to_split_again_falls_back_and_says_so():
    outcome = run(clouds((20, 2)), plan_of(), Candidate("logistic", tune=True))

    assert [notice.code for notice in outcome.summary.notices] == ["not_tuned"]
