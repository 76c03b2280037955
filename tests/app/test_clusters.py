"""A clustering experiment's tabs, analyses and export, through the API."""

import io
import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

from tests.support import samples
from tests.support.site import ok, run_intan

SEGMENTS = np.arange(90) % 3


def customers():
    """Three segments, one gap and no classes."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"=c{row}" for row in range(90)],
            "income": random.normal(np.array([20_000, 50_000, 90_000])[SEGMENTS], 1000).round(),
            "<b>age</b>": random.normal(np.array([60, 25, 40])[SEGMENTS], 1).round(1),
            "visits": random.normal(np.array([3, 9, 20])[SEGMENTS], 0.5).round(2),
        }
    )
    table.loc[4, "visits"] = np.nan
    return table


@pytest.fixture(scope="module")
def client(site):
    with site.new_user() as client:
        yield client


@pytest.fixture(scope="module")
def experiment(client):
    dataset = client.upload(customers().to_csv(index=False))
    return client.compare(dataset, "kmeans", "fris_tax", task="clustering")


def panels(client, experiment, tab, kind, **query):
    found = ok(client.get(f"/experiments/{experiment['id']}/tabs/{tab}", params=query))["panels"]
    return [panel for panel in found if panel["kind"] == kind]


def analysed(client, experiment, kind, **params):
    return client.post(
        f"/experiments/{experiment['id']}/analyses?wait=300", json={"kind": kind, "params": params}
    )


def values(row):
    return [cell["value"] if isinstance(cell, dict) else cell for cell in row]


def test_each_method_gets_a_map_on_which_the_same_rows_have_the_same_colour(client, experiment):
    first, second = (
        {name: trace["marker"]["color"] for trace in chart["data"] for name in trace["text"]}
        for chart in panels(client, experiment, "partitions", "chart")
    )

    assert first == second
    assert (len(first), len(set(first.values()))) == (90, 3)
    assert "All the methods make nearly the same 3 clusters" in experiment["verdict"]["text"]


def test_two_chosen_features_are_mapped_in_their_own_units_without_their_gaps(client, experiment):
    across = panels(client, experiment, "partitions", "choice", map="features")[1]
    columns = {option["text"]: option["value"] for option in across["options"]}

    chart = panels(
        client,
        experiment,
        "partitions",
        "chart",
        map="features",
        x=columns["visits"],
        y=columns["<b>age</b>"],
    )[0]

    points = {point for trace in chart["data"] for point in zip(trace["text"], trace["x"], strict=True)}
    assert points == set(customers().dropna()[["id", "visits"]].itertuples(index=False))
    assert chart["layout"]["yaxis"]["title"]["text"] == "&lt;b&gt;age&lt;/b&gt;"


def test_a_slow_map_is_offered_and_then_kept(client, experiment):
    assert panels(client, experiment, "partitions", "offer", map="mds_map")

    ok(analysed(client, experiment, "mds_map"))

    charts = panels(client, experiment, "partitions", "chart", map="mds_map")
    assert [chart["layout"]["xaxis"]["title"]["text"] for chart in charts] == ["MDS axis 1"] * 2
    assert not panels(client, experiment, "partitions", "offer", map="mds_map")


def test_profiles_say_what_sets_each_cluster_apart_in_the_tables_units(client, experiment):
    income = customers()["income"]

    rows = map(values, panels(client, experiment, "profiles", "grid")[0]["rows"])

    richest = f"income {round(income[SEGMENTS == 2].mean(), -2):,.0f} ({round(income.mean(), -2):,.0f})"
    assert [size for _, size, higher, _ in rows if richest in (higher or "")] == [30]


def test_methods_that_find_the_same_groups_agree_fully(client, experiment):
    rows = panels(client, experiment, "agreement", "grid")[0]["rows"]

    assert list(map(values, rows)) == [["1. k-means", 1, 1], ["2. FRiS-Tax", 1, 1]]


@pytest.mark.slow
def test_how_many_groups_gives_one_answer_with_every_vote_and_curve(client, experiment):
    analysis = ok(analysed(client, experiment, "how_many_groups", algorithm="agglomerative", max_clusters=5))

    assert analysis["results"][0]["recommended"] == 3
    assert panels(client, experiment, "groups", "note")[0]["text"].startswith("The table holds 3 groups.")
    assert len(panels(client, experiment, "groups", "chart")) == 13


def test_groups_cannot_be_counted_with_a_method_that_takes_no_count(client, experiment):
    refusal = analysed(client, experiment, "how_many_groups", algorithm="hdbscan")

    assert refusal.status_code == 422
    assert "hdbscan" in refusal.text


@pytest.mark.parametrize(
    ("kind", "read"), [("xlsx", partial(pd.read_excel, engine="openpyxl")), ("csv", pd.read_csv)]
)
def test_the_table_comes_back_with_a_cluster_and_a_confidence_for_each_row(client, experiment, kind, read):
    reply = client.get(f"/experiments/{experiment['id']}/clusters", params={"format": kind})

    table = read(io.BytesIO(reply.content))

    assert table["income"].tolist() == customers()["income"].tolist()
    for method in ("k-means", "FRiS-Tax"):
        pairs = set(zip(SEGMENTS, table[f"Cluster: {method}"], strict=True))
        assert sorted(cluster for _, cluster in pairs) == [1, 2, 3]
        assert table[f"Confidence: {method}"].between(0.1, 1).all()


@pytest.mark.slow
def test_rows_of_noise_are_exported_without_a_cluster(api):
    dataset = api.upload(samples.blobs(labelled=False) + "90,90\n")
    experiment = api.compare(dataset, "hdbscan", task="clustering")

    lines = api.get(f"/experiments/{experiment['id']}/clusters").text.splitlines()

    assert lines[-1] == "90,90,,"
    assert "noise: 1 of 151" in experiment["results"][0]["notices"][0]["text"]
    assert "of noise" in panels(api, experiment, "partitions", "chart")[0]["caption"]


def test_another_experiments_run_is_not_exported(client, experiment):
    foreign = max(result["run_id"] for result in experiment["results"]) + 1

    assert client.get(f"/experiments/{experiment['id']}/clusters?run_id={foreign}").status_code == 404


@pytest.mark.slow
def test_a_sweep_over_the_number_of_clusters_is_drawn_as_curves(api):
    sweep = {"algorithm": "kmeans", "sweep": {"n_clusters": [4, 2, 3]}}
    experiment = api.compare(api.upload(samples.blobs()), sweep, task="clustering")

    curves = {
        chart["title"]: chart["data"][0] for chart in panels(api, experiment, "cluster_measures", "chart")
    }

    assert curves["Homogeneity"]["x"] == [2, 3, 4]
    assert curves["Homogeneity"]["y"] == pytest.approx([2 / 3, 1, 1])
    assert np.argmax(curves["ARI"]["y"]) == 1


@pytest.mark.slow
def test_the_command_line_can_answer_no_groups(tmp_path):
    square = pd.DataFrame(np.random.default_rng(0).random((200, 2)), columns=["x", "y"])
    square.to_csv(tmp_path / "square.csv", index=False)
    options = "--algorithms kmeans --analysis how_many_groups --param max_clusters=5 --json"

    done = run_intan("compare", tmp_path / "square.csv", *options.split())

    printed = json.loads(done.stdout)
    assert printed["verdict"]["text"].startswith("No groups")
    assert printed["analysis"]["results"][0]["recommended"] == 1


@pytest.mark.slow
def test_the_recommended_groups_can_be_named_and_new_rows_get_the_names(client):
    dataset = client.upload(customers().to_csv(index=False))
    experiment = client.compare(dataset, "kmeans", "groups_or_segments", task="clustering")
    verdict = experiment["verdict"]
    run = f"/runs/{verdict['recommended']}"
    (rich,) = (place for place, text in enumerate(verdict["details"], 1) if "high income (median 9" in text)

    refused = client.post(f"{run}/cluster-names", json={"names": {"4": "None such"}})
    named = ok(client.post(f"{run}/cluster-names", json={"names": {rich: " <i>Rich</i> "}}))
    model = ok(client.post(f"{run}/model?wait=300"))
    rows = [
        {"income": 90_000, "<b>age</b>": 40, "visits": 20},
        {"income": 20_000, "<b>age</b>": 60, "visits": 3},
    ]
    answers = ok(client.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))["rows"]
    exported = client.get(f"/experiments/{experiment['id']}/clusters?run_id={verdict['recommended']}")

    assert (verdict["groups"], named["algorithm"], refused.status_code) == (3, "groups_or_segments", 422)
    assert [row["cluster_name"] for row in answers] == ["<i>Rich</i>", None]
    names = pd.read_csv(io.BytesIO(exported.content))["Name: Groups or segments"]
    assert (names == "<i>Rich</i>").tolist() == (SEGMENTS == 2).tolist()
