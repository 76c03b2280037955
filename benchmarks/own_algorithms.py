"""What the sandbox adds to each fold: a class uploaded, against the same class built in."""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

from benchmarks.measure import print_table
from intan import catalogue
from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.splits import Splits
from intan.own_algorithms.description import Description
from intan.own_algorithms.exchange import RUNNER
from intan.tasks.classification.task import CLASSIFICATION
from intan_worker.sandbox.box import configured_limits
from intan_worker.sandbox.code import Code

PLAN = Plan("classification")
FOLDS = PLAN.folds * PLAN.repeats
TEMPLATE = (Path(__file__).parents[1] / "examples" / "centroid.py").read_text()
LOGISTIC = "from sklearn.linear_model import LogisticRegression as ALGORITHM"
CASES = [  # Name, source, the class as a catalogue entry names it, the table's shape.
    ("Template", TEMPLATE, "examples.centroid:Centroid", (150, 10)),
    ("Template", TEMPLATE, "examples.centroid:Centroid", (100, 10_000)),
    ("Template", TEMPLATE, "examples.centroid:Centroid", (10_000, 20)),
    ("LogisticRegression", LOGISTIC, "sklearn.linear_model:LogisticRegression", (150, 10)),
]


def built_in(estimator: str, description: Description) -> Candidate:
    entry = catalogue.get("nearest_centroid")
    entry = replace(entry, estimator=estimator, parameters=(), capabilities=description.entry.capabilities)
    return type("BuiltIn", (Candidate,), {"entry": entry})(entry.key)


def run(data: Data, splits: Splits, candidate: Candidate) -> Ints:
    return CLASSIFICATION.run(data, PLAN, splits, candidate).arrays["predicted"]


def run_sandboxed(kind: str, source: str, data: Data, splits: Splits, description: Description) -> Ints:
    """As a job does: the sandbox starts, serves every fold and stops."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.py")).write_text(source)
        with closing(
            Code(kind, configured_limits(), Path(folder), file, file.name, description.title)
        ) as code:
            RUNNER.set(code.answer)
            return run(data, splits, Candidate(description.key, upload=description))


def per_fold(work: Callable[[], Ints]) -> tuple[Ints, Floats]:
    """Its result, and CPU and elapsed seconds for each fold. CPU time includes that of child processes."""
    cpu, elapsed = sum(os.times()[:4]), time.perf_counter()
    result = work()
    return result, np.array([sum(os.times()[:4]) - cpu, time.perf_counter() - elapsed]) / FOLDS


def main() -> None:
    rows = []
    for name, source, estimator, shape in CASES:
        X, y = make_classification(*shape, random_state=0)
        data = Data(X, [f"x{each}" for each in range(shape[1])], y=y, classes=["a", "b"])
        splits, scores = CLASSIFICATION.split(data, PLAN), "probabilities" if source is LOGISTIC else "none"
        description = Description(
            id=1, name=name, version=1, sha256="", kind="python", task=PLAN.task, scores=scores
        )
        peer = partial(run, data, splits, built_in(estimator, description))
        peer()  # A worker has the libraries loaded.
        expected, base = per_fold(peer)
        row = [name, f"{shape[0]:,} × {shape[1]:,}", base[0]]
        for kind in ("bubblewrap", "landlock"):
            predicted, cost = per_fold(partial(run_sandboxed, kind, source, data, splits, description))
            assert np.array_equal(predicted, expected)
            row += (cost - base).tolist()
        rows.append(row)
    added = [f"{kind} adds, {clock}" for kind in ("bubblewrap", "Landlock") for clock in ("CPU", "elapsed")]
    print_table(f"Seconds per fold, over {FOLDS} folds", ["Class", "Table", "Built in, CPU", *added], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
