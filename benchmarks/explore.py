"""What Explore and effects cost, whether the true columns lead, and how often noise gives a discovery."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import intan
from benchmarks.measure import cpu_seconds, print_table, public_data, run_parts
from intan.data import PREPARATION
from intan.evaluation.effects.found import Effects
from intan.evaluation.effects.importance import effects
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Result
from intan.explore.associations import associations
from intan.notices import collected_notices, unwatched
from intan.results.explore.context import Explorer
from intan.results.explore.tabs import explore_tabs
from intan.tables.table import Table
from intan.tasks import TASKS
from intan_app.work.datasets.jobs import map_of
from tests.support.cohorts import NOISES, noise

PROSTATE, NHEFS = "microarray/prostate.csv.gz", "studies/nhefs-death.csv.gz"
METHODS = ("logistic", "tree", "knn", "fris_stolp", "fris_auto", "auto")
SIGNED = {"x0": "up", "x1": "down", "x2": "up"}
GENERATED = 10


def _generated(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """The classes lie a deviation apart in each of the ``SIGNED`` columns, and the others are noise."""
    random = np.random.default_rng(seed)
    X, ill = random.normal(size=(rows, columns)), random.random(rows) < 0.4
    X[ill, :3] += [1, -1, 1]
    return pd.DataFrame(X.round(3)).add_prefix("x").assign(**{"class": np.where(ill, "ill", "healthy")})


def _explore(table: Table) -> None:
    """Each tab starts afresh, as its job does."""
    drawn = map_of(table)
    explorer = partial(Explorer, table, map=drawn.map if drawn else None)
    for _title, build in explore_tabs(explorer()).values():
        build(explorer())


def views() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        _generated(100, 50_000).to_csv(widest := Path(folder, "generated.csv"), index=False)
        for path in (public_data() / PROSTATE, widest):
            table, reading = intan.read_table(path), cpu_seconds(partial(intan.read_table, path), 1)
            exploring = cpu_seconds(partial(_explore, table), 2)
            rows.append([path.name, len(table.columns), exploring, exploring / reading])
    print_table("The map and every tab of Explore", ["Table", "Columns", "Seconds", "In readings"], rows)


def _effects(table: Table, method: str) -> tuple[Effects, float]:
    """With their cost, in runs."""
    task, data, candidate = TASKS["classification"], table.data(), Candidate(method)
    plan = Plan("classification", preparation=PREPARATION, decision=None)
    splits, outcomes, found = task.split(data, plan), [], []
    resampling = task.resampling(data, plan, splits)
    with collected_notices():
        task.engine.fit_fold(resampling, candidate, 0, unwatched)  # So that no import counts.
        run = cpu_seconds(lambda: outcomes.append(task.run(data, plan, splits, candidate)), 1)
    result = Result(1, candidate, outcomes[0])
    seconds = cpu_seconds(lambda: found.append(effects(task, resampling, result, unwatched)), 1)
    return found[0], seconds / run


def cost() -> None:
    tables = {name: intan.read_table(public_data() / name) for name in (NHEFS, PROSTATE)}
    rows = ([method, *(_effects(table, method)[1] for table in tables.values())] for method in METHODS)
    print_table("Effects, in runs of 5 × 5 folds", ["Method", *tables], rows)


def signs() -> None:
    tables = {
        columns: [intan.read_table(_generated(300, columns, seed)) for seed in range(GENERATED)]
        for columns in (15, 200)
    }

    def right(method: str, table: Table) -> bool:
        found = _effects(table, method)[0]
        return {each.column: each.direction for each in found.items[:3]} == SIGNED

    rows = (
        [method, *(sum(right(method, table) for table in each) for each in tables.values())]
        for method in ("logistic", "tree", "fris_stolp")
    )
    title = f"Of {GENERATED} tables, those where the three true columns lead with the right signs"
    print_table(title, ["Method", *(f"{columns} columns" for columns in tables)], rows)


def discoveries() -> None:
    random = np.random.default_rng(1)
    fooled = [[(associations(noise(random, kind))[0].q or 0) < 0.05 for _ in range(1000)] for kind in NOISES]
    print_table(
        "Tables of noise with any q under 0.05", NOISES, [[f"{np.mean(each):.1%}" for each in fooled]]
    )


def main() -> None:
    run_parts(views, cost, signs, discoveries)


if __name__ == "__main__":
    main()
