import json
from dataclasses import asdict

import numpy as np
import pytest
from pydantic import TypeAdapter
from sklearn.datasets import make_circles
from sklearn.metrics import confusion_matrix

from intan.evaluation.plan import Candidate, Step
from intan.tasks.classification.findings import Findings
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, compare, data_of, plan_of


@pytest.fixture(scope="module")
def rings():
    return data_of(*make_circles(100, noise=0.05, factor=0.4, random_state=0))


@pytest.fixture(scope="module")
def close_race():
    data = clouds((40, 30), features=8, apart=3)
    data.X[0, 0] = 6  # Deep among the other class.
    return data, compare(data, "logistic", Candidate("knn", selector=Step("anova", {"n_features": 1})))


@pytest.mark.parametrize("measure", ["balanced_accuracy", "mcc", "roc_auc", "log_loss"])
def test_the_only_method_that_fits_wins(rings, measure):
    found = compare(rings, "logistic", "knn", plan=plan_of(measure=measure))

    assert (found.conclusion.verdict.kind, found.conclusion.ranking[0]) == ("winner", 1)
    assert found.text.startswith("Nearest neighbours is clearly better than guessing")
    assert "the next best, Logistic regression" in found.text


def test_a_close_race_names_who_is_still_in_it(close_race):
    _, found = close_race

    assert found.conclusion.verdict.kind == "tie"
    assert "cannot tell it apart from" in found.text
    [pair] = found.findings.pairwise.pairs
    assert ({pair.first, pair.second}, pair.judgement) == ({0, 1}, "cannot_tell")
    assert found.conclusion.chance == 0.5
    assert found.conclusion.differences[2].high < 0


@pytest.mark.parametrize(("rows", "words"), [(15, "cannot tell"), (400, "as good in practice")])
def test_two_perfect_scores_prove_equivalence_only_on_many_rows(rows, words):
    assert words in compare(clouds((rows, rows), apart=50, features=1), "logistic", "lda").text


@pytest.mark.parametrize("measure", ["balanced_accuracy", "macro_f1", "sensitivity", "average_precision"])
def test_noise_has_no_signal_even_where_a_coin_beats_the_majority(measure):
    found = compare(clouds((110, 90), apart=0), "nearest_centroid", "tree", plan=plan_of(measure=measure))

    assert found.conclusion.verdict.kind == "no_signal"


def test_features_chosen_inside_the_folds_find_nothing_in_wide_noise():
    candidate = Candidate("logistic", selector=Step("anova", {"n_features": 10}))

    found = compare(clouds((20, 20), features=500, apart=0), candidate)

    assert found.conclusion.verdict.kind == "no_signal"
    assert found.results[0].outcome.summary.features_used == 10


@pytest.mark.parametrize(("folds", "repeats"), [(2, 13), (3, 9)])
def test_perfect_scores_on_too_few_splits_ask_for_the_repeats_that_settle_it(folds, repeats):
    data, methods = clouds((15, 15), features=1, apart=50), ("logistic", "lda", "nearest_centroid")

    few = compare(data, *methods, plan=plan_of(folds=folds, repeats=1))
    enough = compare(data, *methods, plan=plan_of(folds=folds, repeats=repeats))

    assert few.conclusion.verdict.kind == "descriptive"
    assert f"too few to rule out luck. Compare again with the repeats set to {repeats} or more" in few.text
    assert "is clearly better than guessing" in enough.text


def test_more_repeats_are_not_advised_where_they_would_give_the_same_splits():
    two_speakers = clouds([10] * 6, features=1, apart=50, groups=np.arange(60) % 2)

    assert "cannot be split in more ways" in compare(two_speakers, "lda").text


@pytest.mark.slow
@pytest.mark.parametrize("folds", [2, 3, 5])
def test_noise_has_no_signal_on_a_few_splits_too(folds):
    tables, plan = (clouds(apart=0, seed=seed) for seed in range(5)), plan_of(folds=folds, repeats=1)

    assert {compare(each, "lda", plan=plan).conclusion.verdict.kind for each in tables} == {"no_signal"}


def test_words_are_recognised_across_four_speakers():
    found = compare(clouds([20] * 6, features=1, apart=3, groups=np.arange(120) % 4), "lda")

    assert found.conclusion.verdict.kind == "winner"


def test_without_a_baseline_or_a_method_the_verdict_only_describes(close_race):
    data, found = close_race

    for results in (found.results[:2], found.results[2:], []):
        assert CLASSIFICATION.conclude(data, plan_of(), found.splits, results).verdict.kind == "descriptive"


def test_the_area_under_each_curve_is_the_score(close_race):
    _, found = close_race

    for curves in found.findings.curves:
        scores = found.results[curves.run_id].outcome.summary.scores
        assert np.trapezoid(curves.roc, dx=0.01) == pytest.approx(scores["roc_auc"].mean, abs=0.01)
        assert np.mean(curves.precision[1:]) == pytest.approx(scores["average_precision"].mean, abs=0.01)
    assert len(found.findings.curves) == 2


def test_the_tabs_show_the_planted_facts(close_race):
    data, found = close_race
    confusion, [choice] = found.findings.confusion[0], found.findings.features
    predicted = found.results[confusion.run_id].outcome.arrays["predicted"]
    expected = confusion_matrix(np.tile(data.y, 2), predicted.ravel()) / 2

    assert confusion.counts == expected.tolist()
    assert confusion.classes[1].specificity == pytest.approx(expected[0, 0] / 40)
    assert confusion.classes[1].precision == pytest.approx(expected[1, 1] / expected[:, 1].sum())
    assert (choice.names, choice.shares, choice.stability) == (["x0"], [1], 1)
    hardest = found.findings.hard_objects[0]
    assert (hardest.row, hardest.label, hardest.mistaken_for, hardest.wrong_share) == (0, 0, 1, 1)


def test_a_right_model_is_calibrated():
    [bins] = compare(clouds((1500, 1500)), "logistic", plan=plan_of(repeats=1)).findings.calibration

    assert bins.observed == pytest.approx(bins.stated, abs=0.08)
    assert sum(bins.objects) == 3000


@pytest.mark.slow
def test_the_best_of_many_guesses_is_marked_down():
    sweep = Candidate("knn", sweep={"n_neighbors": [1, 3, 5, 9, 15, 25]})
    found = [
        compare(clouds(apart=0, seed=seed), sweep, plan=plan_of(repeats=1)).findings for seed in range(4)
    ]

    assert np.mean([each.optimism.apparent - each.optimism.corrected.mean for each in found]) > 0.02


def test_findings_survive_being_stored_as_json(close_race):
    _, found = close_race

    stored = json.dumps(asdict(found.findings), allow_nan=False)

    assert TypeAdapter(Findings).validate_json(stored) == found.findings


@pytest.mark.slow
def test_unlabelled_rows_and_an_empty_class_change_nothing():
    plain = clouds()
    padded = data_of(np.vstack([plain.X, plain.X[:9] + 5]), np.r_[plain.y * 2, [-1] * 9])

    before, after = (compare(each, "logistic", "fris_stolp") for each in (plain, padded))

    assert before.text == after.text


def test_the_baselines_balanced_accuracy_is_beyond_doubt(close_race):
    scores = close_race[1].results[-1].outcome.summary.scores

    assert scores["balanced_accuracy"].low == scores["balanced_accuracy"].high == 0.5
    assert scores["accuracy"].low < scores["accuracy"].high
