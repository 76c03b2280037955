import numpy as np
import pandas as pd
import pytest

import intan
from intan.data import MetaFeatures
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.sizing import Wishes, sized
from intan.messages import Refusal
from intan.tasks import TASKS

TASK = TASKS["classification"]
METHODS = [Candidate(key) for key in ("auto", "random_forest", "logistic", "majority")]


def shape(rows, features=20):
    return MetaFeatures(rows, features, {"a": rows // 2, "b": rows // 2})


def plan_for(rows, cores=1, methods=METHODS, **wishes):
    return sized(TASK, Plan("classification"), methods, [shape(rows)], Wishes(**wishes), cores)


def keys(found):
    return [each.algorithm for each in found.candidates]


def test_large_tables_get_fewer_repeats_unless_some_are_asked_for():
    assert [plan_for(rows).plan.repeats for rows in (100, 1000, 2000, 4000, 20_000)] == [5, 5, 3, 2, 1]
    assert plan_for(20_000, repeats=5).plan.repeats == 5


def test_a_budget_costs_repeats_first_and_then_the_methods_that_do_not_fit():
    whole, rest = plan_for(500).seconds, plan_for(500, methods=METHODS[1:], repeats=1).seconds + 0.01

    ample, half, tight = (plan_for(500, time_budget=each) for each in (whole + 1, whole / 2, rest))

    assert (ample.plan.repeats, keys(ample), ample.notices) == (5, keys(half), [])
    assert (half.plan.repeats, half.candidates) == (2, METHODS)
    assert (tight.plan.repeats, keys(tight)) == (1, ["random_forest", "logistic", "majority"])
    assert tight.seconds <= rest
    assert str(tight.notices[-1]) == "To fit the time budget, these were left out: Auto."


def test_a_hopeless_budget_keeps_the_quickest_method_and_says_so():
    found = plan_for(1_000_000, time_budget=1)

    assert keys(found) == ["logistic", "majority"]
    assert "over_time_budget" in [each.code for each in found.notices]


def test_tuning_lengthens_the_estimate_and_cores_shorten_it():
    plain, tuned = (plan_for(500, methods=[Candidate("random_forest", tune=each)]) for each in (False, True))

    assert tuned.seconds > 4 * plain.seconds
    assert plan_for(500, cores=2).seconds < 0.7 * plan_for(500).seconds


def test_only_on_a_large_table_is_a_default_method_unticked_and_never_auto():
    small, huge = ({each.entry.key: each for each in TASK.advise(shape(rows))} for rows in (1000, 1_000_000))

    assert not any(each.too_slow for each in small.values())
    assert (huge["random_forest"].reason, huge["random_forest"].too_slow > 600) == (None, True)
    assert huge["auto"].reason
    assert huge["logistic"].reason


def test_the_library_sizes_its_plan_and_refuses_a_senseless_budget():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 2)), columns=["a", "b"])
    frame["class"] = np.where(frame.a + frame.b > 0, "up", "down")

    result = intan.compare(frame, ["auto", "lda"], time_budget=2, n_jobs=1)

    assert set(result.scores.algorithm) == {"lda", "majority"}
    assert result.experiment.plan.repeats == 1
    with pytest.raises(Refusal, match="time_budget"):
        intan.compare(frame, ["lda"], time_budget=-1)
