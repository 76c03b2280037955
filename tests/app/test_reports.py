import io

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from tests.support import samples
from tests.support.site import ok

FORMULA = "=1+1 & 50%"


@pytest.fixture(scope="module")
def api(site):
    return site.new_user()


@pytest.fixture(scope="module")
def experiment(api):
    return api.compare(
        api.upload(samples.patients()), {"algorithm": "logistic", "label": FORMULA}, folds=3, repeats=2
    )


def exported(api, experiment, name):
    return pd.DataFrame(ok(api.get(f"/experiments/{experiment['id']}/exports/{name}?format=json")))


def test_the_exported_predictions_give_back_the_score(api, experiment):
    predictions = exported(api, experiment, "predictions").query("method == @FORMULA")

    folds = [
        accuracy_score(fold["true_class"], fold["class"])
        for _, fold in predictions.groupby(["repeat", "fold"])
    ]

    assert len(folds) == 6
    assert sum(folds) / 6 == pytest.approx(experiment["results"][0]["scores"]["accuracy"]["mean"])


def test_the_exported_splits_test_each_row_once_in_each_repeat(api, experiment):
    splits = exported(api, experiment, "splits")

    assert sorted(zip(splits["repeat"], splits["id"].astype(int), strict=True)) == [
        (repeat, row) for repeat in (1, 2) for row in range(1, 61)
    ]
    assert set(splits.groupby(["repeat", "fold"]).size()) == {20}


@pytest.mark.slow
def test_scores_are_the_same_in_every_format_and_a_label_is_never_a_formula(api, experiment):
    path = f"/experiments/{experiment['id']}/exports/scores"

    workbook = pd.read_excel(io.BytesIO(api.get(path).content), engine="openpyxl")
    text = pd.read_csv(io.BytesIO(api.get(f"{path}?format=csv").content))

    expected = [result["scores"]["balanced_accuracy"]["low"] for result in experiment["results"]]
    for table in (workbook, text, exported(api, experiment, "scores")):
        assert table["balanced_accuracy_low"].tolist() == pytest.approx(expected)
    assert (workbook["method"][0], text["method"][0]) == (FORMULA, f"'{FORMULA}")


def test_latex_keeps_a_label_as_text(api, experiment):
    score = experiment["results"][0]["scores"]["balanced_accuracy"]["mean"]

    assert rf"{{=1+1 \& 50\%}} & ${score:.3f}" in api.get(f"/experiments/{experiment['id']}/latex").text


@pytest.mark.slow
def test_the_methods_paragraph_states_the_folds_really_used(api):
    few = "x,class\n" + "".join(f"{row * 1.5},{'rare' if row < 3 else 'usual'}\n" for row in range(20))
    experiment = api.compare(api.upload(few), "logistic", folds=5, repeats=1)

    assert (
        "cross-validation (folds: 3, repeats: 1)" in api.get(f"/experiments/{experiment['id']}/report").text
    )


@pytest.mark.slow
def test_clusters_are_exported_by_id(api):
    experiment = api.compare(
        api.upload(samples.blobs()), {"algorithm": "kmeans", "params": {"n_clusters": 3}}, task="clustering"
    )

    assert exported(api, experiment, "predictions")["cluster"].value_counts().to_dict() == {
        1: 50,
        2: 50,
        3: 50,
    }
    assert api.get(f"/experiments/{experiment['id']}/exports/splits").json()["code"] == "nothing_to_export"


@pytest.mark.slow
def test_chosen_features_are_exported_with_how_often_they_were_chosen(api):
    selecting = {"algorithm": "knn", "selector": {"algorithm": "anova", "params": {"n_features": 1}}}

    features = exported(api, api.compare(api.upload(samples.patients()), selecting, repeats=1), "features")

    assert features[["feature", "share_of_folds"]].to_numpy().tolist() == [["marker", 1]]
