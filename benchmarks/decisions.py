"""Whether stated reliabilities and a wanted sensitivity come true on new rows, and at what cost."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.measure import cpu_seconds, print_table, run_parts
from intan.data import PREPARATION, Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Result
from intan.notices import collected_notices
from intan.tasks.classification.task import CLASSIFICATION

SHAPES, SEEDS = ("shifted", "correlated", "curved"), (0, 1)
PLAN = Plan("classification", repeats=1, preparation=PREPARATION, decision=None)
FEATURES, POSITIVES = 8, 0.15


def table(shape: str, rows: int, seed: list[int]) -> Data:
    random = np.random.default_rng(seed)
    y = (np.arange(rows) < POSITIVES * rows).astype(np.intp)
    X = random.normal(size=(rows, FEATURES))
    if shape == "correlated":
        X = 0.7 * X + 0.7 * random.normal(size=(rows, 1))
    X[:, :3] += y[:, None] * [1.0, 0.7, 0.5]
    if shape == "curved":
        X[:, 3] *= 1 + y
        X[:, :2] = np.exp(X[:, :2] / 2)
    return Data(X, list(map(str, range(FEATURES))), y=y, classes=["healthy", "ill"])


def candidates() -> list[Candidate]:
    usual = CLASSIFICATION.default_candidates(table("shifted", 1000, [0]).meta)
    return [*usual, Candidate("nearest_centroid"), Candidate("naive_bayes")]


def on_new_rows(candidate: Candidate, shape: str, seed: int) -> list[float]:
    """Stated less true reliability for each answer under the usual rule, and the sensitivity got for 0.9."""
    data, new = (table(shape, rows, [SHAPES.index(shape), seed, rows]) for rows in (1000, 10_000))
    splits = CLASSIFICATION.split(data, PLAN)
    result = Result(1, candidate, CLASSIFICATION.run(data, PLAN, splits, candidate))
    usual, wary = (
        CLASSIFICATION.engine.fit_model(
            CLASSIFICATION.resampling(data, plan, splits), result, candidate.entry.revision
        ).decide(new.X)
        for plan in (PLAN, replace(PLAN, decision={"sensitivity": 0.9}))
    )
    excess = usual.reliability - (usual.labels == new.labels)
    return [
        *(excess[usual.labels == answer].mean() for answer in (0, 1)),
        wary.labels[new.labels == 1].mean(),
    ]


def promises() -> None:
    rows = []
    for candidate in candidates():
        with collected_notices():
            found = np.array([on_new_rows(candidate, shape, seed) for shape in SHAPES for seed in SEEDS])
        worst, got = np.abs(found[:, :2]).max(axis=0).tolist(), found[:, 2]
        rows.append((candidate.algorithm, *worst, float(got.mean()), f"{got.min():.3f} to {got.max():.3f}"))
    header = ("Method", "Worst error, healthy", "Worst error, ill", "Mean sensitivity", "Its range")
    print_table("1,000 training rows, 15% ill; six tables", header, rows)


def more_tables() -> None:
    rows = []
    for key in ("logistic", "knn"):
        found = np.array(
            [on_new_rows(Candidate(key), shape, seed) for shape in SHAPES for seed in range(2, 12)]
        )
        reliable, sensitive = np.abs(found[:, :2]).max(axis=1) <= 0.05, np.abs(found[:, 2] - 0.9) <= 0.05
        rows.append((key, int(reliable.sum()), int(sensitive.sum()), float(found[:, 2].mean())))
    header = ("Method", "Both reliabilities within 0.05", "Sensitivity within 0.05", "Mean sensitivity")
    print_table("Of 30 further tables", header, rows)


def cost() -> None:
    def ratio(candidate: Candidate, rows: int) -> str:
        data = table("shifted", rows, [rows])
        splits = CLASSIFICATION.split(data, PLAN)
        followed, own = (
            cpu_seconds(partial(CLASSIFICATION.run, data, plan, splits, candidate), 2)
            for plan in (PLAN, replace(PLAN, decision="own"))
        )
        return f"{followed / own:.1f}"

    with collected_notices():
        rows = [
            (key, *(ratio(Candidate(key), rows) for rows in (200, 2000)))
            for key in ("logistic", "knn", "fris_stolp", "random_forest")
        ]
    print_table(
        "CPU time, as a multiple of that under the own rule", ("Method", "200 rows", "2,000 rows"), rows
    )


def main() -> None:
    run_parts(promises, more_tables, cost)


if __name__ == "__main__":
    main()
