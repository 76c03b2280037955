import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

from intan import catalogue
from intan.data import Data
from intan.evaluation.pipeline import fit_pipeline
from intan.evaluation.plan import Candidate, Step
from intan.messages import Refusal
from intan.methods.budget.selector import BudgetSelector
from intan.methods.budget.spreads import RMSRule
from intan.notices import collected_notices

COSTS = catalogue.get("budget").parameter("costs")
Y = np.repeat([0, 1], 30)
# A strong feature, a weak one, a category of three levels that tells a little, and noise.
X = np.random.default_rng(0).normal(size=(60, 4)) + Y[:, None] * [4, 1.5, 0, 0]
X[:, 2] = np.where(np.arange(60) % 2, Y, 2)
DATA = Data(X, ["strong", "weak", "colour", "noise"], {2: ["red", "green", "blue"]}, Y, ["a", "b"])


def priced(**costs):
    return [{"feature": feature, "cost": cost} for feature, cost in costs.items()]


def bought(**params):
    step = Step("budget", catalogue.get("budget").checked(params))
    selector = fit_pipeline(Candidate("rms_rule", selector=step), DATA, np.arange(60), 0)["select"]
    return np.array(selector.sources)[selector.get_support()].tolist(), selector.cost_


@pytest.mark.parametrize(
    ("measure", "features", "criterion"),
    [
        ("rms", ["pregnancies", "blood_pressure", "skin_fold", "bmi", "pedigree", "age"], 13.0587),
        ("mean_gap", ["glucose", "bmi"], 1.5092),
    ],
)
def test_what_nineteen_dollars_buy_on_the_pima_table(public_data, measure, features, criterion):
    table = pd.read_csv(public_data / "uci/pima.csv")
    labels = table.pop("class")
    costs = (
        pd.read_csv(public_data / "uci/pima.costs.csv")
        .astype(object)
        .replace(np.nan, None)
        .to_dict("records")
    )
    arguments = COSTS.arguments(COSTS.checked(costs), list(table))

    selector = BudgetSelector(budget=19, measure=measure, **arguments).fit(table, labels)

    assert selector.get_feature_names_out().tolist() == features
    assert selector.objective_ == pytest.approx(criterion, abs=5e-5)


def test_a_category_is_bought_whole_for_one_price():
    assert bought(budget=2, costs=priced(strong=9, weak=9, colour=2, noise=9)) == (["colour"] * 3, 2)


def test_a_shared_fee_is_paid_once():
    costs = priced(strong=17.61, weak=22.78, colour=50, noise=50)
    costs[0] |= {"group": "blood", "group_cost": 2.1}
    costs[1] |= {"group": "blood"}

    assert bought(budget=38.29, costs=costs) == (["strong", "weak"], pytest.approx(38.29))
    assert bought(budget=38.28, costs=costs)[0] == ["strong"]


def test_a_kept_feature_counts_against_the_budget():
    assert bought(budget=2, keep=["noise"]) == (["strong", "noise"], 2)


def test_names_in_costs_match_whatever_their_case_and_other_columns_are_ignored():
    costs = priced(**{"STRONG ": 5, "Weak": 1, "colour": 5, "noise": 5, "id": 0})

    assert bought(budget=1, costs=costs) == (["weak"], 1)


def test_units_and_a_free_constant_change_nothing():
    selector = BudgetSelector(budget=1, costs=[1, 1, 0])

    selector.fit(np.column_stack([X[:, 0] / 1e6, X[:, 1] * 1e6, np.full(60, 0.1)]), Y)

    assert selector.get_support().tolist() == [True, False, False]


def test_the_ratio_of_two_classes_takes_one_feature_and_says_so():
    with collected_notices() as notices:
        assert bought(budget=4, objective="ratio")[0] == ["strong"]

    assert [notice.code for notice in notices] == ["budget_ratio_of_two"]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"budget": 1, "costs": priced(strong=3, weak=2, colour=3, noise=3)}, "“weak”, costs 2"),
        ({"budget": 1, "keep": ["weak", "noise"]}, "must be kept cost 2"),
        ({"costs": priced(strnog=3, weak=2, colour=3, noise=3)}, "No cost is given for the feature “strong”"),
        ({"costs": priced(strong=-1)}, "cost of “strong” must be a number"),
        ({"costs": priced(strong=float("nan"))}, "cost of “strong” must be a number"),
        ({"costs": priced(strong="dear")}, "not “dear”"),
        ({"costs": priced(strong=1) * 2}, "“strong” has two costs"),
        ({"costs": [1, 2, 3, 4]}, "one item per feature"),
        ({"costs": [{"feature": "weak", "cost": 1, "group": "g", "group_cost": 2}]}, "from 0 to 1"),
        ({"costs": [{"feature": "weak", "cost": 1, "group": "g"}]}, "“g” has no shared fee"),
        ({"costs": [{"feature": "weak", "cost": 1, "group_cost": 1}]}, "no group"),
        (
            {"costs": [{"feature": str(fee), "cost": 5, "group": "g", "group_cost": fee} for fee in (1, 2)]},
            "different shared fees: 1 and 2",
        ),
    ],
)
def test_unusable_costs_and_budgets_are_refused_with_the_cause(params, cause):
    with pytest.raises(Refusal, match=cause):
        bought(**params)


def test_the_rms_rule_scores_a_class_by_the_mean_squared_distance_to_its_objects():
    points, labels = load_iris(return_X_y=True)
    expected = [cdist(points, points[labels == code], "sqeuclidean").mean(axis=1) for code in range(3)]

    assert_allclose(-RMSRule().fit(points, labels).decision_function(points), np.transpose(expected))


def test_the_rms_rule_skips_gaps_and_falls_back_on_the_largest_class():
    model = RMSRule().fit([[0, 0], [1, np.nan], [9, 9], [8, 8], [9, 8]], list("AABBB"))

    assert model.predict([[1, np.nan], [np.nan, 9], [np.nan, np.nan]]).tolist() == ["A", "B", "B"]


def test_costs_in_tiny_units_keep_within_the_budget():
    classes = np.arange(40) % 2
    X = np.random.default_rng(0).normal(classes[:, None], size=(40, 3))

    assert BudgetSelector(budget=1e-9, costs=[6e-10, 7e-10, 9e-10]).fit(X, classes).get_support().sum() == 1
