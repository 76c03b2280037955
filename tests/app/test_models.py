import io
import subprocess
import sys
from pathlib import Path

import onnxruntime
import openpyxl
import pandas as pd
import pytest
import skops.io

import intan
from intan_app.work.models.models import Model
from tests.support import samples
from tests.support.services import eventually
from tests.support.site import Site, ok

INPUTS = Path(__file__).parents[1] / "algorithms" / "tables" / "inputs"
NEW = [{"marker": -1, "weight": 70, "ward": "north"}, {"ward": "east", "marker": 4.5, "weight": None}]


def model_of(api, table, candidate, **plan):
    run = api.compare(api.upload(table), candidate, repeats=1, **plan)["results"][0]
    return ok(api.post(f"/runs/{run['run_id']}/model?wait=300"))


def predicted(api, model, rows=NEW):
    return ok(api.post(f"/models/{model['id']}/predictions?wait=300", json={"rows": rows}))


@pytest.mark.slow
@pytest.mark.parametrize(
    "candidate", ["logistic", {"algorithm": "knn", "params": {"n_neighbors": 1}}], ids=str
)
def test_new_rows_are_matched_by_name_with_notices_for_what_differs(api, candidate):
    model = model_of(api, INPUTS / "excel_ru_cp1251.csv", candidate)

    file = {"file": ("new.csv", (INPUTS / "excel_ru_new_rows.csv").read_bytes())}
    answer = ok(api.post(f"/models/{model['id']}/predictions/file?wait=300", files=file))

    expected = dict(
        zip(map(str, range(101, 107)), ["здоров", "болен", "болен", "здоров", "болен", "здоров"], strict=True)
    )
    notices = " ".join(notice["text"] for notice in answer["notices"])
    assert {row["id"]: row["class"] for row in answer["rows"]} == expected
    assert "Примечание" in notices
    assert "не указан" in notices
    workbook = io.BytesIO(api.get(f"/predictions/{answer['id']}/export").content)
    assert pd.read_excel(workbook, engine="openpyxl")["class"].tolist() == [*expected.values()]


@pytest.mark.slow
def test_a_stolp_method_names_a_stolp_of_its_answer_and_a_rival(either_api):
    classes = pd.read_csv(io.StringIO(samples.patients()))["class"]

    rows = predicted(either_api, model_of(either_api, samples.patients(), "fris_stolp"))["rows"]

    assert [row["class"] for row in rows] == ["healthy", "ill"]
    for row in rows:
        assert classes[int(row["own_stolp"]) - 1] == row["class"] != classes[int(row["rival_stolp"]) - 1]
        assert 0.5 < row["reliability"] < 1


@pytest.mark.slow
def test_a_model_keeps_the_decision_that_it_was_asked_for_beside_the_runs_own(api):
    usual = model_of(api, samples.patients(), "logistic")
    path, wary = f"/runs/{usual['run_id']}/model?wait=300", {"decision": {"threshold": 1e-6}}

    model = ok(api.post(path, json=wary))

    assert [ok(api.post(path, json=body))["id"] for body in (wary, {})] == [model["id"], usual["id"]]
    assert (model["decision"], usual["decision"]) == (wary["decision"], None)
    before, after = (predicted(api, each)["rows"] for each in (usual, model))
    assert [row["class"] for row in before + after] == ["healthy", "ill", "ill", "ill"]
    assert [row["probabilities"] for row in before] == [row["probabilities"] for row in after]
    assert after[0]["reliability"] == after[0]["probabilities"]["ill"] < 0.5
    assert api.post(path, json={"decision": {"sensitivity": 90}}).json()["code"] == "decision_not_a_share"


@pytest.mark.slow
def test_a_row_with_a_warning_has_no_figures_in_the_reply_the_page_or_the_export(api):
    model = model_of(api, samples.patients(), "logistic")

    answer = predicted(api, model, [NEW[0], NEW[0] | {"weight": 70_000}])

    sound, wild = answer["rows"]
    assert (sound["warnings"], sum(sound["probabilities"].values())) == ([], pytest.approx(1))
    assert (wild["reliability"], wild["probabilities"]) == (None, None)
    [warning] = wild["warnings"]
    assert (
        warning["text"]
        in api.get(f"{api.site_url}/runs/{model['run_id']}/model?prediction={answer['id']}").text
    )
    sheet = pd.read_csv(io.BytesIO(api.get(f"/predictions/{answer['id']}/export?format=csv").content))
    assert sheet["warnings"].fillna("").tolist() == ["", warning["text"]]
    assert sheet["probability: ill"].fillna(-1).tolist() == pytest.approx([sound["probabilities"]["ill"], -1])


@pytest.mark.slow
def test_a_clustering_gives_its_own_rows_the_clusters_of_the_run(api):
    experiment = api.compare(api.upload(samples.blobs()), "fris_tax", task="clustering")
    model = ok(api.post(f"/runs/{experiment['results'][0]['run_id']}/model?wait=300"))

    rows = predicted(api, model, pd.read_csv(io.StringIO(samples.blobs()))[["x", "y"]].to_dict("records"))[
        "rows"
    ]

    of_the_run = ok(api.get(f"/experiments/{experiment['id']}/exports/predictions?format=json"))
    assert [row["cluster"] for row in rows] == [row["cluster"] for row in of_the_run]


def test_a_method_that_cannot_assign_new_objects_has_no_model(api):
    run = api.compare(api.upload(samples.blobs()), "hdbscan", task="clustering")["results"][0]

    assert api.post(f"/runs/{run['run_id']}/model").json()["code"] == "cannot_predict"


@pytest.mark.slow
def test_the_lines_shown_load_the_download_and_give_the_servers_answers(api, tmp_path):
    model = model_of(api, samples.patients(), {"algorithm": "fris_stolp", "selector": "anova"})
    (tmp_path / "model.skops").write_bytes(api.get(f"/models/{model['id']}/file").content)
    pd.DataFrame(NEW).to_csv(tmp_path / "new_rows.csv", index=False, sep=";", decimal=",")

    printed = subprocess.check_output([sys.executable, "-c", model["python"]], cwd=tmp_path, text=True)

    lines = [line.split()[1:3] for line in printed.splitlines()[1:]]
    assert lines == [[row["class"], f"{row['reliability']:.6f}"] for row in predicted(api, model)["rows"]]


@pytest.mark.slow
def test_skops_alone_opens_the_download_as_scripts_of_the_first_release_do(api):
    model = model_of(api, samples.patients(), "fris_stolp")
    file = api.get(f"/models/{model['id']}/file").content

    loaded = skops.io.loads(file, trusted=skops.io.get_untrusted_types(data=file))

    answers = loaded.predict(pd.DataFrame(NEW))
    assert answers["class"].tolist() == [row["class"] for row in predicted(api, model)["rows"]]


@pytest.mark.slow
@pytest.mark.parametrize(("answers_changed", "version"), [(False, 1), (True, 2)])
def test_after_an_upgrade_it_is_rebuilt_and_is_a_new_version_only_if_it_differs(
    site, api, answers_changed, version
):
    model = model_of(api, samples.patients(), "logistic")
    with site.store.writing() as db:
        row = db.get_one(Model, model["id"])
        row.built_with, row.types = (
            row.built_with | {"scikit-learn": "0.1"},
            [],
        )  # So that the cache cannot load.
        row.answers_hash = "other" if answers_changed else row.answers_hash

    answer = predicted(api, model)

    assert (answer["status"], answer["model_version"]) == ("done", version)
    assert ("model_changed" in [notice["code"] for notice in answer["notices"]]) == answers_changed
    assert ok(api.get(f"/models/{model['id']}"))["built_with"] == model["built_with"]


@pytest.mark.slow
def test_it_answers_the_same_after_a_restart_while_every_slot_is_busy(tmp_path):
    with Site(tmp_path, slots=1) as site:
        api = site.serve().new_user()
        model = model_of(api, samples.patients(), "random_forest")
        before = predicted(api, model)["rows"]
        site.web.terminate()
        site.web.wait()
        site.serve()
        endless = {"algorithm": "random_forest", "params": {"n_estimators": 5000}}
        busy = api.compare(api.upload(samples.patients()), endless, repeats=100, wait=0)

        def is_running():
            return ok(api.get(f"/experiments/{busy['id']}"))["results"][0]["status"] == "running"

        eventually(is_running)
        assert predicted(api, model)["rows"] == before
        assert is_running()


@pytest.mark.slow
def test_the_rows_of_one_patient_vote_for_one_class(api):
    table = pd.read_csv(io.StringIO(samples.patients()))
    table.insert(0, "patient", [f"P{row % 20}" for row in table.index])
    markers = {"A": [-1, -1, 4.5], "B": [4.5]}
    new = [NEW[0] | {"patient": name, "marker": marker} for name in markers for marker in markers[name]]

    rows = predicted(api, model_of(api, table.to_csv(index=False), "logistic"), new)["rows"]

    assert [row["class"] for row in rows] == ["healthy", "healthy", "ill", "ill"]
    voted = [(row["group"], row["group_class"], row["group_agreement"]) for row in rows]
    assert voted == [*[("A", "healthy", 2 / 3)] * 3, ("B", "ill", 1)]


@pytest.mark.slow
def test_the_onnx_export_gives_the_servers_answers_and_a_method_without_one_says_so(api):
    results = api.compare(api.upload(samples.patients()), "fris_stolp", "parzen", folds=3, repeats=1)[
        "results"
    ]
    stolp, parzen = (ok(api.post(f"/runs/{each['run_id']}/model?wait=300"))["id"] for each in results[:2])
    new = pd.read_csv(io.StringIO(samples.patients(seed=1))).drop(columns="class")

    session = onnxruntime.InferenceSession(api.get(f"/models/{stolp}/onnx").content)
    classes, chances = session.run(["class", "probabilities"], {name: new[[name]].to_numpy() for name in new})

    file = {"file": ("new.csv", new.to_csv(index=False))}
    rows = ok(api.post(f"/models/{stolp}/predictions/file?wait=300", files=file))["rows"]
    assert list(classes) == [row["class"] for row in rows]
    assert chances[:, 1] == pytest.approx([row["probabilities"]["ill"] for row in rows])
    assert api.get(f"/models/{parzen}/onnx").json()["code"] == "onnx_no_method"


@pytest.mark.slow
def test_the_client_saves_each_kind_of_file_and_the_estimator_gives_the_servers_answers(api, tmp_path):
    made = model_of(api, samples.patients(), "logistic", folds=3)
    with intan.connect(api.site_url, api.token) as server:
        saved = [server.model(made["id"]).save(tmp_path / name) for name in ("a.skops", "a.xlsx", "a.html")]

    estimator, rows = intan.load_model(saved[0]), predicted(api, made)["rows"]
    chances = estimator.predict_proba(pd.DataFrame(NEW))

    assert chances[:, 1] == pytest.approx([row["probabilities"]["ill"] for row in rows])
    assert openpyxl.load_workbook(saved[1]).sheetnames[:3] == ["Calculator", "Card", "Formulas"]
    assert made["rule"][-1]["text"] in saved[2].read_text()
