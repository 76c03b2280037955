import hashlib
from pathlib import Path

import pytest
from sqlalchemy import func, select

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from tests.support import samples
from tests.support.site import ok

SMALL = {"folds": 2, "repeats": 1}


def in_trash(api):
    return {(item["kind"], item["id"]) for item in ok(api.get(f"/projects/{api.project_id}/trash"))["items"]}


@pytest.mark.slow
def test_a_table_takes_its_experiments_to_the_trash_and_back(either_api):
    api = either_api
    table = api.upload(samples.patients())
    kept, earlier = api.compare(table, "knn", **SMALL), api.compare(table, "knn", wait=0, **SMALL)

    ok(api.delete(f"/experiments/{earlier['id']}"))
    ok(api.delete(f"/datasets/{table['id']}"))

    assert in_trash(api) == {
        ("datasets", table["id"]),
        *(("experiments", each["id"]) for each in (kept, earlier)),
    }
    assert api.get(f"/experiments/{kept['id']}").status_code == 404
    assert ok(api.get("/experiments"))["items"] == ok(api.get("/runs"))["items"] == []

    ok(api.post(f"/datasets/{table['id']}/restore"))
    assert in_trash(api) == {("experiments", earlier["id"])}
    assert ok(api.get(f"/experiments/{kept['id']}")) == kept

    ok(api.delete(f"/datasets/{table['id']}"))
    ok(api.post(f"/experiments/{earlier['id']}/restore"))
    assert in_trash(api) == {("experiments", kept["id"])}


@pytest.mark.slow
def test_an_experiment_brings_back_every_version_of_its_table(either_api):
    api, first = either_api, either_api.upload(samples.patients())
    experiment = api.compare(first, "knn", **SMALL)
    second = ok(api.post(f"/datasets/{first['id']}/versions?wait=300", json={"options": {"target": "ward"}}))
    ok(api.delete(f"/datasets/{second['id']}"))

    ok(api.post(f"/experiments/{experiment['id']}/restore"))

    assert in_trash(api) == set()
    assert [each["id"] for each in ok(api.get(f"/projects/{api.project_id}/datasets"))["items"]] == [
        second["id"]
    ]


@pytest.mark.slow
def test_emptying_the_trash_frees_its_bytes_and_no_others(either_site, either_api):
    api, content = either_api, samples.patients(seed=4242)
    spared = api.compare(api.upload(samples.patients()), "knn", **SMALL)

    def stored():
        with either_site.store.reading() as db:
            jobs = db.scalar(
                select(func.count()).where(Job.project_id == api.project_id, ~Job.unreferenced())
            )
            return set(db.scalars(select(Blob.id))), jobs

    blobs_before, jobs_before = stored()
    table = api.upload(content)
    doomed = api.compare(table, "knn", **SMALL)
    ok(api.post(f"/experiments/{doomed['id']}/comments", json={"text": "Goes too."}))
    ok(api.delete(f"/datasets/{table['id']}"))
    ok(api.delete(f"/projects/{api.project_id}/trash"))

    assert (in_trash(api), stored()) == (set(), (blobs_before, jobs_before))
    assert api.post(f"/datasets/{table['id']}/restore").status_code == 404
    assert not list(Path(either_site.env["INTAN_HOME"]).rglob(hashlib.sha256(content.encode()).hexdigest()))
    assert ok(api.post(f"/experiments/{spared['id']}/repeat?wait=300"))["status"] == "done"


def test_only_an_empty_project_can_be_deleted(either_api):
    api, project = either_api, f"/projects/{either_api.project_id}"
    ok(api.delete(f"/datasets/{api.upload(samples.patients())['id']}"))
    for unlisted in ("datasets", "imports", "cost_lists"):
        sent = ok(api.post(f"{project}/{unlisted}?wait=300", files={"file": ("a.png", b"\x89PNG")}))
        assert sent["status"] == "failed"

    assert api.delete(project).json()["code"] == "project_not_empty"
    ok(api.delete(f"{project}/trash"))
    ok(api.delete(project))
    assert api.get(project).status_code == 404
