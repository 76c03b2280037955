"""Tables through the API and the command line."""

import io
import json
from datetime import timedelta

import openpyxl
import pytest

from intan_app import housekeeping
from intan_app.work.datasets.models import Dataset
from tests.support import samples
from tests.support.site import environment, ok, run_intan
from tests.support.tables import INPUTS


def revised(api, dataset, **body):
    return ok(api.post(f"/datasets/{dataset['id']}/versions?wait=300", json=body))


def listed(api):
    return [item["id"] for item in ok(api.get(f"/projects/{api.project_id}/datasets"))["items"]]


def roles(dataset):
    return {column["name"]: column["role"] for column in dataset["columns"] if column["role"] != "feature"}


def test_a_change_makes_a_new_version_and_leaves_the_old_one(either_api):
    api = either_api
    first = api.upload(samples.patients())

    second = revised(api, first, options={"rename_classes": {"ill": "sick"}})
    third = revised(api, second, columns=[{"search": "WEI", "role": "ignored"}])

    assert ok(api.get(f"/datasets/{first['id']}")) == first
    assert (third["version"], third["classes"]) == (3, {"healthy": 30, "sick": 30})
    assert roles(third) == {"weight": "ignored", "class": "target"}
    assert listed(api) == [third["id"]]
    assert [item["version"] for item in ok(api.get(f"/datasets/{first['id']}/versions"))["items"]] == [
        3,
        2,
        1,
    ]
    assert revised(api, third, options={"rename_classes": {"ill": "sick"}})["id"] == third["id"]


def test_choices_by_name_are_forgotten_when_the_names_change(api):
    first = api.upload(samples.patients(), drop_classes=["ill"], roles={"weight": "ignored"})

    by_ward = revised(api, first, columns=[{"names": ["ward"], "role": "target"}])
    headless = revised(api, by_ward, options={"header_row": 0})

    assert (by_ward["rows"], roles(by_ward)) == (60, {"weight": "ignored", "ward": "target"})
    assert (headless["status"], headless["columns"][0]["name"]) == ("done", "x1")


def test_a_failed_reading_is_unlisted_can_be_retried_and_is_swept_later(either_api, either_site):
    api = either_api
    failed = api.upload(INPUTS / "ragged_rows.csv")
    assert (failed["status"], failed["error"]["code"], listed(api)) == ("failed", "table_ragged", [])

    mended = revised(api, failed, options={"skip_bad_rows": True})
    with either_site.store.writing() as db:
        housekeeping.drop_old_leftovers(db)
        for dataset in (failed, mended):
            db.get_one(Dataset, dataset["id"]).job.created_at -= timedelta(days=2)
        db.flush()
        housekeeping.drop_old_leftovers(db)

    assert (mended["version"], mended["rows"], listed(api)) == (1, 10, [mended["id"]])
    assert api.get(f"/datasets/{failed['id']}").status_code == 404
    assert api.get(f"/datasets/{mended['id']}/original").content == (INPUTS / "ragged_rows.csv").read_bytes()


def test_labels_come_with_the_upload_or_later_and_can_be_removed(api):
    files = {"file": ("t.csv", "id,x\nA,1.5\nB,2.5\nC,4\n"), "labels": ("l.csv", "id,kind\nC,p\nA,q\nB,q\n")}

    both = ok(api.post(f"/projects/{api.project_id}/datasets?wait=300", files=files))
    without = revised(api, both, remove_labels=True)
    again = ok(api.post(f"/datasets/{without['id']}/labels?wait=300", files={"file": files["labels"]}))

    assert both["classes"] == again["classes"] == {"p": 1, "q": 2}
    assert (without["target"], without["labels_name"], again["labels_name"]) == (None, None, "l.csv")


def test_columns_are_searched_and_paged_and_the_table_is_mapped_and_exported(api):
    path = f"/datasets/{api.upload(INPUTS / 'id_and_repeats.csv')['id']}"

    page = ok(api.get(f"{path}/columns", params={"q": "M1", "limit": 4, "cursor": 4}))
    traces = ok(api.get(f"{path}/map"))["data"]
    sheet = openpyxl.load_workbook(io.BytesIO(api.get(f"{path}/export").content)).active

    assert ([item["name"] for item in page["items"]], page["total"], page["next"]) == (
        ["m13", "m14", "m15", "m16"],
        11,
        "8",
    )
    assert {trace["name"]: len(trace["text"]) for trace in traces} == {"case": 45, "control": 45}
    assert [cell.value for cell in sheet[2][:3]] == [1001, "P01", -0.8]
    assert ok(api.get(f"{path}/preview"))["rows"][0][:3] == ["1001", "P01", "-0.8"]


@pytest.mark.slow
def test_inspect_takes_the_reading_options_and_prints_only_json(tmp_path):
    options = ["--separator", ";", "--type", "Возраст=text", "--keep", "Пол=м", "--rename-class", "болен=ill"]

    done = run_intan(
        "inspect", INPUTS / "excel_ru_cp1251.csv", "--json", *options, env=environment(tmp_path / "home")
    )

    table = json.loads(done.stdout)
    assert (table["rows"], table["classes"]) == (19, {"ill": 8, "здоров": 11})
    assert table["columns"][1] == {"name": "Возраст", "type": "text", "role": "ignored", "missing": 0}
    assert not (tmp_path / "home").exists()


@pytest.mark.slow
def test_inspect_suits_an_ascii_terminal_and_lets_no_file_drive_it(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("вес,\x1b[2Jsize\n1.5,2.5\n2.5,4.5\n", "utf-8")

    done = run_intan("inspect", path, env=environment(tmp_path) | {"PYTHONIOENCODING": "ascii"})

    assert (done.returncode, "[2Jsize" in done.stdout, "\x1b[2J" in done.stdout) == (0, True, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([INPUTS / "ragged_rows.csv"], "line 6"),
        (["absent.csv"], "no file"),
        (["x", "--decimal", ";"], "decimal"),
    ],
)
def test_inspect_refuses_with_one_message_and_status_2(arguments, cause, tmp_path):
    done = run_intan("inspect", *arguments, "--json", env=environment(tmp_path))

    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.slow
def test_a_class_of_one_stops_a_comparison_until_it_is_dropped(api):
    whole = api.upload(INPUTS / "rare_classes.csv")
    body = {"dataset_ids": [whole["id"]], "task": "classification", "candidates": [{"algorithm": "knn"}]}

    refused = api.post("/experiments?wait=300", json=body)
    done = api.compare(revised(api, whole, options={"drop_classes": ["Critical"]}), "knn", repeats=1)

    assert (refused.is_client_error, "Critical" in refused.json()["detail"]) == (True, True)
    assert done["status"] == "done"
    assert "table_rare_classes" in [notice["code"] for notice in done["tables"][0]["notices"]]
    assert any(
        "3 folds" in notice["text"] and "Severe" in notice["text"] for notice in done["tables"][0]["notices"]
    )
