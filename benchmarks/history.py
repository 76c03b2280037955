"""The server's CPU time for listing the history, against MLflow's.

INTAN_MLFLOW names the ``mlflow`` program, installed in an environment of its own.
Arguments, if given, are the two numbers of runs.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx2
import psutil

from benchmarks.filled_store import fill, first_experiment
from benchmarks.measure import print_table
from tests.support.services import Postgres, eventually, free_port
from tests.support.site import Site, ok

Times = dict[tuple[str, str], list[float]]

FILTERS = {
    "none": {},
    "a common word": {"q": "ЩИТОВИД"},
    "a rare word": {"q": "Series 777-a"},
    "a word that is nowhere": {"q": "unicorn"},
    "a word of methods never used": {"q": "средних"},
    "a tag": {"tag": "paper"},
    "method, task and status": {"method": "knn", "task": "classification", "status": "done"},
}


def cpu_per_call(processes: list[psutil.Process], call: Callable[[], object], calls: int = 50) -> float:
    """The least of three rounds."""

    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())

    rounds = []
    for _ in range(3):
        before = used()
        for _ in range(calls):
            call()
        rounds.append((used() - before) / calls)
    return min(rounds)


def ours(folder: Path, sizes: list[int], postgres: Postgres | None) -> tuple[Times, dict[str, Any]]:
    """The times at each size, and one of the runs listed."""
    times: Times = {}
    with Site(folder, **({"database_url": postgres.new_database()} if postgres else {})) as site:
        api = site.serve().new_user()
        model = first_experiment(api)
        for size in sizes:
            fill(site.store, model["id"], size)
            processes = [psutil.Process(site.web.pid)]
            if postgres:  # The database's own time counts too, as SQLite's does.
                postmaster = int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
                processes += psutil.Process(postmaster).children()
            for path in ("/runs", "/experiments"):
                for name, query in FILTERS.items():
                    call = partial(api.get, path, params=query | {"limit": 100})
                    ok(call())
                    seconds = cpu_per_call(processes, call)
                    times.setdefault((path, name), []).append(seconds)
        return times, ok(api.get("/runs?limit=1&method=knn"))["items"][0]


def mlflow(folder: Path, runs: int, like: dict[str, Any]) -> float:
    """Its runs hold less than ours: the means of the measures, but not their intervals."""
    port, database = free_port(), folder / "mlflow.sqlite"
    command = [os.environ["INTAN_MLFLOW"], "server", "--backend-store-uri", f"sqlite:///{database}"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    server = psutil.Popen(
        command, cwd=folder, env=os.environ | quiet, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}/api/2.0/mlflow", timeout=120) as client:
            metrics = [
                {"key": key, "value": score["mean"] or 0, "timestamp": 0}
                for key, score in like["scores"].items()
            ]
            made = eventually(
                lambda: ok(client.post("/runs/create", json={"experiment_id": "0", "start_time": 0})),
                600,
                httpx2.TransportError,
            )
            logged = {"metrics": metrics, "params": [{"key": "algorithm", "value": like["algorithm"]}]}
            ok(client.post("/runs/log-batch", json={"run_id": made["run"]["info"]["run_id"], **logged}))
            _multiply(database, runs)

            def newest() -> None:
                found = ok(client.post("/runs/search", json={"experiment_ids": ["0"], "max_results": 100}))
                assert len(found["runs"]) == 100

            return cpu_per_call([server, *server.children(recursive=True)], newest, calls=10)
    finally:
        for process in (*server.children(recursive=True), server):
            process.kill()


def _multiply(database: Path, runs: int) -> None:
    ids = [uuid4().hex for _ in range(runs - 1)]
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.row_factory = sqlite3.Row
        for table in ("runs", "params", "tags", "metrics", "latest_metrics"):
            for row in connection.execute(f"SELECT * FROM {table}").fetchall():
                copies = ({**row, "run_uuid": id, "start_time": at} for at, id in enumerate(ids))
                places = ", ".join(f":{name}" for name in dict(row))
                connection.executemany(f"INSERT INTO {table} VALUES ({places})", copies)


def main() -> None:
    few, many = map(int, sys.argv[1:] or (5000, 100_000))
    postgres, peer = Postgres(), 0.0
    try:
        for title, server in (("SQLite", None), ("PostgreSQL", postgres)):
            with tempfile.TemporaryDirectory() as folder:
                times, run = ours(Path(folder), [few, many], server)
                peer = peer or mlflow(Path(folder), few, run)
            print_table(
                f"{title}: CPU ms for the newest 100; MLflow takes {1000 * peer:.0f} ms with {few:,} runs",
                ["List", "Filter", f"{few:,} runs", "÷ MLflow", f"{many:,} runs", f"÷ unfiltered at {few:,}"],
                [
                    [
                        path,
                        name,
                        f"{1000 * small:.1f}",
                        small / peer,
                        f"{1000 * large:.1f}",
                        large / times[path, "none"][0],
                    ]
                    for (path, name), (small, large) in times.items()
                ],
            )
    finally:
        postgres.close()


if __name__ == "__main__":
    main()
