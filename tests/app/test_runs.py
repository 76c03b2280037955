import html
import io
import re

import numpy as np
import pandas as pd
import pytest

from tests.support import samples
from tests.support.site import ok

TABLE = pd.read_csv(io.StringIO(samples.patients())).dropna().reset_index(drop=True)
TABLE.insert(0, "id", [f"<b>P{row}" for row in range(len(TABLE))])
MISLABELLED = TABLE["marker"].idxmax()
TABLE.loc[MISLABELLED, "class"] = "healthy"
SELECTING = {"algorithm": "fris_stolp", "selector": {"algorithm": "addel", "params": {"max_features": 1}}}


@pytest.fixture(scope="module")
def user(site):
    with site.new_user() as client:
        yield client


@pytest.fixture(scope="module")
def runs(user):
    dataset = user.upload(TABLE.to_csv(index=False))
    methods = ["half_plane", "fisher_ldf", "fris_censor", "tree", "logistic", SELECTING]
    experiment = user.compare(dataset, *methods, folds=3, repeats=2)
    return {result["algorithm"]: result["run_id"] for result in experiment["results"]}


def panels(user, run_id, tab, kind, **query):
    shown = ok(user.get(f"/runs/{run_id}/tabs/{tab}", params=query))["panels"]
    return [panel for panel in shown if panel["kind"] == kind]


def rows(grid):
    return [[cell["value"] if isinstance(cell, dict) else cell for cell in row] for row in grid["rows"]]


def test_a_run_has_a_tab_for_each_shape_that_its_method_gives(user, runs):
    tabs = {key: [tab["key"] for tab in ok(user.get(f"/runs/{id}"))["tabs"]][:-2] for key, id in runs.items()}

    assert tabs == {
        "half_plane": ["rule", "features", "effects"],
        "fisher_ldf": ["rule", "effects"],
        "fris_censor": ["stolps", "suspects", "effects"],
        "tree": ["tree", "features", "effects"],
        "logistic": ["features", "effects"],
        "fris_stolp": ["stolps", "features", "effects"],
        "majority": [],
    }


def test_every_tab_is_a_page_in_which_ids_stay_text(user, runs):
    for run_id in runs.values():
        for tab in ok(user.get(f"/runs/{run_id}"))["tabs"]:
            page = user.get(f"{user.site_url}/runs/{run_id}?tab={tab['key']}")

            assert page.status_code == 200
            assert "<b>P" not in page.text


@pytest.mark.parametrize("method", ["half_plane", "fisher_ldf"])
def test_the_formula_applied_by_hand_makes_the_errors_that_the_page_states(user, runs, method):
    formula = panels(user, runs[method], "rule", "note")[0]["text"].replace("−", "-").replace("×", "*")
    test, above, below = re.match(
        r"If (.*), answer “(.*)”; otherwise “(.*)”", " ".join(formula.split())
    ).groups()
    columns = TABLE.assign(**{ward: 1.0 * (TABLE["ward"] == ward) for ward in TABLE["ward"].unique()})

    answers = np.where(columns.eval(re.sub(r"\[ward = (\w+)]|,", r"\1", test)), above, below)

    in_use = rows(panels(user, runs[method], "rule", "grid")[0])[0]
    assert (answers != TABLE["class"]).sum() == in_use[3] < 10


def test_every_object_is_a_stolp_or_is_protected_by_one_of_its_class(user, runs):
    classes, named = dict(zip(TABLE["id"], TABLE["class"], strict=True)), []

    for option in panels(user, runs["fris_stolp"], "stolps", "choice")[0]["options"][1:]:
        (grid,) = panels(user, runs["fris_stolp"], "stolps", "grid", stolp=option["value"])
        [[stolp, label, count, members]] = rows(grid)
        protected = members.split(", ") if members else []
        assert count == len(protected)
        assert {classes[name] for name in (stolp, *protected)} == {label}
        named += [stolp, *protected]

    assert sorted(named) == sorted(classes)


def test_a_planted_wrong_label_heads_the_suspects_and_the_sure_mistakes(user, runs):
    (suspects,) = panels(user, runs["fris_censor"], "suspects", "grid")
    (answers,) = panels(user, runs["logistic"], "objects", "grid")

    assert f"<b>P{MISLABELLED}" in [row[0] for row in rows(suspects)]
    assert rows(answers)[0][:3] == [f"<b>P{MISLABELLED}", "healthy", "ill"]
    assert len(answers["rows"]) == len(TABLE)


def test_the_telling_feature_is_chosen_in_every_fold_and_is_no_chance_find(user, runs):
    run = ok(user.get(f"/runs/{runs['fris_stolp']}"))
    body = {"kind": "non_randomness", "run_id": run["run_id"], "params": {"shuffles": 19}}

    analysis = ok(user.post(f"/experiments/{run['experiment_id']}/analyses?wait=300", json=body))

    [[name, *_, share]] = rows(panels(user, run["run_id"], "features", "grid")[0])
    assert (name, share) == ("marker", 1)
    assert analysis["results"][0]["p_value"] == 1 / 20
    assert "better on the real classes" in panels(user, run["run_id"], "features", "note")[0]["text"]
    assert panels(user, runs["half_plane"], "features", "offer") == []


def test_a_trees_outline_starts_with_the_telling_question(user, runs):
    (chart,) = panels(user, runs["tree"], "tree", "chart")

    root, first, *_ = chart["data"][1]["text"]

    assert (root.strip(), first.split()[:2]) == (f"{len(TABLE)} objects", ["marker", "≤"])


@pytest.mark.slow
def test_a_clustering_shows_its_dendrogram_stolps_curve_and_confidence(user):
    dataset = user.upload(samples.blobs(60, labelled=False))
    merging = {"algorithm": "agglomerative", "params": {"n_clusters": 3}}
    results = user.compare(dataset, merging, "fris_tax", task="clustering")["results"]
    merged, taxed = (result["run_id"] for result in results)

    (dendrogram,) = panels(user, merged, "tree", "chart")
    (on_map,) = panels(user, taxed, "stolps", "chart")

    sizes = [sum(int(text.split()[0]) for text in trace["text"]) for trace in dendrogram["data"][1:]]
    assert sizes == [20, 20, 20]
    assert len(on_map["data"][-1]["x"]) == len(panels(user, taxed, "stolps", "grid")[0]["rows"])
    assert panels(user, taxed, "curves", "chart")[0]["data"][1]["x"] == [3]
    confidences = [row[2] for row in rows(panels(user, taxed, "objects", "grid")[0])]
    assert confidences == sorted(confidences)


@pytest.mark.slow
def test_with_a_test_table_the_answers_are_its_rows_and_the_map_holds_none_of_them(user):
    new = pd.DataFrame({"id": [f"N{row}" for row in range(8)]}).join(TABLE.drop(columns="id"))
    new.loc[0, "class"] = "ill"  # The table's first class comes second here.
    training, test = (user.upload(table.to_csv(index=False)) for table in (TABLE, new))
    experiment = user.compare(training, "fris_stolp", test_dataset_ids=[test["id"]])
    run_id = experiment["results"][0]["run_id"]

    (answers,) = panels(user, run_id, "objects", "grid", order="table")
    (on_map,) = panels(user, run_id, "stolps", "chart")

    assert [row[:2] for row in rows(answers)] == new[["id", "class"]].to_numpy().tolist()
    assert {name for trace in on_map["data"] for name in trace.get("text", ())} == {
        html.escape(name) for name in TABLE["id"]
    }
