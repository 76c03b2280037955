"""Crowds, swollen bodies and shutdowns. How fast they are met is for benchmarks/load.py."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import ValidationError

from intan.tables.options import ReadingOptions
from intan_app.work.datasets.changes import VersionRequest
from intan_app.work.experiments.requests import NewCandidate
from intan_app.work.models.schemas import NewObjects
from intan_app.work.streams.api import NewStream
from tests.support import samples
from tests.support.crowds import crowd
from tests.support.services import eventually
from tests.support.site import Site, ok

MANY = 20_000


@pytest.fixture
def path(either_api):
    experiment = either_api.compare(either_api.upload(samples.patients()), "knn", folds=2, repeats=1)
    return f"/experiments/{experiment['id']}"


@pytest.mark.slow
def test_more_writers_than_threads_all_get_through(either_api, path):
    statuses, _reads = crowd(either_api, 250, "POST", f"{path}/comments", "/me", json={"text": "Agreed."})

    assert statuses == [201] * 250
    assert len(ok(either_api.get(f"{path}/comments?limit=1000"))["items"]) == 250


@pytest.mark.slow
def test_more_readers_and_exports_than_connections_all_get_through(either_api, path):
    assert crowd(either_api, 250, "GET", path, "/me")[0] == [200] * 250
    assert crowd(either_api, 35, "GET", f"{path}/exports/predictions?format=csv", "/me")[0] == [200] * 35


@pytest.mark.parametrize(
    ("model", "body", "place"),
    [
        (NewObjects, {"rows": [{"x": 1}, *[{"x": []}] * MANY]}, ("rows", 1, "x")),
        (NewObjects, {"rows": [{f"x{at}": [] for at in range(MANY)}]}, ("rows", 0, "x0")),
        (NewStream, {"name": "s", "columns": [0] * MANY}, ("columns", 0)),
        (NewStream, {f"x{at}": 0 for at in range(MANY)} | {"name": "s"}, ("x0",)),
        (NewCandidate, {"algorithm": "knn", "sweep": {f"x{at}": 0 for at in range(MANY)}}, ("sweep", "x0")),
        (
            VersionRequest,
            {"options": {"filters": [{"column": "x", "values": [[]] * MANY}] * 2}},
            ("options",),
        ),
        (ReadingOptions, {"types": {f"x{at}": "?" for at in range(MANY)}}, ("types", "x0")),
    ],
)
def test_checking_stops_at_the_first_bad_value(model, body, place):
    with pytest.raises(ValidationError) as refused:
        model.model_validate(body)

    assert refused.value.error_count() < 5  # One for each type that the value might have had.
    assert refused.value.errors()[0]["loc"][: len(place)] == place


@pytest.mark.parametrize("item", ["{}", "[[]]", '"ж"', '{"a":{"b":1}}'])
def test_a_body_that_would_swell_is_refused_unread(api, item):
    body = f'{{"name": [{",".join([item] * 1_500_000)}]}}'

    refusal = api.post("/projects", content=body.encode(), headers={"Content-Type": "application/json"})

    assert (refusal.status_code, refusal.json()["code"]) == (413, "body_too_dense")


@pytest.mark.slow
def test_the_largest_batch_and_wide_rows_are_not_too_dense(api):
    wide = [{f"gene_{at}": 0.25 for at in range(20_000)}] * 60
    for rows in ([[1] * 100] * 10_000, wide):
        body = json.dumps({"rows": rows}, separators=(",", ":"))
        reply = api.post(
            "/streams/999999/batches", content=body, headers={"Content-Type": "application/json"}
        )
        assert reply.status_code == 404


@pytest.mark.slow
def test_without_a_worker_an_export_says_so_and_a_shutdown_answers_those_who_wait(tmp_path, postgres, broker):
    with Site(tmp_path, database_url=postgres.new_database(), broker_url=broker.url, lease_seconds=3) as site:
        api = site.serve().new_user()
        table = ok(api.post(f"/projects/{api.project_id}/datasets", files={"file": ("t.csv", "x\n1\n2\n")}))
        worker = site.add_worker()
        path = f"/datasets/{table['id']}"
        assert ok(api.get(f"{path}?wait=300"))["status"] == "done"
        worker.terminate()
        worker.wait()

        refused = api.get(f"{path}/export")
        assert (refused.status_code, refused.json()["code"]) == (503, "download_no_worker")

        with ThreadPoolExecutor(2) as pool:
            uploads = f"/projects/{api.project_id}/datasets"
            held = pool.submit(api.post, f"{uploads}?wait=500", files={"file": ("u.csv", "x\n3\n4\n")})
            eventually(lambda: len(ok(api.get(uploads))["items"]) == 2)
            site.web.terminate()
            assert ok(held.result())["status"] == "queued"
        assert site.web.wait(60) == 0
