"""Titles, settings, exports and scores by category, as the library's result gives them."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import intan
from intan.evaluation.plan import Candidate, Step
from intan.results import exports
from intan.results.context import Context
from intan.results.paragraph import methods_paragraph
from intan.results.runs.tabs import RECORD
from intan.results.views import run_in_view
from intan.tasks.classification.views import measures
from tests.support import samples


def compared(frame, methods, **plan):
    return intan.compare(frame, methods=methods, target="class", folds=3, repeats=1, n_jobs=1, **plan)


@pytest.fixture(scope="module")
def patients():
    return pd.read_csv(io.StringIO(samples.patients(120)))


@pytest.fixture(scope="module")
def tuned(patients):
    return compared(
        patients, [Candidate("knn", tune={"n_neighbors": values}) for values in ([11, 15], [1, 3])]
    )


def test_variants_that_would_share_a_title_are_numbered(tuned):
    first, second, _ = tuned.scores["label"]

    assert second == f"{first} #2"


def test_a_tuned_parameter_shows_the_values_tried_and_chosen(tuned):
    _, settings = RECORD.build(run_in_view(Context.of(tuned.experiment), 1))

    [shown] = [row[2].value for row in settings.rows if row[1] == "Neighbours"]
    assert shown.startswith("Tried: 11 and 15. Chosen: 1")


def test_the_model_is_the_recommended_one_and_not_merely_the_leader(patients):
    apart = patients.assign(marker=patients["marker"] + 50 * (patients["class"] == "ill"))

    result = compared(apart, [Candidate("random_forest", {"n_estimators": 9}), "lda"])

    assert (result.experiment.comparisons[0].conclusion.ranking[0], result.verdict.recommended) == (1, 2)
    assert result.model().fitted.candidate.algorithm == "lda"


@pytest.mark.parametrize(
    "selector", [Step("anova", {"n_features": 3}), Step("addel", {"min_features": 3, "max_features": 3})]
)
def test_a_category_is_one_feature_to_a_selector_and_the_export_says_who_chose(patients, selector):
    random = np.random.default_rng(0)
    ill = (patients["class"] == "ill") ^ (random.random(120) < 0.2)
    wards = np.where(ill, random.choice(list("ab"), 120), random.choice(list("cd"), 120))
    table = patients.assign(ward=wards, height=random.normal(size=120))

    result = compared(table, [Candidate("logistic", selector=selector)])

    header, rows, _ = exports.sheet("features", Context.of(result.experiment))
    steps = pd.DataFrame(rows, columns=header).groupby("step")["feature"].nunique()
    assert steps.to_dict() == {"method": 3, "selector": 3}


def test_scores_by_a_category_agree_with_scikit_learn(patients):
    result = compared(patients, ["logistic"])
    said = result.predictions.query("method == 'Logistic regression'").assign(ward=patients["ward"])

    grid = measures.build(Context.of(result.experiment))[-1]

    for (ward, count, balanced, area, *_), (name, own) in zip(grid.rows, said.groupby("ward"), strict=True):
        assert (ward, count) == (name, len(own))
        assert balanced.value == pytest.approx(
            metrics.balanced_accuracy_score(own["true_class"], own["class"])
        )
        assert area.value == pytest.approx(metrics.roc_auc_score(own["true_class"], own["score: ill"]))
    assert any(row[2].note for row in grid.rows)


@pytest.mark.slow
def test_the_methods_paragraph_says_what_a_label_or_the_plan_would_hide(patients):
    mine = Candidate("knn", label="Mine", selector=Step("anova"), tune={"n_neighbors": [3, 5]})
    grouped = patients.assign(patient=[f"p{row % 6}" for row in range(120)])
    result = compared(grouped, [mine, "lda"], group="patient", protocol="leave_one_out")
    result.experiment.comparisons[0].runs[1].status = "cancelled"

    compared_ones, rest = methods_paragraph([Context.of(result.experiment)]).split("failed or were cancelled")

    assert "“Mine”, which is Nearest neighbours (ANOVA filter" in compared_ones
    assert "chosen from 3 and 5" in compared_ones
    assert ("discriminant" in compared_ones, "discriminant" in rest) == (False, True)
    for words in ("one group at a time", "The positive class is “ill”", "a bootstrap of whole groups"):
        assert words in rest


def test_the_report_names_the_test_table_and_has_the_headline(patients, tmp_path):
    (tmp_path / "second.csv").write_text(samples.patients(seed=1))

    report = compared(patients, ["lda"], test=tmp_path / "second.csv").report(tmp_path / "report.html")

    for words in ("The test table was “second.csv”", "Sensitivity: share of “ill” recognised"):
        assert words in report.read_text("utf-8")
