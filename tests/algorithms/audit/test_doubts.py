import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import RepeatedStratifiedKFold

import intan
from benchmarks.flawed_tables import FLAWED, SOUND, Maker
from intan.evaluation.partitions import inner_splits
from intan.evaluation.pipeline import _groups
from intan.evaluation.plan import Candidate, Plan
from intan.results.schemas import ExperimentView
from intan.tables.held_out import joined
from intan.tasks import TASKS

TASK = TASKS["classification"]


def flawed(kind, effect=0.0):
    return FLAWED[kind][0](Maker(100, rows=160, width=6, effect=effect))


def compared(frame, **options):
    return intan.compare(frame, ["knn"], target="class", repeats=2, n_jobs=1, decision="own", **options)


def resampling(data, **settings):
    plan = Plan("classification", **settings)
    return TASK.resampling(data, plan, TASK.split(data, plan))


def data_of(frame):
    return intan.read_table(frame, target="class").data()


@pytest.fixture
def leaky():
    frame = SOUND["plain"](Maker(0, 120, 4, 0))
    return frame.assign(size=(frame["class"] == "b") * np.linspace(1, 9, 120).round(2))


def test_a_giveaway_is_left_out_and_asked_about(leaky):
    result = compared(leaky)

    [doubt] = result.verdict.doubts
    assert (result.verdict.kind, doubt.code, doubt.columns) == ("doubtful", "marks", ["size"])
    assert doubt.score_with > 0.95 > 0.7 > doubt.score_without
    assert doubt.text.endswith("?")
    assert result.scores.balanced_accuracy[0] < 0.7


def test_either_answer_settles_it(leaky):
    known, unknown = (compared(leaky, answers={"size": answer}).verdict for answer in (True, False))

    assert (known.kind, unknown.kind) == ("winner", "no_signal")
    assert "rests mostly on “size”" in known.text


def test_a_signal_among_nearest_rows_only_is_asked_about_and_either_answer_settles_it():
    frame = FLAWED["two_eyes"][0](Maker(0, rows=400, width=8, effect=0))

    [doubt] = compared(frame).verdict.doubts
    separate, repeated = (compared(frame, answers={doubt.key: answer}).verdict for answer in (True, False))

    assert (doubt.code, separate.kind, repeated.kind) == ("local", "winner", "no_signal")
    assert doubt.score_with > doubt.score_without
    assert not intan.read_table(frame, target="class").profile.warnings  # Its sets are no count of twins.


def test_columns_picked_on_all_rows_stay_in_doubt_and_the_remedy_is_named():
    frame = flawed("columns_chosen_on_all_rows")

    asked, admitted = (compared(frame, answers=each).verdict for each in ({}, {"chosen_columns": False}))

    assert (asked.kind, asked.doubts[0].key, admitted.kind) == ("doubtful", "chosen_columns", "doubtful")
    assert "feature selector" in admitted.text


def test_a_doubt_about_one_table_reaches_the_verdict_over_all(leaky):
    assert compared([leaky, leaky.drop(columns="size")]).verdict.kind == "doubtful"


@pytest.mark.parametrize(
    ("kind", "forced", "code"),
    [
        ("series_in_file_order", {"protocol": "kfold"}, "order"),
        ("unmarked_repeats", {"protocol": "plain_kfold"}, "repeats"),
        ("stems_of_ids", {"protocol": "plain_kfold"}, "group"),
    ],
)
def test_a_forced_protocol_is_obeyed_and_doubted(kind, forced, code):
    chosen, obeyed = compared(flawed(kind)), compared(flawed(kind), **forced)

    assert chosen.verdict.kind == "no_signal"
    assert (obeyed.verdict.kind, obeyed.verdict.doubts[0].code) == ("doubtful", code)
    assert obeyed.scores.balanced_accuracy[0] > chosen.scores.balanced_accuracy[0] + 0.1


def test_a_forced_role_is_obeyed_and_doubted(leaky):
    frame = leaky.drop(columns="size").sort_values("class").assign(k=np.arange(120) * 2 + np.arange(120) % 2)

    result = compared(frame, roles={"k": "feature"})

    assert (result.verdict.kind, result.verdict.doubts[0].columns) == ("doubtful", ["k"])
    assert result.scores.balanced_accuracy[0] > 0.75


def test_plain_kfold_is_scikit_learns_whatever_is_found():
    data = data_of(flawed("patient_number"))
    expected = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0).split(data.X, data.y)

    found = [(each.train, each.test) for each in resampling(data, protocol="plain_kfold")]

    np.testing.assert_equal(found, list(expected))


def test_a_series_is_tested_in_blocks_outside_and_inside_and_the_page_says_why():
    made = resampling(data_of(flawed("series_in_file_order")))
    inner = inner_splits(made.data, made.split(0).train, 3, seed=0)

    assert len(inner) == 3
    for train, test in [*((each.train, each.test) for each in made), *inner]:
        assert np.abs(train[:, None] - test).min() > 1
    table = ExperimentView.of(compared(flawed("series_in_file_order")).experiment).tables[0]
    assert table.protocol == "blocks"
    assert "neighbouring rows" in table.protocol_reason


def test_a_drift_does_not_tell_the_classes_of_one_block_apart():
    made = resampling(data_of(FLAWED["class_grows_commoner"][0](Maker(100, 600, 6, 0))), repeats=1)

    assert [np.ptp(each.test) + 1 for each in made] == [len(each.test) for each in made] == [120] * 5


def test_a_long_spell_is_one_event_only_if_a_feature_lasts_too():
    make = Maker(0, 4_000, 2, 0)
    y = make.runs(200)  # It changes in one row of 20, so its autocorrelation is 0.9.
    fresh, lasting = (
        resampling(data_of(make.table(X, y)), protocol="blocks", repeats=1).rows_per_event
        for X in (make.noise(), make.series(0.9))
    )

    assert fresh < 1.3
    assert lasting == pytest.approx((1 + 0.81) / (1 - 0.81), rel=0.3)


def test_the_interval_on_a_series_is_at_least_that_of_its_spells():
    make = Maker(0, 400, 3, 0)
    frame = make.table(make.series(0.99), np.arange(400) // 40 % 2)

    result = intan.compare(frame, ["logistic"], protocol="time", n_jobs=1)

    score = ExperimentView.of(result.experiment).results[0].scores["accuracy"]
    assert score.high - score.low > 0.35  # Nine tossed coins give 0.55, and 333 give 0.11.


def test_stretches_of_a_series_stay_whole_inside_fris_auto():
    made = resampling(data_of(flawed("series_in_file_order")))

    stretch = _groups(Candidate("fris_auto"), made.data, np.arange(160))["groups"]

    assert (np.diff(stretch) >= 0).all()
    assert np.bincount(stretch).min() >= 10


def test_time_trains_only_on_earlier_dates():
    frame = flawed("series_shuffled_with_dates")
    dates = frame.select_dtypes(exclude="number").iloc[:, 0].to_numpy()

    splits = list(resampling(data_of(frame), protocol="time"))

    assert len(splits) == 5
    assert all(dates[each.train].max() < dates[each.test].min() for each in splits)
    assert compared(frame, protocol="time").verdict.kind == "no_signal"


@pytest.mark.parametrize(("effect", "kind"), [(0, "doubtful"), (2.5, "winner")])
def test_a_site_is_no_feature_and_is_doubted_where_it_explains_the_signal(effect, kind):
    make = Maker(0, 400, 6, effect)
    y = make.classes()
    site = y ^ (make.random.random(400) < 0.15)
    frame = make.table(make.noise() + 3 * site[:, None], y).assign(site=np.array(["north", "south"])[site])

    verdict = compared(frame).verdict

    assert "site" not in data_of(frame).feature_names
    assert verdict.kind == kind
    assert "“site” goes with the class" in verdict.text


def test_many_plates_that_go_with_the_class_are_held_out_whole():
    make, plate = Maker(0, 240, 6, 0), np.arange(240) % 12
    frame = make.table(make.noise(), plate % 2 ^ (make.random.random(240) < 0.2)).assign(plate=plate)

    assert all(not set(plate[each.train]) & set(plate[each.test]) for each in resampling(data_of(frame)))


@pytest.mark.parametrize(
    ("commoner", "rarer", "positive"),
    [
        ("1", "0", "1"),
        ("Yes", "No", "Yes"),
        ("болен", "здоров", "болен"),
        ("T2D", "control", "T2D"),
        ("obese", "not obese", "obese"),
        ("oak", "elm", "elm"),
    ],
)
def test_the_positive_class_is_the_one_that_a_person_means(commoner, rarer, positive):
    frame = pd.DataFrame({"x": np.sin(np.arange(30)), "class": [commoner, commoner, rarer] * 10})

    assert resampling(data_of(frame)).plan.positive_class == positive


def test_a_test_table_does_not_change_the_positive_class():
    training, test = (
        intan.read_table(pd.DataFrame({"x": np.sin(np.arange(60) + shift), "class": classes}))
        for shift, classes in ((0, ["oak"] * 36 + ["elm"] * 24), (0.5, ["oak"] * 5 + ["elm"] * 55))
    )

    assert resampling(joined(training, test)[0], protocol="test_table").plan.positive_class == "elm"
