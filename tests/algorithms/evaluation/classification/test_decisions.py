"""Probabilities come true, and the decision rule does what was asked, from training rows alone."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import brier_score_loss

from intan.evaluation.plan import Candidate
from intan.evaluation.results import Result
from intan.messages import Refusal
from intan.tasks.classification import deciding, engine
from intan.tasks.classification.cross_validation import fit_fold, out_of_fold
from intan.tasks.classification.decision import Rule, check_decision
from intan.tasks.classification.model import fit_model
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, plan_of, run

UNEVEN, NEW = clouds((1020, 180), seed=1), clouds((8500, 1500), seed=2)
SMALL = clouds((68, 12))
FOREST = Candidate("random_forest", {"n_estimators": 10})


def resampled(data, **settings):
    plan = plan_of(**{"repeats": 1, "folds": 3, "decision": None} | settings)
    return CLASSIFICATION.resampling(data, plan, CLASSIFICATION.split(data, plan))


def outcome(resampling, candidate):
    return run(resampling.data, resampling.plan, candidate, resampling.splits)


def model(data, candidate, **settings):
    resampling = resampled(data, **settings)
    result = Result(1, candidate, outcome(resampling, candidate))
    return fit_model(resampling, result, candidate.entry.revision)


@pytest.mark.parametrize("key", ["logistic", "knn", "fris_stolp", "naive_bayes", "nearest_centroid"])
def test_on_new_rows_each_answers_reliability_and_the_sensitivity_asked_come_true(key):
    found = model(UNEVEN, Candidate(key), decision={"sensitivity": 0.9}).decide(NEW.X)

    assert found.labels[NEW.y == 1].mean() == pytest.approx(0.9, abs=0.05)
    for answer in (0, 1):
        given = found.labels == answer
        assert found.reliability[given].mean() == pytest.approx((NEW.y[given] == answer).mean(), abs=0.05)


@pytest.mark.parametrize(("kind", "rate"), [("sensitivity", 0.9), ("specificity", 0.85)])
def test_each_fold_learns_the_rate_asked_though_neighbours_give_few_distinct_scores(kind, rate):
    found = outcome(resampled(UNEVEN, decision={kind: rate}), Candidate("knn"))

    assert found.summary.scores[kind].mean == pytest.approx(rate, abs=0.05)


@pytest.mark.parametrize("key", ["logistic", "linear_svm"])
def test_the_rule_follows_the_measure(key):
    def score(measure, decision):
        resampling = resampled(UNEVEN, measure=measure, decision=decision)
        return outcome(resampling, Candidate(key)).summary.scores[measure].mean

    # Normal classes 1.5 apart allow Φ(0.75) = 0.773, and at these sizes an accuracy of 0.879.
    assert score("balanced_accuracy", None) == pytest.approx(0.773, abs=0.03)
    assert score("accuracy", None) == pytest.approx(0.879, abs=0.02)
    assert score("balanced_accuracy", "own") < 0.7


@pytest.mark.parametrize("key", ["fris_stolp", "knn"])
def test_among_even_classes_a_method_keeps_its_answers(key):
    data = clouds((30, 30, 30))
    own, followed = (outcome(resampled(data, decision=each), Candidate(key)) for each in ("own", None))

    assert_array_equal(followed.arrays["predicted"], own.arrays["predicted"])


@pytest.mark.parametrize("decision", [None, {"sensitivity": 0.8}])
@pytest.mark.parametrize("candidate", [Candidate("fris_stolp"), FOREST], ids=["inner", "out_of_bag"])
def test_the_test_rows_classes_change_neither_answers_nor_probabilities(candidate, decision):
    resampling = resampled(SMALL, decision=decision)
    y = SMALL.y.copy()
    y[resampling.split(0).test] ^= 1
    flipped = replace(resampling, data=replace(resampling.data, y=y))

    first, second = (fit_fold(each, candidate, 0).arrays for each in (resampling, flipped))

    for name in ("predicted", "probabilities"):
        assert_array_equal(first[name], second[name])


@pytest.mark.parametrize("candidate", [Candidate("knn", {"n_neighbors": 1}), FOREST], ids=["knn", "forest"])
def test_a_patients_other_rows_do_not_make_it_sure(candidate):
    patients = clouds((30, 30), features=10, apart=0)
    X = np.repeat(patients.X, 3, axis=0) + np.random.default_rng(0).normal(0, 0.01, (180, 10))
    data = replace(patients, X=X, y=np.repeat(patients.y, 3), groups=np.arange(180) // 3)

    assert outcome(resampled(data), candidate).arrays["reliability"].mean() < 0.65


@pytest.mark.parametrize(
    ("candidate", "fits"), [(Candidate("logistic"), 0), (FOREST, 0), (Candidate("knn"), 1)], ids=str
)
def test_a_large_table_needs_at_most_one_inner_fit(candidate, fits, monkeypatch):
    calls, fit = [], deciding.fit_pipeline
    monkeypatch.setattr(deciding, "fit_pipeline", lambda *given: calls.append(1) or fit(*given))

    fit_fold(resampled(UNEVEN), candidate, 0)

    assert len(calls) == fits


@pytest.mark.parametrize("sizes", [(60, 20), (30, 20, 20)])
def test_the_brier_score_agrees_with_scikit_learn(sizes):
    resampling = resampled(clouds(sizes))
    found = outcome(resampling, Candidate("fris_stolp"))
    stated, truth = found.arrays["probabilities"][0], resampling.data.y

    expected = [brier_score_loss(truth[rows], stated[rows]) for _, rows in resampling.test_sets]

    assert_allclose(found.arrays["fold_brier"], expected)


@pytest.mark.parametrize(
    "costs",
    [{"false_negative": 8, "false_positive": 2}, {"ill": 4}, {"ill": {"well": 12}, "well": {"ill": 3}}],
)
def test_a_miss_that_costs_four_false_alarms_puts_the_threshold_at_a_fifth(costs):
    rule = Rule.of({"costs": costs}, "accuracy", ["ill", "well"], np.array([0.1, 0.9]), 0)

    assert rule.answers(np.array([[0.21, 0.79], [0.19, 0.81]]), None).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("decision", "words"),
    [
        ({"sensitivity": 90}, "below 1"),
        ({"threshold": "high"}, "below 1"),
        ({"recall": 0.9}, "exactly one"),
        ({"sensitivity": 0.9, "specificity": 0.9}, "exactly one"),
        ({"costs": {"sick": 3}}, "positive numbers"),
        ({"costs": {"a": -3}}, "positive numbers"),
        ({"costs": {"false_negative": 3}}, "needs the positive class"),
        ({"sensitivity": 0.9}, "needs the positive class"),
    ],
)
def test_a_decision_that_cannot_be_followed_is_refused(decision, words):
    with pytest.raises(Refusal, match=words):
        check_decision(decision, list("abc"), has_positive=False)


def test_with_many_classes_only_the_first_repeats_scores_are_kept(monkeypatch):
    monkeypatch.setattr(engine, "MANY_CELLS", 1000)
    resampling = resampled(clouds([6] * 10), repeats=2)

    found = outcome(resampling, Candidate("naive_bayes"))

    assert found.arrays["scores"].shape == found.arrays["probabilities"].shape == (1, 60, 10)
    assert len(found.arrays["fold_roc_auc"]) == 6
    assert out_of_fold(found).predictions(resampling, 1, resampling.tested).scores is None
