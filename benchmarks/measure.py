"""What every benchmark shares: one thread, timers, the public tables and a printed table.

Run one with ``python -m benchmarks.NAME [PART ...]``.
Speed is always a ratio to a peer measured in the same run.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits

Row = Sequence[object]


def public_data() -> Path:
    if "INTAN_DATA" not in os.environ:
        raise SystemExit("Set INTAN_DATA to the folder of public tables; see docs/benchmarks.md.")
    return Path(os.environ["INTAN_DATA"])


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least one-thread CPU time of ``repeats`` calls, so that compiling and cold caches do not count."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            started = time.process_time()
            work()
            times.append(time.process_time() - started)
    return min(times)


def run_parts(*parts: Callable[[], None]) -> None:
    """Run those named on the command line, or else all, on one thread."""
    by_name = {part.__name__: part for part in parts}
    if unknown := [name for name in sys.argv[1:] if name not in by_name]:
        raise SystemExit(f"There is no part {unknown[0]}. Choose among {', '.join(by_name)}.")
    with threadpool_limits(1):
        for name in sys.argv[1:] or by_name:
            by_name[name]()


def print_table(title: str, header: Sequence[str], rows: Iterable[Row]) -> None:
    """Print a Markdown table, ready for the manual."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)
