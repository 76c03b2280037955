"""The server under load. Most are wall times, so run it on a quiet machine."""

import json
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks.filled_store import fill, first_experiment
from benchmarks.measure import print_table, run_parts
from tests.support import samples
from tests.support.crowds import crowd
from tests.support.services import Postgres, Redis, eventually
from tests.support.site import Api, Site, ok

CLIENTS = 20
PAUSE_SECONDS = 1  # A client's mean time between pages.
MODES = ("Embedded", "Team")
ROUNDS = 3
JSON = {"Content-Type": "application/json"}


@contextmanager
def running(mode: str, *slots: int) -> Iterator[Site]:
    """In team mode, with a worker for each of ``slots``."""
    with ExitStack() as stack:
        urls = {}
        if mode == "Team":
            stack.callback((postgres := Postgres()).close)
            stack.callback((broker := Redis()).stop)
            urls = {"database_url": postgres.new_database(), "broker_url": broker.url}
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(Site(folder, **urls)).serve()
        for count in slots if urls else ():
            site.add_worker(count)
        yield site


def forests(trees: int, count: int) -> list[dict[str, object]]:
    return [
        {"algorithm": "random_forest", "params": {"n_estimators": trees}, "label": str(at)}
        for at in range(count)
    ]


def browse(site: Site, seconds: float) -> list[object]:
    api, cores = site.new_user(admin=True), len(psutil.Process().cpu_affinity())
    experiment = first_experiment(api)
    fill(site.store, experiment["id"], 5000)
    table_id, run_id = experiment["tables"][0]["dataset_id"], experiment["results"][0]["run_id"]
    busy = api.compare({"id": table_id}, *forests(5000, cores), repeats=100, wait=0)
    path = f"/experiments/{busy['id']}"
    eventually(lambda: [run["status"] for run in ok(api.get(path))["results"]].count("running") >= 2)
    pages = ["/", "/history", "/history?q=series+17", f"/projects/{api.project_id}", path]
    pages += [f"/datasets/{table_id}", f"/experiments/{experiment['id']}", f"/runs/{run_id}"]
    for page in pages:
        api.get(site.url + page)
    clients = [Api(site.url, api.token) for _ in range(CLIENTS)]
    deadline = time.monotonic() + seconds

    def visit(number: int) -> list[tuple[float, bool]]:
        chance, visits = random.Random(number), []
        while time.monotonic() < deadline:
            time.sleep(chance.uniform(0, 2 * PAUSE_SECONDS))
            started = time.perf_counter()
            reply = clients[number].get(site.url + chance.choice(pages))
            visits.append((time.perf_counter() - started, not reply.is_success))
        return visits

    with ThreadPoolExecutor(CLIENTS) as pool:
        times, failed = np.array([each for visits in pool.map(visit, range(CLIENTS)) for each in visits]).T
    assert ok(api.get(path))["status"] == "running"
    ok(api.post(f"{path}/cancel"))
    return [
        len(times),
        int(failed.sum()),
        *(round(1000 * each) for each in np.percentile(times, [50, 95, 100])),
    ]


def pages() -> None:
    rows = []
    for mode in MODES:
        with running(mode, 1, 1) as site:
            rows.append([mode, *browse(site, 60)])
    header = ["Mode", "Pages", "Failed", "Median, ms", "95th percentile, ms", "Slowest, ms"]
    print_table(f"{CLIENTS} clients browsing while two jobs run", header, rows)


def crowds() -> None:
    rows = []
    for mode in MODES:
        with running(mode, 2) as site:
            api = site.new_user()
            experiment = api.compare(api.upload(samples.patients(1000)), "logistic", "knn", repeats=2)
            path = f"/experiments/{experiment['id']}"
            for name, count, method, target, body in (
                ("comments", 250, "POST", f"{path}/comments", {"text": "Agreed."}),
                ("exports", 30, "GET", f"{path}/exports/predictions", None),
            ):
                started = time.perf_counter()
                statuses, reads = crowd(api, count, method, target, path, json=body)
                failed, seconds = sum(status >= 400 for status in statuses), time.perf_counter() - started
                rows.append([mode, f"{count} {name}", failed, seconds, len(reads), round(1000 * max(reads))])
    print_table("All at once", ["Mode", "Requests", "Failed", "All, s", "Reads", "Slowest read, ms"], rows)


def growth() -> None:
    """Each request meets a new web process, which has no freed memory to reuse. Linux only."""
    with running("Team", 1) as site:
        api = site.new_user()
        table = api.upload(samples.blobs())
        run = api.compare(table, "logistic", folds=2, repeats=1)["results"][0]
        model = ok(api.post(f"/runs/{run['run_id']}/model?wait=300"))
        predictions = f"/models/{model['id']}/predictions"
        stream = ok(api.post(f"/projects/{api.project_id}/streams", json={"name": "Wide"}))
        requests = {
            "200,000 bad cells": (predictions, {"rows": [{"x": [], "y": []}] * 100_000}),
            "Predictions for 250,000 rows": (
                f"{predictions}?wait=300",
                {"rows": [{"x": 1.5, "y": 2.5}] * 250_000},
            ),
            "200,000 unknown fields": ("/projects", {f"x{at}": 0 for at in range(200_000)}),
            "10 million empty objects": (predictions, {"rows": [{}] * 10_000_000}),
            "A batch of 10,000 × 100": (
                f"/streams/{stream['id']}/batches?wait=0",
                {"rows": [[0.5] * 100] * 10_000},
            ),
        }
        sent = {
            name: api.build_request(
                "POST", path, content=json.dumps(body, separators=(",", ":")), headers=JSON
            )
            for name, (path, body) in requests.items()
        }
        file = {"file": ("large.csv", b"1,2\n" * 25_000_000)}
        sent["An upload"] = api.build_request("POST", f"/projects/{api.project_id}/datasets", files=file)
        rows = []
        for name, request in sent.items():
            site.web.terminate()
            site.web.wait()
            site.serve()
            ok(api.get(f"/datasets/{table['id']}"))
            before, body = (
                psutil.Process(site.web.pid).memory_info().rss,
                int(request.headers["content-length"]),
            )
            Path(f"/proc/{site.web.pid}/clear_refs").write_text("5")  # Forgets the peak so far.
            status = api.send(request).status_code
            peak = 1024 * int(Path(f"/proc/{site.web.pid}/status").read_text().split("VmHWM:")[1].split()[0])
            rows.append(
                [name, status, *(round(each / 1e6, 1) for each in (body, peak - before, 10 * body + 50e6))]
            )
    print_table(
        "The web process's growth", ["Request", "Status", "Body, MB", "Growth, MB", "Allowed, MB"], rows
    )


def workers() -> None:
    """One slow method on one worker and on two, by turns, since a machine's speed drifts."""
    with running("Team", 1) as site:
        api = site.new_user()
        table = api.upload(samples.patients(1000))

        def timed(trees: int) -> tuple[float, object]:
            started = time.perf_counter()
            experiment = api.compare(table, *forests(trees, 1), folds=5, repeats=5, wait=590)
            assert experiment["status"] == "done"
            return time.perf_counter() - started, experiment["results"][0]["scores"]

        timed(1)
        rows = []
        for done in range(ROUNDS):
            one, alone = timed(1000)
            second = site.add_worker()
            eventually(lambda ready=2 + done: site.log.read_text().count("is ready") == ready, 600)
            two, shared = timed(1000)
            second.terminate()
            second.wait()
            rows.append([one, two, one / two, shared == alone])
    print_table(
        "A forest of 1,000 trees on 25 splits", ["One worker, s", "Two, s", "Ratio", "Same scores"], rows
    )


def main() -> None:
    run_parts(pages, crowds, growth, workers)


if __name__ == "__main__":
    main()
