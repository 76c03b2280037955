import numpy as np
import pytest

from intan.data import Data
from intan.evaluation.plan import Candidate, Plan, Step
from intan.messages import Refusal
from intan.methods.budget import selector
from intan.methods.budget.solvers import Solution, solve_exactly
from intan.tasks.classification.budgets import sweep
from intan.tasks.classification.splits import split
from intan.tasks.classification.task import CLASSIFICATION

Y = np.repeat([0, 1], 30)
X = np.random.default_rng(0).normal(size=(60, 3)) + Y[:, None] * [0, 1.5, 6]
DATA = Data(X, ["noise", "weak", "strong"], y=Y, classes=["a", "b"])
COSTS = [{"feature": name, "cost": cost} for name, cost in {"noise": 1, "weak": 2, "strong": 4}.items()]


def answer(data=DATA, steps=20, **params):
    plan = Plan("classification", folds=3, repeats=1)
    resampling = CLASSIFICATION.resampling(data, plan, split(data, plan))
    return sweep(resampling, Candidate("rms_rule", selector=Step("budget", params)), steps)


def test_each_budget_buys_the_best_that_it_can_afford():
    found = answer(costs=COSTS, budget=4.5)

    assert {step.budget: step.features for step in found.steps} == {
        1: ["noise"],
        2: ["weak"],
        3: ["weak", "noise"],
        4: ["strong"],
        4.5: ["strong"],
        5: ["strong", "noise"],
        6: ["strong", "weak"],
        7: ["strong", "weak", "noise"],
    }
    assert found.steps[0].accuracy.mean < 0.7 < 0.95 < found.steps[3].accuracy.mean
    assert found.with_everything == found.steps[-1].balanced_accuracy


def test_features_are_bought_anew_in_each_fold_so_noise_stays_at_chance():
    noise = np.random.default_rng(1).normal(size=(60, 400))
    data = Data(noise, [f"x{number}" for number in range(400)], y=Y, classes=["a", "b"])

    found = answer(data, steps=2, budget=20)

    assert found.steps[1].budget == 20
    assert found.steps[1].accuracy.mean < 0.65


def test_budgets_that_cannot_reach_the_floor_are_left_out_with_a_notice():
    found = answer(costs=COSTS, floor=3)

    assert [step.budget for step in found.steps] == [4, 5, 6, 7]
    assert str(found.notices[0]).startswith("Some budgets were left out: 1, 2, and 3.")


@pytest.mark.parametrize(
    ("params", "field"),
    [({"costs": COSTS, "budget": 0.5}, "budget"), ({"costs": COSTS[1:]}, "costs"), ({"floor": 99}, "floor")],
)
def test_a_question_without_an_answer_is_refused(params, field):
    with pytest.raises(Refusal) as refused:
        answer(**params)

    assert refused.value.field == field


def test_a_solver_that_falls_short_never_reports_less_for_more_money(monkeypatch):
    def out_of_time_above_four(purchase, seconds, gap):
        if purchase.budget <= 4:
            return solve_exactly(purchase, seconds, gap)
        return Solution(np.array([True, True, False]), proven=False)

    monkeypatch.setattr(selector, "solve_exactly", out_of_time_above_four)

    last = answer(costs=COSTS).steps[-1]

    assert (last.budget, last.features, last.cost, last.proven) == (7, ["strong"], 4, False)
