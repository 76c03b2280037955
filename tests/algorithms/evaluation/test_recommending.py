"""The verdict's rules, on fold scores laid down by hand, and its intervals against SciPy's."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import signal, stats
from sklearn import metrics

from intan.evaluation.intervals import with_interval
from intan.evaluation.pairwise import Standings
from intan.evaluation.plan import Candidate
from intan.evaluation.results import Measure, Outcome, Result, Summary, by_key
from intan.evaluation.verdict import verdict
from intan.statistics.bootstrap import persistence, stretches
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, compare, plan_of

ERROR = 0.02  # Of every difference from the first method.


def judged(*methods, rows=400, measure=None, baseline=0.5, error=ERROR, **plan):
    """Each method is a key and its mean score."""
    data, plan = clouds((rows // 2, rows // 2)), plan_of(repeats=5, **plan)
    resampling = CLASSIFICATION.resampling(data, plan, CLASSIFICATION.split(data, plan))
    if measure:
        resampling = replace(resampling, measures=by_key(measure))
    wobble = stats.zscore(np.arange(25), ddof=1) * error / np.sqrt(1 / 25 + 1 / 4)
    results, key = [], resampling.measure.key
    for at, (algorithm, mean) in enumerate([*methods, ("majority", baseline)]):
        folds = mean + wobble * (at > 0) * (-1 if algorithm == "majority" else 1)
        summary = Summary({key: with_interval(resampling, resampling.measure, folds)})
        results.append(Result(at, Candidate(algorithm), Outcome(summary, {f"fold_{key}": folds})))
    return verdict(Standings(resampling, results))


def text(found):
    return " ".join(map(str, found.sentences))


def behind(p):
    """The mean score of a method that 0.8 beats with this two-sided p."""
    return 0.8 - stats.t.isf(p / 2, 24) * ERROR


@pytest.mark.parametrize(("p", "kind"), [(0.049, "winner"), (0.051, "tie")])
def test_a_winner_beats_each_rival_with_no_adjustment(p, kind):
    assert judged(("knn", 0.8), *[("lda", behind(p))] * 5).kind == kind


def test_an_experiment_of_the_first_release_still_needs_holms_adjustment():
    assert judged(("knn", 0.8), *[("lda", behind(0.04))] * 5, preparation=1).kind == "tie"


def test_a_method_leaves_the_running_at_five_per_cent_over_the_number_of_rivals():
    found = judged(("knn", 0.8), *(("lda", behind(2 * p)) for p in (0.2, 0.0126, 0.0124, 0.001)))

    assert (found.kind, found.recommended, found.in_the_running) == ("tie", 0, [0, 1, 2])


def test_a_simple_method_that_scores_the_same_is_recommended_with_what_it_may_cost():
    found = judged(("random_forest", 0.8), ("rbf_svm", 0.799), ("logistic", 0.795))

    assert found.recommended == 2
    assert text(found).startswith("Logistic regression is clearly better than guessing")
    assert f"may cost up to {0.005 + stats.t.ppf(0.975, 24) * ERROR:.3f}" in text(found)


def test_a_simple_method_that_lags_is_not_and_the_rows_that_would_tell_are_given():
    found = judged(("random_forest", 0.8), ("logistic", 0.78))

    assert found.recommended == 0
    assert "a difference of 0.02 takes about 3,100 rows" in text(found)  # 400 · (1.96 + 0.84)² · 1²


def test_many_candidates_make_the_verdict_no_longer():
    found = judged(("knn", 0.8), *[("rbf_svm", 0.79)] * 40)

    assert "or 39 other methods" in text(found)
    assert (len(found.sentences), len(text(found)) < 330) == (2, True)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e6])
def test_an_error_in_the_targets_units_is_judged_alike_in_any_unit(unit):
    error = Measure(
        key="test_error", title="error", help="", higher_is_better=False, high=None, in_units=True
    )
    means = ("random_forest", 50 * unit), ("logistic", 50.9 * unit), ("lda", 70 * unit)

    found = judged(*means, measure=error, baseline=100 * unit, error=unit)

    assert (found.kind, found.recommended, found.in_the_running) == ("tie", 1, [0, 1])
    assert "with error " in text(found)


@pytest.mark.parametrize("measure", ["balanced_accuracy", "accuracy"])
def test_a_rare_class_is_a_signal_although_the_method_never_answers_with_it(measure):
    data, plan = clouds((380, 20), apart=1.2), plan_of(decision="own", measure=measure)

    found = compare(data, Candidate("logistic", {"C": 0.01}), plan=plan)

    assert found.results[0].outcome.summary.scores["sensitivity"].mean == 0
    assert found.results[0].outcome.summary.scores["sensitivity"].high == pytest.approx(
        stats.binomtest(0, 20).proportion_ci(method="wilson").high, rel=0.2
    )
    assert found.conclusion.verdict.kind == "winner"
    assert "better than guessing in ROC AUC" in found.text


def test_a_rare_class_that_is_always_found_still_leaves_the_doubt_of_its_few_objects():
    found = (
        compare(clouds((290, 10), apart=4, seed=1), "lda", plan=plan_of(repeats=5, decision=None))
        .results[0]
        .outcome.summary
    )

    # The true sensitivity may be as low as this, whatever the other class adds.
    least = stats.binomtest(10, 10).proportion_ci(0.9).low
    assert found.scores["sensitivity"].mean == 1
    assert found.scores["balanced_accuracy"].low < (1 + least) / 2 + 0.02


@pytest.fixture(scope="module")
def second_cohort():
    data = clouds((240, 160), apart=1.2, test=np.arange(400) % 2 == 0)
    return data, compare(data, "lda", "knn", plan=plan_of(protocol="test_table"))


def by_scipy(statistic, *samples):
    options = {"paired": True, "method": "percentile", "n_resamples": 2000, "rng": 0}
    return pytest.approx(tuple(stats.bootstrap(samples, statistic, **options).confidence_interval), abs=0.012)


def recall(truth, said, axis=-1, label=1):
    return ((truth == label) & (said == label)).sum(axis) / (truth == label).sum(axis)


def balanced(truth, said, axis=-1):
    return (recall(truth, said, axis) + recall(truth, said, axis, 0)) / 2


def area(truth, scores, axis=-1):
    ill = truth.sum(axis)
    ranks = (stats.rankdata(scores, axis=axis) * truth).sum(axis)
    return (ranks - ill * (ill + 1) / 2) / (ill * (1 - truth).sum(axis))


def test_intervals_and_differences_on_a_test_table_agree_with_scipy(second_cohort):
    data, found = second_cohort
    leader, second = (found.results[at].outcome for at in found.conclusion.ranking[:2])
    truth, risks = data.y[data.test], leader.arrays["scores"][0, data.test, 1]
    said, other = (each.arrays["predicted"][0, data.test] for each in (leader, second))
    scores, gap = leader.summary.scores, found.conclusion.differences[found.conclusion.ranking[1]]

    assert area(truth, risks) == pytest.approx(metrics.roc_auc_score(truth, risks))
    assert (scores["roc_auc"].low, scores["roc_auc"].high) == by_scipy(area, truth, risks)
    assert (scores["sensitivity"].low, scores["sensitivity"].high) == by_scipy(recall, truth, said)
    assert (gap.low, gap.high) == by_scipy(
        lambda y, a, b, axis: balanced(y, a, axis) - balanced(y, b, axis), truth, other, said
    )


def test_a_test_table_ends_in_a_verdict_on_the_fitted_models_with_a_headline(second_cohort):
    _, found = second_cohort
    answer = found.conclusion.verdict
    scores = found.results[answer.recommended].outcome.summary.scores

    assert len(answer.sentences) == 3
    assert "rests mostly on “x0”" in found.text
    assert list(map(str, answer.footnotes)) == ["This judges these fitted models on this test table only."]
    assert [(str(each.title), each.score) for each in answer.headline] == [
        ("ROC AUC: “b” against “a”", scores["roc_auc"]),
        ("Sensitivity: share of “b” recognised", scores["sensitivity"]),
        ("Specificity: share of “a” recognised", scores["specificity"]),
    ]


def test_copies_of_each_tested_object_narrow_no_interval(second_cohort):
    data, found = second_cohort
    rows = np.r_[np.flatnonzero(~data.test), np.repeat(np.flatnonzero(data.test), 4)]
    copied = replace(data, X=data.X[rows], y=data.y[rows], test=data.test[rows], groups=rows)

    again = compare(copied, "lda", plan=plan_of(protocol="test_table"))

    once, fourfold = (each.results[0].outcome.summary.scores["roc_auc"] for each in (found, again))
    assert fourfold.high - fourfold.low == pytest.approx(once.high - once.low, rel=0.1)


@pytest.mark.parametrize(("apart", "kind"), [(0, "no_signal"), (3, "winner")])
def test_leaving_one_out_is_judged_against_chance_and_not_the_baselines_zero(apart, kind):
    found = compare(
        clouds((15, 15), apart=apart), "lda", plan=plan_of(protocol="leave_one_out", decision="own")
    )

    assert found.results[1].outcome.summary.scores["balanced_accuracy"].mean == 0
    assert found.conclusion.verdict.kind == kind


def test_stretches_of_time_are_unbroken_and_keep_one_moment_together():
    moments = np.random.default_rng(0).integers(300, size=1000) * 1.0

    found = stretches(moments)[np.argsort(moments)]

    assert set(np.diff(found)) == {0, 1}
    assert not np.diff(found)[np.diff(np.sort(moments)) == 0].any()
    assert found.max() + 1 == 20


@pytest.mark.parametrize("memory", [0, 0.5, 0.9])
def test_persistence_is_that_of_an_autoregression(memory):
    series = signal.lfilter([1], [1, -memory], np.random.default_rng(0).normal(size=200_000))

    assert persistence(series) == pytest.approx((1 + memory) / (1 - memory), rel=0.1)
