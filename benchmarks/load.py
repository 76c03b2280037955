"""Pages under load, and what a second worker gains. These are wall times, so run it on a quiet machine.

The one argument, 1 by default, scales the lengths of time.
"""

import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.filled_store import fill, first_experiment
from benchmarks.measure import print_table
from tests.support import samples
from tests.support.services import Postgres, Redis, eventually
from tests.support.site import Api, Site, ok

CLIENTS = 20
PAUSE_SECONDS = 1  # A client's mean time between pages.
BATCH = 8
ROUNDS = 3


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


def batches(site: Site, run_seconds: float) -> list[list[object]]:
    """One worker and two by turns, since a machine's speed drifts. Both are left running."""
    api = site.new_user(admin=True)
    site.add_worker()
    table = api.upload(samples.patients())

    def seconds(trees: int, count: int) -> float:
        started = time.perf_counter()
        assert api.compare(table, *forests(trees, count), wait=590)["status"] == "done"
        return time.perf_counter() - started

    fixed = min(seconds(1, 1) for _ in range(2))
    trees = max(1, round(100 * (run_seconds - fixed / 2) / (seconds(100, 1) - fixed)))
    rounds: list[list[object]] = []
    while True:
        one = seconds(trees, BATCH)
        second = site.add_worker()
        eventually(lambda: site.log.read_text().count("is ready") == 2 + len(rounds), 600)
        two = seconds(trees, BATCH)
        rounds.append([BATCH, one / BATCH, one, two, one / two])
        if len(rounds) == ROUNDS:
            return rounds
        second.terminate()
        second.wait()


def main() -> None:
    scale = float(sys.argv[1]) if sys.argv[1:] else 1
    postgres, broker = Postgres(), Redis()
    try:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
            embedded = browse(site.serve(), 60 * scale)
        urls = {"database_url": postgres.new_database(), "broker_url": broker.url}
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder), **urls) as site:
            scaling = batches(site.serve(), 10 * scale)
            team = browse(site, 60 * scale)
    finally:
        broker.stop()
        postgres.close()
    print_table(
        f"{CLIENTS} clients browsing while two jobs run",
        ["Mode", "Pages", "Failed", "Median, ms", "95th percentile, ms", "Slowest, ms"],
        [["Embedded", *embedded], ["Team", *team]],
    )
    print_table(
        "A batch on one-slot workers", ["Runs", "Each, s", "One worker, s", "Two, s", "Ratio"], scaling
    )


if __name__ == "__main__":
    main()
