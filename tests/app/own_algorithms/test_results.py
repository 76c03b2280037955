import io

import numpy as np
import pandas as pd
import pytest

from intan.messages import Refusal
from intan.own_algorithms import given_scores, matching
from tests.support import samples
from tests.support.own_algorithms import class_scores
from tests.support.site import ok

FOLDS = np.array([[0, 1, 1], [1, 0, 1]])
RIGHT = ["007,1,1,1", "b,1,2,2", "c,1,2,1", "007,2,2,2", "b,2,1,2", "c,2,2,1"]


def matched(lines):
    cells = zip(*(line.split(",") for line in lines), strict=True)
    columns = dict(zip(("id", "repeat", "fold", "class"), cells, strict=True))
    return matching.predictions(columns, ["007", "b", "c"], FOLDS, ["1", "2"]).tolist()


def test_rows_match_in_any_order_and_however_numbers_are_spelt():
    respelt = ["7,1.0,1.0,1.0", *RIGHT[1:]]

    assert matched(RIGHT) == matched(respelt[::-1]) == [[0, 1, 0], [1, 1, 0]]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (RIGHT[:-1], "1 id is missing: “c” in repeat 2."),
        ([*RIGHT, "z,1,1,1", "b,3,1,1"], "2 ids are extra: “z” in repeat 1 and “b” in repeat 3."),
        ([*RIGHT, RIGHT[1]], "1 id is repeated: “b” in repeat 1."),
        (
            [*RIGHT[:-1], "c,2,1,1"],
            "1 id is in another fold than in this experiment's splits: “c” in repeat 2.",
        ),
        ([*RIGHT[:-1], "d,2,2,1"], "1 id is missing: “c” in repeat 2. 1 id is extra: “d” in repeat 2."),
        ([*RIGHT[:-1], "c,2,2,0"], "The column “class” must hold “1” or “2”, not “0”."),
    ],
)
def test_ids_that_do_not_fit_are_named(lines, said):
    with pytest.raises(Refusal) as raised:
        matched(lines)

    assert str(raised.value) == said


def exported(api, experiment, **params):
    text = api.get(f"/experiments/{experiment['id']}/exports/predictions", params={"format": "csv", **params})
    return pd.read_csv(io.BytesIO(text.content))


def add_results(api, experiment, table, **csv):
    path, file = f"/experiments/{experiment['id']}", ("other.csv", table.to_csv(index=False, **csv))
    upload = ok(api.post(f"{path}/results?wait=300", files={"file": file}))
    return upload, ok(api.get(f"{path}?wait=300"))


def predictions_of(api, experiment, **params):
    table = exported(api, experiment, **params)
    return table[table.method == experiment["results"][0]["label"]][["id", "repeat", "fold", "class"]]


@pytest.mark.slow
def test_a_methods_own_predictions_score_as_it_did_and_are_marked(either_api):
    api = either_api
    experiment = api.compare(api.upload(samples.patients()), "knn", folds=3, repeats=2)
    table, path = predictions_of(api, experiment), f"/experiments/{experiment['id']}"

    slip, unchanged = add_results(api, experiment, table[1:])
    upload, joined = add_results(api, experiment, table[::-1].rename(columns=str.title), sep=";")

    assert "1 id is missing: “1” in repeat 1" in slip["error"]["text"]
    assert unchanged["results"] == experiment["results"]
    knn, _, external = joined["results"]
    assert (external["label"], class_scores(external)) == ("other v2 (external)", class_scores(knn))
    assert "cannot vouch" in external["notices"][0]["text"]
    assert "computed elsewhere" in api.post(f"/runs/{external['run_id']}/model").text
    assert ok(api.post(f"{path}/repeat?wait=300"))["results"][2]["scores"] == external["scores"]
    assert ok(api.post(f"{path}/analyses?wait=300", json={"kind": "learning_curve"}))["status"] == "done"
    assert "other v2 (external)" in api.get(f"{path}/report").text

    dataset = {"id": external["dataset_id"]}
    relabelled = {"algorithm": upload["key"], "label": "Honest"}
    moved = api.compare(dataset, "knn", relabelled, folds=3, repeats=2, seed=1)["results"][1]
    assert moved["label"] == "other v2 (external)"
    assert "in other folds" in moved["error"]["text"]


@pytest.mark.slow
@pytest.mark.parametrize(("decision", "csv"), [(None, {}), ("own", {"sep": ";", "decimal": ","})])
def test_the_predictions_export_keeps_every_score_when_uploaded_again(api, decision, csv):
    table = api.upload(samples.patients())
    experiment = api.compare(table, "logistic", folds=3, repeats=2, decision=decision, measure="log_loss")
    table = exported(api, experiment)

    _, joined = add_results(api, experiment, table[table.method == table.method[0]][::-1], **csv)
    bundle = {"file": ("bundle.zip", api.get(f"/experiments/{experiment['id']}/bundle").content)}
    copy = ok(api.post(f"/projects/{api.project_id}/imports?wait=300", files=bundle))["experiment_id"]
    repeated = ok(api.post(f"/experiments/{copy}/repeat?wait=300"))

    original, _, *again = (
        {key: score["mean"] for key, score in each["scores"].items()}
        for each in [*joined["results"], repeated["results"][2]]
    )
    assert original["roc_auc"] > 0.6
    assert again == [pytest.approx(original)] * 2


def scores_of(columns, classes=("a", "b"), lines=((1, -1, 0),)):
    numbers = {name: np.array(cells, dtype=float) for name, cells in columns.items()}
    found = given_scores.by_class(numbers, np.array(lines), classes)
    return {kind: each.tolist() for kind, each in found.items()}


def test_one_column_of_scores_serves_two_classes():
    chances = [[[0.25, 0.75], [0, 0], [1, 0]]]

    assert scores_of({"Probability:b": [0, 0.75]}) == {"scores": chances, "probabilities": chances}
    assert scores_of({"score: a": [3, -2], "probability: a": [None] * 2}) == {
        "scores": [[[-2, 2], [0, 0], [3, -3]]]
    }
    assert scores_of({"score: a": [3, None]}, lines=[[0], [1]]) == {"scores": [[[3, -3]]]}


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ({"score: z": [1, 2]}, "Add the columns “score: a” and “score: b”"),
        ({"score: a": [1, None]}, "“score: a” must hold a number in every row"),
        ({"probability: a": [10, 90]}, "between 0 and 1"),
        ({"probability: a": [0.5, 0.5], "probability: b": [0.5, 0.9]}, "add up to 1"),
    ],
)
def test_scores_that_do_not_fit_are_refused(columns, said):
    with pytest.raises(Refusal, match=said):
        scores_of(columns)


@pytest.mark.slow
def test_one_file_serves_several_tables(api):
    tables = [api.upload(samples.patients(30, seed), f"t{seed}.csv") for seed in (0, 1)]
    experiment = api.compare(
        tables[0], "knn", folds=3, repeats=1, dataset_ids=[each["id"] for each in tables]
    )
    parts = [
        predictions_of(api, experiment, dataset_id=each["id"]).assign(table=each["name"]) for each in tables
    ]

    _, joined = add_results(api, experiment, pd.concat(parts))

    scores = [class_scores(each) for each in joined["results"]]
    assert scores[0] == scores[2] != scores[3] == scores[5]


@pytest.mark.slow
def test_cluster_labels_are_scored_with_their_noise(api):
    experiment = api.compare(api.upload(samples.blobs()), "kmeans", task="clustering")
    table = exported(api, experiment)[["id", "cluster"]]
    named = table.assign(cluster=table.cluster.map({1: "x", 2: "y", 3: "z"}))

    add_results(api, experiment, named)
    _, joined = add_results(api, experiment, table.assign(cluster=table.cluster.where(table.id > 15)))

    kmeans, same, noisy = (each["scores"] for each in joined["results"])
    assert (same["ari"], same["silhouette"]["mean"]) == (
        kmeans["ari"],
        pytest.approx(kmeans["silhouette"]["mean"]),
    )
    assert noisy["coverage"]["mean"] == 0.9
    assert "(external)" in api.get(f"/experiments/{experiment['id']}/report").text
