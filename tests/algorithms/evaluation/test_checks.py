import subprocess
import sys

import pytest

from intan.catalogue import MetaFeatures
from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate, Plan, Range, Step
from intan.evaluation.sweeps import families, folded
from intan.messages import Refusal
from intan.tasks import TASKS

PLAN = Plan("classification")
SHAPE = MetaFeatures(rows=50, features=4, class_sizes={"ill": 20, "well": 30})


def titles(*candidates, plan=PLAN):
    return [str(each.title) for each in prepared(TASKS[plan.task], plan, candidates, [SHAPE])]


def test_the_baseline_is_added_and_spelt_out_defaults_are_repeats():
    twins = Candidate("logistic"), Candidate("logistic", {"C": 1}, scaling="standard")

    assert titles(*twins) == ["Logistic regression", "Majority class"]


def test_a_given_number_of_clusters_differs_from_a_found_one():
    both = Candidate("kmeans"), Candidate("kmeans", {"n_clusters": 3})

    assert len(set(titles(*both, plan=Plan("clustering")))) == 2


def test_titles_tell_candidates_of_one_method_apart():
    found = titles(
        Candidate("knn", {"n_neighbors": 3}),
        Candidate("knn", tune=True),
        Candidate("knn", tune={"n_neighbors": [1, 2]}),
        Candidate("knn", selector=Step("anova")),
        Candidate("knn", selector=Step("anova", {"n_features": 3})),
        Candidate("knn", scaling="rank"),
        Candidate("knn", log=True),
        Candidate("logistic", sweep={"C": [0.0011, 0.0012]}),
        Candidate("logistic", sweep={"C": [1, 2]}, label="Mine"),
    )

    assert len(set(found)) == 12
    assert {"Nearest neighbours (Neighbours: 3)", "Nearest neighbours (tuned)", "Mine (C = 2)"} <= set(found)


def test_a_sweep_gives_a_candidate_for_each_combination():
    sweep = {"C": Range(0.01, 1, 3, log=True), "selector.n_features": Range(1, 2, 5)}

    found = prepared(
        TASKS[PLAN.task], PLAN, [Candidate("logistic", selector=Step("anova"), sweep=sweep)], [SHAPE]
    )

    points = [(each.params["C"], each.selector.params["n_features"]) for each in found[:-1]]
    assert points == [(0.01, 1), (0.01, 2), (0.1, 1), (0.1, 2), (1, 1), (1, 2)]
    assert prepared(TASKS[PLAN.task], PLAN, found, [SHAPE]) == found


def test_the_points_of_a_sweep_fold_back_into_it():
    swept = Candidate("logistic", selector=Step("anova"), sweep={"C": [1, 2], "selector.n_features": [3, 4]})
    points = prepared(TASKS[PLAN.task], PLAN, [swept, Candidate("knn")], [SHAPE])

    assert folded(points)[:2] == [swept, Candidate("knn")]
    assert folded(points[1:]) == points[1:]
    assert families([*points, Candidate("logistic", {"C": 9}, selector=Step("anova"))])[0][1] == [
        0,
        1,
        2,
        3,
        6,
    ]


def test_tuning_leaves_a_typed_value_alone():
    assert titles(Candidate("logistic", {"C": 5}, tune=True))[0] == "Logistic regression (C = 5)"


@pytest.mark.parametrize(
    ("candidate", "field", "cause"),
    [
        (Candidate("logistik"), "algorithm", "“logistic”"),
        (Candidate("kmeans"), "algorithm", "cannot be used here"),
        (Candidate("logistic", {"C": -1}), "params.C", "between"),
        (Candidate("knn", scaling="unit"), "scaling", "“minmax”"),
        (Candidate("knn", selector=Step("median")), "selector.algorithm", "“anova”"),
        (
            Candidate("knn", selector=Step("anova", {"n_features": 0})),
            "selector.params.n_features",
            "between",
        ),
        (Candidate("knn", sweep={"n_neighbors": [1, 0]}), "sweep.n_neighbors", "between"),
        (Candidate("knn", sweep={"n_neighbors": []}), "sweep.n_neighbors", "at least one"),
        (Candidate("knn", sweep={"n_neighbors": Range(1, 9, 10**9)}), "sweep.n_neighbors", "steps"),
        (Candidate("knn", tune={"selector.n_features": [1]}), "tune.selector.n_features", "no parameter"),
        (Candidate("logistic", tune={"class_weight": Range(0, 1)}), "tune.class_weight", "not a number"),
        (Candidate("logistic", sweep={"C": [1]}, tune={"C": [2]}), "tune.C", "both swept and tuned"),
    ],
)
def test_a_wrong_candidate_is_refused_at_its_field(candidate, field, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        prepared(TASKS[PLAN.task], PLAN, [Candidate("knn"), candidate], [SHAPE])

    assert caught.value.field == f"candidates.1.{field}"


@pytest.mark.parametrize(
    ("sizes", "settings", "cause"),
    [
        ({}, {}, "no class column"),
        ({"well": 50}, {}, "only one class, “well”"),
        ({"well": 49, "Critical": 1}, {}, "“Critical”.*Merge it with another class or drop it"),
        (SHAPE.class_sizes, {"folds": 1}, "“folds” must be between 2"),
        (SHAPE.class_sizes, {"measure": "ari"}, "“balanced_accuracy”"),
        (SHAPE.class_sizes, {"measure": "log_loss"}, "Linear SVM gives no probabilities"),
        (SHAPE.class_sizes, {"positive_class": "sick"}, "“ill” or “well”"),
        (SHAPE.class_sizes, {"protocol": "leave_one_group_out"}, "needs a group column"),
        ({"a": 5, "b": 5, "c": 5}, {"measure": "sensitivity"}, "choose the positive class"),
        ({"a": 2000, "b": 2000}, {"protocol": "leave_one_out"}, "4,000 times"),
    ],
)
def test_a_comparison_that_cannot_work_is_refused_with_the_remedy(sizes, settings, cause):
    with pytest.raises(Refusal, match=cause):
        prepared(
            TASKS["classification"],
            Plan("classification", **settings),
            [Candidate("linear_svm")],
            [MetaFeatures(50, 4, sizes)],
        )


def test_classes_never_steer_a_clustering():
    with pytest.raises(Refusal, match="only with classification"):
        prepared(
            TASKS["clustering"], Plan("clustering"), [Candidate("kmeans", selector=Step("anova"))], [SHAPE]
        )


def test_what_the_web_process_uses_loads_no_heavy_library():
    script = (
        "import sys, intan.evaluation.checks, intan.tasks.classification.findings;"
        "import intan.methods.preparation.terms;"
        "print({'sklearn', 'numba', 'scipy', 'pandas'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
