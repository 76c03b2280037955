import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, pearsonr
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import RepeatedKFold, cross_validate

import intan
from intan.evaluation.intervals import fisher
from intan.messages import Refusal
from intan.tasks.regression.scoring import Predictions
from tests.support.regression import compared, plots

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice")


def test_a_continuous_target_gets_regression_and_a_verdict_in_its_units(tmp_path):
    result = compared(plots(), ["ridge", "knn"], repeats=2)

    ridge, _knn, mean = result.scores.itertuples()
    assert (result.experiment.task.name, result.verdict.kind, mean.algorithm) == (
        "regression",
        "winner",
        "mean",
    )
    assert f"misses “crop” by {ridge.mae:.3g} on average" in result.verdict.text
    assert ridge.rmse == pytest.approx(0.5, abs=0.1)
    assert "class" not in result.verdict.text
    assert "Predicted against true" in result.report(tmp_path / "report.html").read_text("utf-8")


def test_plain_kfold_gives_scikit_learns_scores_for_ours_and_for_its_own_estimator():
    frame, names = plots(), ["r2", "neg_root_mean_squared_error", "neg_mean_absolute_error"]
    folds = RepeatedKFold(n_splits=3, n_repeats=2, random_state=4)
    expected = cross_validate(
        LinearRegression(), frame.drop(columns="crop"), frame.crop, cv=folds, scoring=names
    )

    result = compared(
        frame, ["linear", LinearRegression()], protocol="plain_kfold", folds=3, repeats=2, seed=4
    )

    assert_allclose(
        result.scores[["r2", "rmse", "mae"]][:2],
        [[abs(expected[f"test_{name}"].mean()) for name in names]] * 2,
    )


def test_weighted_measures_agree_with_scikit_learn():
    truth, predicted, weights = np.random.default_rng(0).random((3, 30))

    found = Predictions.of(truth, predicted, np.arange(30), weights[None])

    for key, measure in {"r2": r2_score, "rmse": root_mean_squared_error, "mae": mean_absolute_error}.items():
        assert found.measured(key)[0] == pytest.approx(measure(truth, predicted, sample_weight=weights))


def test_every_fold_gets_its_share_of_each_part_of_the_range():
    held = compared(plots(100), ["mean"], repeats=3).predictions
    held["fifth"] = pd.qcut(held.true_value, 5, labels=False)

    assert set(held.groupby(["repeat", "fold", "fifth"]).size()) == {4}


@pytest.mark.parametrize("protocol", ["blocks", "time", "halves", "leave_one_out"])
def test_every_protocol_finds_the_noise_that_was_added(protocol):
    result = compared(plots(60), ["linear"], protocol=protocol, measure="rmse", repeats=3)

    assert result.verdict.kind == "winner"
    assert result.scores.rmse[0] == pytest.approx(0.5, abs=0.2)


def test_ratings_are_numbers_when_asked_and_a_test_table_may_hold_a_new_one():
    training, test = (plots(seed=seed).round({"crop": 0}) for seed in (0, 1))
    training["crop"] = training.crop.clip(17, 23)
    line = LinearRegression().fit(training.drop(columns="crop"), training.crop)

    result = compared(training, ["linear"], task="regression", test=test)

    assert intan.read_table(training, target="crop").profile.classes
    assert result.scores.r2[0] == pytest.approx(line.score(test.drop(columns="crop"), test.crop))


def test_many_whole_numbers_with_rare_ones_are_proposed_for_regression():
    frame = plots(300, noise=1).assign(crop=lambda each: (3 * each.crop).round())

    assert compared(frame, ["knn"]).experiment.task.name == "regression"


def test_rows_without_a_target_are_not_scored():
    frame = plots()
    frame.loc[:9, "crop"] = np.nan

    assert set(compared(frame).predictions.id) == set(map(str, range(11, 121)))


@pytest.mark.parametrize(
    ("crop", "options", "cause"),
    [
        (["a", "b"] * 60, {"task": "regression"}, "words, not numbers"),
        ([3] * 120, {"task": "regression"}, "same value"),
        (np.linspace(0, 1, 120), {"task": "classification"}, "Choose regression"),
        (np.linspace(0, 1, 120), {"decision": {"threshold": 0.5}}, "only to classification"),
        (
            np.linspace(-1, 1, 120),
            {"methods": [{"algorithm": "knn", "params": {"log_target": True}}]},
            "negative",
        ),
    ],
)
def test_what_cannot_work_is_refused_with_the_cause(crop, options, cause):
    with pytest.raises(Refusal, match=cause):
        compared(plots().assign(crop=crop), **{"methods": ["knn"]} | options)


def test_a_selector_and_tuning_find_the_two_features_that_matter():
    method = {"algorithm": "knn", "selector": "anova", "tune": {"selector.n_features": [1, 2, 3]}}

    run = compared(plots(200), [method]).experiment.comparisons[0].runs[0]

    assert run.load_arrays()["chosen"].tolist() == [0, 1] * 5


@pytest.mark.slow
def test_many_tables_get_one_verdict():
    result = compared([plots(40, seed) for seed in range(7)], ["linear", "tree"], folds=3)

    assert result.verdict.kind == "winner"
    assert "Linear regression ranks best by R²" in result.verdict.text


@pytest.mark.parametrize("factor", [1e-100, 1e100])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_scores_do_not_depend_on_the_units_of_the_target(factor):
    usual, scaled = (compared(plots().assign(crop=plots().crop * each)) for each in (1, factor))

    assert_allclose(scaled.scores[["r2", "mae"]] / [1, factor], usual.scores[["r2", "mae"]])


def test_intervals_hold_nine_in_ten_and_widen_with_the_noise():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((2400, 3)), columns=["a", "b", "c"])
    frame["crop"] = (1 + 9 * frame.a) * (1 + 0.25 * random.normal(size=2400))

    new = compared(frame[:400]).model().predict(frame[400:])

    new = new.assign(held=new.given_value.between(new.low, new.high), width=new.high - new.low)
    thirds = new.groupby(pd.qcut(new.value, 3), observed=True)[["held", "width"]].mean()
    assert 0.87 <= new.held.mean() <= 0.94
    assert thirds.held.min() >= 0.8
    assert thirds.width.iloc[2] > 2 * thirds.width.iloc[0]


def test_a_row_in_other_units_gets_a_warning_and_no_interval():
    new = plots(2, seed=1).assign(rain=[0.5, 500])

    usual, strange = compared(plots()).model().predict(new).itertuples()

    assert usual.low < usual.value < usual.high
    assert not usual.warnings
    assert "“rain” is far outside" in strange.warnings
    assert np.isnan([strange.low, strange.high]).all()


def test_the_fris_regressor_names_a_rows_twin_first():
    frame = plots().assign(id=[f"plot {each}-{each * 7 % 11}" for each in range(120)])

    answer = compared(frame, ["fris_regressor"]).model().predict(frame[7:8])

    assert answer.based_on[7].startswith(f"{frame.id[7]} (")


def test_the_interval_of_an_error_is_no_narrower_than_that_of_a_standard_deviation():
    result = compared(plots(100), ["mean"], repeats=5)

    error = result.experiment.comparisons[0].runs[0].summary.scores["rmse"]
    low, high = error.mean * np.sqrt(99 / chi2.ppf([0.975, 0.025], 99))  # Balanced folds all score alike.
    assert error.low < low < high < error.high < 1.3 * error.mean


def test_a_weak_r2_reaches_down_to_the_square_of_its_correlations_bound():
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    found = pearsonr(x, 0.3 * x + noise)
    r2 = found.statistic**2

    # For normal data, the relative variance of 1 − R² is 4R²/n.
    low, high = fisher(1 - r2, 4 * r2 / 400)

    assert low == pytest.approx(found.confidence_interval().low ** 2, abs=0.001)
    assert r2 < high
