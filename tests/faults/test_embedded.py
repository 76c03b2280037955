"""One person's server, killed and starved."""

import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil
import pytest
from sqlalchemy import func, select, text

from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob, Chunk
from intan_app.core.jobs import embedded
from intan_app.core.jobs.models import Job
from intan_app.team.accounts.identity import SESSION_COOKIE, csrf_token
from tests.support import needs, samples
from tests.support.services import eventually
from tests.support.site import INTAN, Api, Site, ok

pytestmark = pytest.mark.slow


def forest(trees):
    return {"algorithm": "random_forest", "params": {"n_estimators": trees}}


def scores(experiment):
    return [result["scores"] for result in experiment["results"]]


def under_way(api, experiment):
    eventually(lambda: ok(api.get(f"/experiments/{experiment['id']}"))["results"][0]["steps_done"], 300)


def kill_and_restart(site):
    family = psutil.Process(site.web.pid).children(recursive=True)
    site.web.kill()
    site.web.wait()

    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    eventually(lambda: not any(map(is_alive, family)))
    site.serve()


def test_a_worker_that_dies_is_replaced_and_leaves_no_pipe_open(monkeypatch):
    monkeypatch.setattr(embedded, "WORKER_COMMAND", [sys.executable, "-c", "import sys; sys.stdin.read()"])
    worker = embedded.EmbeddedWorker()
    first = worker._process

    first.kill()
    eventually(lambda: worker.wake() or worker._process is not first)
    worker.stop()

    assert first.stdin.closed


def test_kill_9_in_an_upload_and_in_a_run_loses_nothing(tmp_path):
    # One slot keeps the run one job. Parts are deleted when it ends, and their losses with them.
    with Site(tmp_path, slots=1, lease_seconds=5, job_attempts=20) as site:
        api = site.serve().new_user()
        table = api.upload(samples.patients())

        def count(model):
            with site.store.reading() as db:
                return db.scalar(select(func.count()).select_from(model))

        chunks, whole = count(Chunk), count(Blob)
        with ThreadPoolExecutor(1) as background:
            upload = background.submit(api.upload, b"1,2\n" * 50_000_000)
            eventually(lambda: count(Chunk) > chunks)
            kill_and_restart(site)
        assert isinstance(upload.exception(), httpx2.TransportError)
        assert [each["id"] for each in ok(api.get(f"/projects/{api.project_id}/datasets"))["items"]] == [
            table["id"]
        ]
        with site.store.writing() as db:
            blobs.sweep(db, Blob.id > 0)
        assert (count(Chunk), count(Blob)) == (chunks, whole)

        experiment = api.compare(table, forest(200), wait=0)
        under_way(api, experiment)
        for process in psutil.Process(site.web.pid).children():  # No time to hand the job back.
            process.kill()
        kill_and_restart(site)

        survivor = ok(api.get(f"/experiments/{experiment['id']}?wait=500"))
        assert scores(survivor) == scores(api.compare(table, forest(200), wait=500))
        with site.store.reading() as db:
            assert db.scalar(select(func.max(Job.losses))) >= 1
            assert db.scalar(text("PRAGMA integrity_check")) == "ok"


@pytest.mark.parametrize(
    ("limit", "greedy", "setting"),
    [
        ({"job_seconds": 30}, forest(5000), "INTAN_JOB_SECONDS"),
        ({"job_memory_bytes": 400 * 2**20}, {"algorithm": "agglomerative"}, "INTAN_JOB_MEMORY_BYTES"),
    ],
    ids=["time", "memory"],
)
def test_a_run_over_its_limit_fails_alone_and_says_which(tmp_path, limit, greedy, setting):
    with Site(tmp_path, **limit) as site:
        api = site.serve().new_user()
        if "job_seconds" in limit:
            experiment = api.compare(api.upload(samples.patients()), greedy, "knn", repeats=3)
        else:  # All the distances between 10,000 rows take 400 MB.
            modest = {"algorithm": "kmeans", "params": {"n_clusters": 3}}
            experiment = api.compare(api.upload(samples.blobs(10_000)), greedy, modest, task="clustering")

        stopped, *others = experiment["results"]
        assert setting in stopped["error"]["text"]
        assert {each["status"] for each in (experiment, *others)} == {"done"}


def test_a_full_disk_is_named_and_damages_nothing(tmp_path):
    needs.namespaces()
    (tmp_path / "home").mkdir()
    on_small_disk = tmp_path / "on-small-disk"
    mount = 'mount -t tmpfs -o size=24m none "$INTAN_HOME" && exec "$0" "$@"'
    on_small_disk.write_text(f"#!/bin/sh\nexec unshare -Urm sh -c '{mount}' {shlex.quote(INTAN)} \"$@\"\n")
    on_small_disk.chmod(0o700)
    with Site(tmp_path, program=on_small_disk) as site:
        token = site.serve().sign_in_link.rpartition("/")[2]
        with httpx2.Client(base_url=f"{site.url}/api/v1", timeout=120) as browser:
            ok(browser.post("/welcome", json={"token": token, "name": "Ann", "password": "long enough"}))
            csrf = {"X-CSRF-Token": csrf_token(browser.cookies[SESSION_COOKIE])}
            api = Api(site.url, ok(browser.post("/tokens", json={"name": "test"}, headers=csrf))["token"])
        table = api.upload(samples.patients())
        before, uploads = api.compare(table, "knn"), f"/projects/{api.project_id}/datasets"

        def refusal(rows):
            reply = api.post(
                f"{uploads}?wait=300", files={"file": ("t.csv", "x,y\n" + "1,2\n" * rows)}
            ).json()
            return (reply.get("error") or reply).get("code")

        # Too large to be received, to be stored, and to be unpacked as numbers.
        assert [refusal(rows) for rows in (8_000_000, 4_000_000, 1_000_000)] == ["disk_full"] * 3

        filler = Path(f"/proc/{site.web.pid}/root{tmp_path}/home/filler")
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(24 * 2**20))
        assert refusal(4_000_000) == "disk_full"
        assert ok(api.get(f"/experiments/{before['id']}")) == before
        filler.unlink()

        assert [each["id"] for each in ok(api.get(uploads))["items"] if each["status"] == "done"] == [
            table["id"]
        ]
        assert scores(api.compare(table, "knn")) == scores(before)
