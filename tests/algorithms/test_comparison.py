import os

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_wine, make_blobs
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import intan
from intan.comparison import parallel

WINE = load_wine(as_frame=True).frame
QUICK = {"target": "target", "folds": 3, "repeats": 2, "n_jobs": 1}


@pytest.fixture(scope="module")
def result():
    methods = {"mine": make_pipeline(MinMaxScaler(), RidgeClassifier()), "lr": "logistic"}
    return intan.compare(WINE, methods, seed=7, decision="own", **QUICK)


def test_an_estimator_scores_as_scikit_learn_scores_it(result):
    folds = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=7)
    model, X = make_pipeline(MinMaxScaler(), RidgeClassifier()), WINE.drop(columns="target")

    expected = cross_val_score(model, X, WINE.target, cv=folds, scoring="balanced_accuracy").mean()

    assert list(result.scores.algorithm) == ["Pipeline", "logistic", "majority"]
    assert result.scores.set_index("label").balanced_accuracy["mine"] == pytest.approx(expected)


def test_an_estimator_whose_scores_contradict_its_answers_keeps_its_answers():
    method = make_pipeline(NearestCentroid())  # It answers by plain distances, and scores by weighted ones.
    default, own = (intan.compare(WINE, method, decision=rule, **QUICK) for rule in (None, "own"))

    assert default.predictions["class"].equals(own.predictions["class"])
    assert default.model().predict(WINE)["class"].equals(own.model().predict(WINE)["class"])


def test_the_predictions_give_the_scores(result):
    mine = result.predictions.query("method == 'mine'")

    right = (mine["class"] == mine.true_class).groupby([mine["repeat"], mine.fold]).mean()

    assert len(mine) == 2 * len(WINE)
    assert right.mean() == pytest.approx(result.scores.accuracy[0])


def test_a_model_answers_for_a_frame_with_its_columns_in_any_order(result):
    new = WINE.sample(20, random_state=0)

    answers = result.model("lr").predict(new[new.columns[-2::-1]])

    assert answers["class"].to_dict() == new.target.astype(str).to_dict()


def test_a_result_draws_itself_and_writes_its_report(result, tmp_path):
    assert "clearly better than guessing" in repr(result)
    assert "clearly better than guessing" in result._repr_html_()
    assert "clearly better than guessing" in result.report(tmp_path / "out.html").read_text()


@pytest.mark.slow
def test_the_number_of_cores_changes_nothing(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_ALONE", 0)
    methods = [
        ExtraTreesClassifier(3),
        {"algorithm": "knn", "tune": {"n_neighbors": [1, 9]}},
        SVC(kernel="linear"),
    ]

    one, two = (intan.compare(WINE, methods, **QUICK | {"n_jobs": cores}) for cores in (1, 2))

    pd.testing.assert_frame_equal(one.scores, two.scores)
    assert "error" not in one.scores


@pytest.mark.slow
def test_a_process_that_dies_ends_the_comparison_with_a_message(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_ALONE", 0)

    class Fatal(GaussianNB):
        def fit(self, X, y):
            os._exit(1)

    with pytest.raises(intan.Refusal, match="ended unexpectedly"):
        intan.compare(WINE, [Fatal()], **QUICK | {"n_jobs": 2})


def test_a_failing_estimator_is_named_and_spares_the_others():
    result = intan.compare(WINE, {"broken": LogisticRegression(C=-1), "bayes": GaussianNB}, **QUICK)

    assert "split 1 of 6" in result.scores.error[0]
    assert result.verdict.kind == "winner"
    assert "broken" in result.verdict.text


def test_clusterers_choose_their_task_even_on_a_table_with_classes():
    X, y = make_blobs(90, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    frame = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "class": np.array(list("abc"))[y]})

    result = intan.compare(frame, [GaussianMixture(3), DBSCAN(0.6), "kmeans"], n_clusters=3, n_jobs=1)

    assert list(result.scores.ari) == [1, 1, 1]
    assert result.model("GaussianMixture").predict(frame).groupby(y).cluster.nunique().eq(1).all()


def test_a_test_table_is_the_only_one_tested():
    result = intan.compare(WINE[::2], [GaussianNB()], test=WINE[1::2], target="target", decision="own")

    X = WINE.drop(columns="target")
    expected = (
        make_pipeline(StandardScaler(), GaussianNB())
        .fit(X[::2], WINE.target[::2])
        .score(X[1::2], WINE.target[1::2])
    )
    assert result.scores.accuracy[0] == pytest.approx(expected)


def test_many_tables_get_one_verdict():
    result = intan.compare([WINE[::2], WINE[1::2]], ["naive_bayes", "tree"], **QUICK)

    assert "Over 2 tables" in result.verdict.text
    assert len(result.scores) == 6


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"methods": ["magic"]}, intan.Refusal, "no algorithm “magic”"),
        ({"methods": [3]}, TypeError, "neither a catalogue key"),
        ({"methods": [{"algorithm": "knn", "parms": {}}]}, TypeError, "parms"),
        ({"task": "sorting"}, intan.Refusal, "no task “sorting”"),
        ({"folds": 1}, intan.Refusal, "2"),
        ({"fold": 3}, TypeError, "fold"),
    ],
)
def test_a_mistake_is_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        intan.compare(WINE, **QUICK | arguments)
