from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap

from intan.data import PREPARATION, Data
from intan.evaluation.checks import prepared
from intan.evaluation.pipeline import fit_pipeline, inputs
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.results import Result
from intan.messages import Refusal
from intan.tasks.imputation import hiding
from intan.tasks.imputation.task import IMPUTATION, Cells
from tests.support.tables import INPUTS

PLAN = Plan("imputation", preparation=PREPARATION)


def data_of(X, **more):
    return Data(X, [f"x{at}" for at in range(X.shape[1])], **more)


def related(rows=120, seed=0):
    random = np.random.default_rng(seed)
    truth = random.normal(size=(rows, 1)) * [1, -20, 300, 4] + random.normal(0, 0.1, (rows, 4)) * [
        1,
        20,
        300,
        4,
    ]
    return truth, np.where(random.random(truth.shape) < 0.05, np.nan, truth)


def compared(data, *keys):
    splits = IMPUTATION.split(data, PLAN)
    results = [
        Result(at, each, IMPUTATION.run(data, PLAN, splits, each))
        for at, each in enumerate(map(Candidate, keys))
    ]
    return splits, [each.outcome for each in results], IMPUTATION.conclude(data, PLAN, splits, results)


def test_every_known_number_is_hidden_once_and_scored_in_standard_deviations():
    X = related()[1]
    splits, [outcome], _ = compared(data_of(X), "median")
    rows, features = splits.arrays["rows"], splits.arrays["features"]
    squares = np.full(X.shape, np.nan)
    squares[rows, features] = (
        (outcome.arrays["restored"] - X[rows, features]) / np.nanstd(X, 0)[features]
    ) ** 2
    by_rows = bootstrap(
        [np.arange(len(X))], lambda at: np.sqrt(np.nanmean(squares[at])), n_resamples=999, rng=0
    )

    score = outcome.summary.scores["rmse"]

    assert sorted(zip(rows, features, strict=True)) == sorted(map(tuple, np.argwhere(~np.isnan(X))))
    assert score.mean == pytest.approx(np.sqrt(np.nanmean(squares)))
    assert (score.low, score.high) == pytest.approx(by_rows.confidence_interval, abs=0.03)


def test_a_method_that_uses_the_relation_wins_and_its_errors_hold_for_the_real_gaps():
    truth, X = related(300)

    _, [_, outcome], conclusion = compared(data_of(X), "median", "fris_zet")

    cells = Cells.of(outcome.arrays, "filled")
    within = np.abs(cells.values - truth[cells.rows, cells.features]) / cells.errors
    assert (conclusion.verdict.kind, conclusion.ranking) == ("winner", [1, 0])
    assert len(cells) == np.isnan(X).sum()
    assert np.mean(within <= 2) > 0.85
    assert np.mean(within <= 0.5) < 0.6


@pytest.mark.parametrize("grouped", [False, True], ids=["copies", "constants of a patient"])
def test_a_hidden_cell_is_not_restored_from_its_twin_nor_counted_twice(grouped):
    random = np.random.default_rng(0)
    once, objects = random.normal(size=(60, 6)), np.repeat(np.arange(60), 3)
    X = np.c_[once[objects], random.normal(size=(180, 1 * grouped))]

    splits, [_, outcome], found = compared(
        data_of(X, groups=objects if grouped else None), "median", "fris_zet"
    )

    assert found.verdict.kind == "no_signal"
    assert outcome.summary.scores["rmse"].mean > 0.95
    assert (len(splits.arrays["rows"]), splits.notices) == (once.size + 180 * grouped, [])


def test_the_visits_of_one_patient_narrow_no_interval():
    random, objects = np.random.default_rng(0), np.repeat(np.arange(60), 5)
    once = random.normal(size=(60, 3))
    tables = data_of(once), data_of(once[objects] + random.normal(0, 0.1, (300, 3)), groups=objects)

    alone, fivefold = (compared(each, "median")[1][0].summary.scores["rmse"] for each in tables)

    assert fivefold.high - fivefold.low == pytest.approx(alone.high - alone.low, rel=0.15)


def test_one_method_twice_is_a_tie():
    assert compared(data_of(related()[1]), "fris_zet", "fris_zet")[2].verdict.kind == "tie"


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_skewed_columns_give_no_signal_although_the_median_is_beaten(seed):
    X = np.random.default_rng(seed).exponential(size=(400, 3))

    conclusion = compared(data_of(X), "median", "fris_zet", "iterative_impute")[2]

    assert conclusion.ranking[0] != 0
    assert conclusion.verdict.kind == "no_signal"


@pytest.mark.parametrize("key", ["fris_zet", "knn_impute"])
def test_a_flipped_sign_within_the_columns_range_is_the_first_suspect(key):
    truth, X = related()
    row = np.argmin(np.abs(truth[:, 0] - 1) + np.isnan(X).any(axis=1))
    X[row, 2] *= -1

    suspects = Cells.of(compared(data_of(X), key)[1][0].arrays, "suspect")

    assert (suspects.rows[0], suspects.features[0]) == (row, 2)
    assert suspects.values[0] == pytest.approx(truth[row, 2], rel=0.3)
    assert len(suspects) == len(set(suspects.rows)) <= 4


def test_a_category_takes_its_mode_and_an_empty_column_stays_empty():
    X = np.column_stack([np.arange(9.0), [2, 2, 2, 2, 2, 2, 0, 1, np.nan], np.full(9, np.nan)])

    splits, [outcome], _ = compared(data_of(X, levels={1: list("abc")}), "zet")

    assert [each.tolist() for each in vars(Cells.of(outcome.arrays, "filled")).values()] == [
        [8],
        [1],
        [2],
        [0.25],
    ]
    assert [notice.code for notice in splits.notices] == ["gaps_categories_by_mode", "gaps_empty_columns"]


def test_a_large_table_is_scored_on_a_sample_and_filled_whole():
    X = related(2 * hiding.MOST_ROWS)[1]

    splits, [outcome], _ = compared(data_of(X), "median")

    assert len(splits.arrays["sample"]) == hiding.MOST_ROWS
    assert [notice.code for notice in splits.notices] == ["gaps_cells_sampled"]
    assert len(Cells.of(outcome.arrays, "filled")) == np.isnan(X).sum()


def test_a_table_with_nothing_to_hide_is_refused():
    with pytest.raises(Refusal, match="too little to hide"):
        IMPUTATION.split(data_of(np.ones((20, 2))), PLAN)


def test_the_median_joins_every_comparison():
    assert prepared(IMPUTATION, PLAN, [Candidate("zet")], []) == [Candidate("zet"), Candidate("median")]


@pytest.mark.parametrize(
    ("candidate", "cause"),
    [(Candidate("zet", log=True), "Remove “log”"), (Candidate("zet_3d"), "needs a long table")],
)
def test_what_cannot_work_is_refused_before_it_runs(candidate, cause):
    with pytest.raises(Refusal, match=cause):
        prepared(IMPUTATION, PLAN, [candidate], [data_of(related()[1]).meta])


def test_a_pipeline_fills_an_unseen_object_from_its_other_times_and_a_lone_row_too():
    random = np.random.default_rng(0)
    objects, times = np.divmod(np.arange(30 * 8), 8)
    truth = random.normal(size=(30, 3))[objects] + random.normal(0, 0.05, (240, 3))
    data = data_of(truth.copy(), y=objects % 2, classes=["a", "b"], groups=objects, times=1.0 * times)
    data.X[200::8, 0] = np.nan
    candidate, unseen = Candidate("logistic", imputer=Step("zet_3d"), scaling="none"), np.arange(200, 240)

    pipeline = fit_pipeline(candidate, data, np.arange(200), seed=0)

    assert pipeline[0].transform(inputs(candidate, data, unseen)) == pytest.approx(truth[200:], abs=0.35)
    assert len(pipeline.predict(data.X[unseen])) == 40
    untimed = replace(data, times=None)
    assert len(fit_pipeline(candidate, untimed, np.arange(200), seed=0).predict(data.X[unseen])) == 40


def test_a_column_is_filled_with_values_of_its_kind():
    random = np.random.default_rng(0)
    hidden = random.normal(size=120)
    X = np.c_[hidden > 0, np.clip(hidden.round(), -1, 1) * 2.5, (hidden * 8 + 50).round(), hidden]
    X[:30, :3] = np.nan

    outcome = IMPUTATION.run(data := data_of(X), PLAN, IMPUTATION.split(data, PLAN), Candidate("zet"))
    flag, rating, age = Cells.of(outcome.arrays, "filled").values.reshape(30, 3).T

    assert set(flag.ravel()) == {0, 1}
    assert set(rating.ravel()) == {-2.5, 0, 2.5}
    assert (age == age.round()).all()


@pytest.mark.parametrize("key", ["fris_zet", "iterative_impute", "knn_impute"])
def test_a_rounded_multiple_of_another_column_is_not_suspect_but_a_slip_in_it_is(key):
    X = pd.read_csv(INPUTS / "kilos_and_pounds.csv", index_col="id").to_numpy(copy=True)
    slipped = X.copy()
    slipped[5, 0] *= 2

    clean, spoilt = (
        IMPUTATION.run(data, PLAN, IMPUTATION.split(data, PLAN), Candidate(key)).arrays["suspect_rows"]
        for data in map(data_of, (X, slipped))
    )

    assert list(clean) == []
    assert spoilt[0] == 5
