"""From a CSV file to a stored, profiled table, against bare ``pandas.read_csv``; and the web process.

Each reader runs in a fresh process. CPU time leaves imports out; peak memory includes them.
"""

import multiprocessing
import os
import resource
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.measure import cpu_seconds, print_table

SHAPES = [(100_000, 20), (1_000_000, 20), (200, 50_000)]
MEGABYTE = 1 << 20


def write_table(path: Path, rows: int, columns: int) -> None:
    """Normal numbers to four decimals, then a class."""
    random = np.random.default_rng(0)
    line = "%.4f," * (columns - 1) + "%s\n"
    with path.open("w") as file:
        print(*(f"f{at}" for at in range(columns - 1)), "class", sep=",", file=file)
        for row in range(rows):
            file.write(line % (*random.normal(size=columns - 1).tolist(), ("ill", "well")[row % 2]))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def with_pandas(path: Path) -> tuple[float, float]:
    import pandas as pd

    return cpu_seconds(lambda: pd.read_csv(path), repeats=1), peak_megabytes()


def with_intan(path: Path) -> tuple[float, float]:
    """All that the reading job does, the map and the database included."""
    os.environ["INTAN_HOME"] = str(path.with_suffix(".home"))
    from intan.tables.limits import Limits
    from intan.tables.options import ReadingOptions
    from intan.tables.reader import read_file
    from intan_app import features
    from intan_app.core.store.schema import ready_store
    from intan_app.work.datasets.jobs import map_of, store_table

    def job() -> None:
        table = read_file(path, path.name, ReadingOptions(), Limits())
        store_table(table, path.with_suffix(".table"))
        map_of(table)

    features.load()
    ready_store()
    return cpu_seconds(job, repeats=1), peak_megabytes()


def compare_readers(paths: list[Path]) -> None:
    rows = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for path in paths:
            peer_cpu, peer_memory = pool.submit(with_pandas, path).result()
            cpu, memory = pool.submit(with_intan, path).result()
            rows.append(
                [
                    path.stem,
                    cpu,
                    peer_cpu,
                    cpu / peer_cpu,
                    int(memory),
                    int(peer_memory),
                    memory / peer_memory,
                ]
            )
    print_table("Reading", ["Table", "CPU s", "pandas", "Ratio", "Peak MB", "pandas", "Ratio"], rows)
    print(f"\nTen times the rows cost {float(rows[1][1]) / float(rows[0][1]):.1f} times the CPU.")


def in_chromium(address: str, session: str) -> tuple[float, float]:
    """Seconds until the page works, and until its map is drawn, with nothing in the browser's cache."""
    from playwright.sync_api import sync_playwright

    from intan_app.team.accounts.identity import SESSION_COOKIE
    from tests.support.needs import program

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-headless-shell")
        ).new_page()
        page.context.add_cookies([{"name": SESSION_COOKIE, "value": session, "url": address}])
        page.wait_for_timeout(2000)  # The browser finishes starting.
        started = time.perf_counter()
        page.goto(address, wait_until="domcontentloaded")
        opened = time.perf_counter() - started
        page.locator(".plot-container").first.wait_for(state="attached")
        return opened, time.perf_counter() - started


def measure_web(paths: list[Path], folder: Path) -> None:
    from intan_app.team.accounts.identity import SESSION_COOKIE
    from tests.support.site import Site

    with Site(folder) as site, site.serve().new_user() as api:
        api.cookies.set(SESSION_COOKIE, api.session)
        web = psutil.Process(site.web.pid)
        small = api.upload("a,class\n1,x\n2,y\n")
        api.get(f"{site.url}/datasets/{small['id']}")
        start = peak = web.memory_info().rss
        finished = threading.Event()

        def watch() -> None:
            nonlocal peak
            while not finished.wait(0.01):
                peak = max(peak, web.memory_info().rss)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        rows = []
        for path in paths:
            page = f"{site.url}/datasets/{api.upload(path)['id']}"
            seconds = []
            for address in (page, f"{page}?q=f1"):
                started = time.perf_counter()
                api.get(address).raise_for_status()
                seconds.append(time.perf_counter() - started)
            rows.append([path.stem, *seconds, *in_chromium(page, api.session), (peak - start) // MEGABYTE])
        finished.set()
    header = ["Table", "Page, s", "Column search, s", "In Chromium, s", "With its map, s", "Peak growth, MB"]
    print_table("The web process", header, rows)


def main() -> None:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{rows:,} × {columns:,}.csv") for rows, columns in SHAPES]
        for path, shape in zip(paths, SHAPES, strict=True):
            write_table(path, *shape)
        compare_readers(paths)
        measure_web(paths[1:], Path(folder))


if __name__ == "__main__":
    main()
