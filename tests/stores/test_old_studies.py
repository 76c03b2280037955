"""Every kind of experiment that version 1 could store goes on giving the answers that it gave.

Commit 4a39312 made the files of 0001-studies from generated tables. facts.json holds its answers, those
that it gave when a method or a batch was then added too. Nothing there is ever remade.
"""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support import needs
from tests.support.site import Site, ok
from tests.support.stores import check_whole, client_of, unpack_store

FOLDER = Path(__file__).with_name("0001-studies")
FACTS = json.loads((FOLDER / "facts.json").read_text())
EXPERIMENTS = FACTS["experiments"]

SAY_IN_THE_WEB_PROCESS = """
import json, sys
from intan import i18n
from intan.messages import Message
from intan_app.site import create_site

create_site()
for code, names in json.load(sys.stdin).items():
    message = Message(code, {name: 2 if name == "count" else "2" for name in names})
    try:
        if str(message) == i18n.language("ru").say(message) == code:
            print(code, "is unknown")
    except KeyError as error:
        print(code, "needs the new parameter", error)
"""


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


@pytest.fixture(scope="module", params=slow("store", "backup in sqlite", "backup in postgresql"))
def old(request, tmp_path_factory):
    """The author's client, on a server that has taken over the old data."""
    database = request.getfixturevalue("postgres").new_database() if "postgresql" in request.param else None
    with Site(tmp_path_factory.mktemp("old"), **({"database_url": database} if database else {})) as site:
        if request.param == "store":
            unpack_store(FOLDER / "store.sqlite.xz", site)
            site.run("migrate", check=True)
        else:
            site.run("restore", FOLDER / "backup.zip", check=True)
        check_whole(site, FACTS)
        yield client_of(site.serve(), FACTS["user_id"])


def assert_scores(results, recorded):
    for result, then in zip(results, recorded, strict=True):
        assert result["status"] == then["status"], result["error"]
        for measure, figures in then["scores"].items():
            score = [result["scores"][measure][part] for part in ("mean", "low", "high")]
            assert score == pytest.approx(figures, abs=1e-6), (then["label"], measure)


def assert_as_recorded(api, id, recorded):
    experiment = ok(api.get(f"/experiments/{id}?wait=300"))
    assert experiment["verdict"]["kind"] == recorded["outcome"]["verdict"]["kind"]
    assert_scores(experiment["results"], recorded["outcome"]["results"])


def assert_takes_a_method(api, id, recorded):
    added = recorded["added"]
    grown = ok(api.post(f"/experiments/{id}/candidates?wait=300", json=added["candidate"]))
    new = [result for result in grown["results"] if result["algorithm"] == added["candidate"]["algorithm"]]
    assert_scores(new, added["results"])
    assert grown["verdict"]["kind"] == added["verdict"]["kind"]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_keeps_its_results_and_takes_a_new_method_on_its_splits(old, name):
    recorded = EXPERIMENTS[name]

    assert_as_recorded(old, recorded["id"], recorded)
    assert_takes_a_method(old, recorded["id"], recorded)


def test_a_saved_model_downloads_as_a_file_that_the_lines_shown_load(old, tmp_path, monkeypatch, capsys):
    model = FACTS["models"][1]
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(model["rows"]).to_csv("new_rows.csv", index=False)

    lines = ok(old.get(f"/models/{model['id']}"))["python"]
    Path("model.skops").write_bytes(old.get(f"/models/{model['id']}/file").content)
    exec(lines, {})

    assert re.findall("healthy|ill", capsys.readouterr().out) == [
        row["class"] for row in model["predictions"]
    ]


@pytest.mark.parametrize("model", FACTS["models"], ids=lambda model: f"{model['experiment']}-{model['id']}")
def test_a_saved_model_predicts_as_before(old, model):
    if model["experiment"] == "own_algorithm":
        needs.sandbox()

    stored = ok(old.get(f"/predictions/{model['prediction_id']}"))
    fresh = ok(old.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": model["rows"]}))

    assert (fresh["status"], fresh["model_version"]) == ("done", 1), fresh["error"]
    for prediction in (stored, fresh):
        for row, then in zip(prediction["rows"], model["predictions"], strict=True):
            assert {name: row[name] for name in then} == pytest.approx(then, abs=1e-6)


def test_a_stream_goes_on_from_where_it_was(old):
    stream = FACTS["stream"]

    step = ok(old.post(f"/streams/{stream['id']}/batches?wait=300", json={"rows": stream["batch"]}))

    for name in ("clusters", "rows_seen", "loss"):
        assert step[name] == pytest.approx(stream["step"][name])


def test_every_page_tab_export_and_report_still_opens(old):
    paths = [path for each in (FACTS, *EXPERIMENTS.values()) for path in each["pages"] + each["downloads"]]

    statuses = {path: old.get(old.site_url + path).status_code for path in paths}

    assert {path: status for path, status in statuses.items() if status != 200} == {}


def test_old_tables_are_explored_and_old_runs_and_predictions_explained(old):
    for name in ("groups", "leave_one_out", "test_table", "partly_labelled"):
        experiment = ok(old.get(f"/experiments/{EXPERIMENTS[name]['id']}"))
        run = experiment["results"][0]
        leader = ok(old.get(f"/datasets/{run['dataset_id']}/associations"))["items"][0]
        effects = ok(old.get(f"/runs/{run['run_id']}/effects"))
        assert leader["column"] in [each["column"] for each in effects["items"][:2]], (name, effects["error"])
    explore = f"/datasets/{run['dataset_id']}/explore"
    for tab in ok(old.get(explore))["tabs"]:
        assert ok(old.get(explore, params={"tab": tab["key"]}))["panels"]
    model = FACTS["models"][1]
    reasons = ok(old.get(f"/predictions/{model['prediction_id']}/reasons"))
    assert reasons["towards"] == model["predictions"][0]["class"]


def test_splits_are_exported_to_the_byte(old):
    recorded = {each["id"]: each["splits_sha256"] for each in EXPERIMENTS.values() if "splits_sha256" in each}

    exported = {id: old.get(f"/experiments/{id}/exports/splits?format=csv").content for id in recorded}

    assert {id: hashlib.sha256(content).hexdigest() for id, content in exported.items()} == recorded


def imported(api, name):
    file = {"file": ("bundle.zip", (FOLDER / "bundles" / f"{name}.zip").read_bytes())}
    taken = ok(api.post(f"/projects/{api.project_id}/imports?wait=300", files=file))
    assert taken["error"] is None
    return ok(api.get(f"/experiments/{taken['experiment_id']}?wait=300"))


@pytest.mark.parametrize(
    "name", ["groups", "test_table", *slow("leave_one_out", "many_tables", "clustering", "imputation")]
)
def test_a_bundle_opens_with_its_own_results_and_takes_a_new_method(either_api, name):
    api, recorded = either_api, EXPERIMENTS[name]

    copy = imported(api, name)

    assert "results_imported" in {notice["code"] for notice in copy["tables"][0]["notices"]}  # Not refitted.
    assert_as_recorded(api, copy["id"], recorded)
    assert api.get(f"{api.site_url}/experiments/{copy['id']}").status_code == 200
    assert_takes_a_method(api, copy["id"], recorded)


def test_a_bundle_opens_with_the_results_that_were_computed_elsewhere(api):
    recorded, copy = EXPERIMENTS["outside_results"], imported(api, "outside_results")

    assert_as_recorded(api, copy["id"], recorded)
    assert copy["results"][-1]["label"] == recorded["outcome"]["results"][-1]["label"]


def test_every_message_that_could_be_stored_can_be_said():
    with (FOLDER / "messages.json").open() as codes:
        faults = subprocess.check_output(
            [sys.executable, "-c", SAY_IN_THE_WEB_PROCESS], stdin=codes, text=True
        )

    assert faults.splitlines() == []
