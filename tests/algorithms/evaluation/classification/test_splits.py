from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import RepeatedStratifiedKFold

from intan.evaluation.doubts import FOR_THE_VERDICT
from intan.evaluation.splits import Split, Splits
from intan.messages import Refusal
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, data_of, plan_of


def train_test(data, **settings):
    plan = plan_of(**settings)
    splits = CLASSIFICATION.split(data, plan)
    pairs = [(each.train, each.test) for each in CLASSIFICATION.resampling(data, plan, splits)]
    return pairs, " ".join(str(each) for each in splits.notices if each.code not in FOR_THE_VERDICT)


def test_the_splits_are_scikit_learns_for_the_same_seed():
    data = clouds()
    expected = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=7).split(data.X, data.y)

    np.testing.assert_equal(train_test(data, seed=7)[0], list(expected))


@pytest.mark.slow
@given(st.integers(0, 10**6), st.booleans(), st.sampled_from(["kfold", "halves"]))
def test_groups_stay_whole_and_every_fold_has_every_class(seed, mixed, protocol):
    random = np.random.default_rng(seed)
    groups = np.r_[np.arange(12), random.integers(12, size=48)]
    y = random.permutation(np.arange(60) % 3) if mixed else groups % 3
    y[-5:] = -1

    pairs, _ = train_test(data_of(random.random((60, 2)), y, groups=groups), protocol=protocol, repeats=1)

    assert sorted(np.concatenate([test for _, test in pairs])) == list(range(55))
    for train, test in pairs:
        assert not set(groups[train]) & set(groups[test])
        assert set(y[test]) == set(y[train]) - {-1} == {0, 1, 2}


def test_thousands_of_mixed_groups_share_out_even_a_rare_class():
    data = clouds((5000, 995, 5), groups=np.arange(6000) % 2000)

    pairs, notice = train_test(data)

    assert (len(pairs), notice) == (10, "")
    for train, test in pairs:
        assert not set(data.groups[train]) & set(data.groups[test])
        assert np.bincount(data.y[test]).tolist() == [1000, 199, 1]


def test_a_small_class_lowers_the_folds_and_is_named():
    pairs, notice = train_test(clouds((20, 14, 3)))

    assert len(pairs) == 2 * 3
    assert notice == "Class “c” has only 3 rows, so 3 folds are used in place of 5."


def test_four_speakers_in_four_folds_count_once():
    pairs, notice = train_test(clouds((20, 20), groups=np.arange(40) % 4), repeats=5)

    assert len(pairs) == 4
    assert "1 of 5" in notice


def test_a_class_in_one_group_is_refused_by_name():
    with pytest.raises(Refusal, match="“b” occurs in only one group"):
        train_test(clouds((30, 10), groups=np.arange(40) // 10))


def test_leaving_one_out_leaves_a_whole_group_out():
    pairs, notice = train_test(clouds(groups=np.arange(50) // 5), protocol="leave_one_out")

    assert [test.tolist() for _, test in pairs] == np.arange(50).reshape(10, 5).tolist()
    assert "whole group" in notice


def test_a_row_entered_twice_is_never_tested_on_its_twin():
    once = clouds()
    pairs, notice = train_test(data_of(np.tile(once.X, (2, 1)), np.tile(once.y, 2)))

    assert all(not set(train % 50) & set(test % 50) for train, test in pairs)
    assert notice.startswith("50 rows are exact copies")


@pytest.mark.parametrize("echoes", [1, 30])
def test_equal_answers_to_a_short_questionnaire_are_not_copies(echoes):
    X = np.random.default_rng(0).integers(2, size=(100, 3))

    assert train_test(data_of(np.tile(X, echoes), X[:, 0] ^ X[:, 1]))[1] == ""


def test_a_test_table_is_never_trained_on_nor_are_its_patients():
    groups, test = np.arange(50), np.arange(50) % 5 == 0
    groups[1] = groups[0]
    data = clouds(test=test, groups=groups)
    data.y[5] = -1

    [(train, tested)], notice = train_test(data, protocol="test_table")

    assert set(tested) == set(np.flatnonzero(test)) - {5}
    assert set(train) == set(np.flatnonzero(~test)) - {1}
    assert notice.startswith("1 training row is not used")


def test_a_test_table_must_exist_and_hold_known_classes():
    with pytest.raises(Refusal, match="no test rows"):
        train_test(clouds(), protocol="test_table")
    with pytest.raises(Refusal, match="No training row has class “b”"):
        train_test(replace(clouds(), test=np.arange(50) >= 25), protocol="test_table")


def test_tight_little_classes_are_not_taken_for_repeated_measurements():
    random, y = np.random.default_rng(0), np.arange(50) // 5

    data = data_of(random.normal(size=(10, 100))[y] + 0.1 * random.normal(size=(50, 100)), y)

    assert train_test(data)[1] == ""


def test_splits_that_train_only_on_the_past_are_stored_as_they_are():
    data, rows = clouds(), np.arange(50)
    forward = [Split(0, rows[: start - 3], rows[start : start + 10]) for start in (20, 30, 40)]

    stored = Splits(Splits.of(data, forward).arrays)

    np.testing.assert_equal(
        [vars(stored.split(data, at)) for at in range(len(stored))], list(map(vars, forward))
    )
