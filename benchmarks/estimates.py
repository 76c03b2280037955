"""The catalogue's cost models: measuring them, and how near their estimates come on real tables."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares
from sklearn.datasets import make_classification

from benchmarks.measure import Row, print_table, public_data, run_parts
from intan import catalogue, read_table
from intan.catalogue import Entry
from intan.catalogue.growth import Growth, Size
from intan.data import PREPARATION, Data
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.timing import TRAINED_SHARE, fit_seconds
from intan.messages import Refusal
from intan.tasks import TASKS

SHAPES = [
    (100, 10, 2),
    (700, 10, 2),
    (700, 80, 2),
    (700, 10, 8),
    (100, 1000, 2),
    (4000, 10, 2),
    (25_000, 10, 2),
]
PATIENCE = 0.3  # Seconds. A method that takes longer is not tried on more rows.


def split_seconds(task_name: str, candidate: Candidate, data: Data) -> float:
    """The CPU time of the first split, as a run spends it."""
    task, plan = TASKS[task_name], Plan(task_name, repeats=1, preparation=PREPARATION, decision=None)
    resampling = task.resampling(data, plan, task.split(data, plan))
    started = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        task.engine.fit_fold(resampling, candidate, 0)
    return time.process_time() - started


def generated(rows: int, columns: int, classes: int) -> Data:
    X, y = make_classification(rows, columns, n_informative=6, n_classes=classes, flip_y=0.03, random_state=0)
    return Data(X, [f"x{at}" for at in range(columns)], y=y, classes=[f"c{at}" for at in range(classes)])


def _timings(entry: Entry) -> Iterator[tuple[Size, float]]:
    task, candidate = entry.task, Candidate(entry.key)
    if entry.task == "selection":
        task, candidate = "classification", Candidate("majority", selector=Step(entry.key))
    split_seconds(task, candidate, generated(60, 10, 2))  # Compiles.
    for rows, columns, classes in SHAPES:
        data = generated(rows, columns, classes)
        if entry.objection(data.meta) or (columns > 100 and not TASKS[task].supervised):
            continue
        seconds = split_seconds(task, candidate, data)
        yield Size(rows * TRAINED_SHARE, columns, classes), seconds
        if seconds > PATIENCE and rows > 1000:
            return


def law(entry: Entry) -> Growth:
    """The exponents are drawn weakly towards those of a linear method."""
    timings, usual = list(_timings(entry)), np.array([1.0, 0.7, 0.3])

    def misfit(point: np.ndarray) -> np.ndarray:
        growth = Growth(*np.exp(point[:2]), *point[2:])
        return np.r_[[np.log(growth(size) / seconds) for size, seconds in timings], 0.2 * (point[2:] - usual)]

    point = least_squares(misfit, np.r_[-4, -3, usual], bounds=([-7, -9, 0.5, 0, 0], [3, 5, 2.5, 2, 2])).x
    return Growth(*(float(f"{each:.2g}") for each in np.exp(point[:2])), *point[2:].round(2).tolist())


def laws() -> None:
    def rows() -> Iterator[Row]:
        for entry in catalogue.entries():
            try:
                found = law(entry)
            except Refusal:  # It needs recordings or times.
                continue
            yield entry.key, *map(str, (found.fixed, found.seconds, found.rows, found.columns, found.classes))

    print_table("Measured cost models", ["Method", "fixed", "seconds", "rows", "columns", "classes"], rows())


def real() -> None:
    """One split of each default method."""
    task, rows = TASKS["classification"], []
    for candidate in task.default_candidates(generated(1000, 10, 2).meta):
        split_seconds(task.name, candidate, generated(60, 10, 2))
    folders = ("classification", "microarray", "large")
    for path in (path for folder in folders for path in sorted((public_data() / folder).glob("*.csv.gz"))):
        data = replace(read_table(path, target="class").data(), groups=None)
        candidates = task.default_candidates(data.meta)
        estimated = sum(fit_seconds(each, data.meta) for each in candidates)
        measured = sum(split_seconds(task.name, each, data) for each in candidates)
        rows.append([path.name.removesuffix(".csv.gz"), estimated, measured, estimated / measured])
    near = sum(0.5 <= row[3] <= 2 for row in rows)
    title = f"CPU seconds of one split: within a factor of two on {near} of {len(rows)} tables"
    print_table(title, ["Table", "Estimated", "Measured", "Ratio"], rows)


def main() -> None:
    run_parts(laws, real)


if __name__ == "__main__":
    main()
