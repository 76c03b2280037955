"""What Explore and effects cost, and how often noise gives a discovery."""

from functools import partial

import numpy as np

import intan
from benchmarks.measure import cpu_seconds, print_table, public_data, run_parts
from intan.evaluation.effects.importance import effects
from intan.evaluation.results import Result
from intan.explore.associations import associations
from intan.notices import unwatched
from intan.results.explore.context import Explorer
from intan.results.explore.tabs import explore_tabs
from intan.tables.table import Table
from intan.tasks import TASKS
from tests.support.cohorts import NOISES, noise

TABLES = ("microarray/prostate.csv.gz", "studies/nhefs-death.csv.gz")
METHODS = ("logistic", "tree", "fris_stolp")


def _explored(table: Table) -> None:
    explorer = Explorer(table)
    for _title, build in explore_tabs(explorer).values():
        build(explorer)


def _effects_to_run(table: Table, method: str) -> float:
    result = intan.compare(table, methods=[method], n_jobs=1, progress=False)
    task, plan, data = TASKS["classification"], result.experiment.plan, table.data()
    splits, outcomes = task.split(data, plan), []
    candidate = next(run.candidate for run in result.experiment.comparisons[0].runs if not run.is_baseline)
    run = cpu_seconds(lambda: outcomes.append(task.run(data, plan, splits, candidate)), 1)
    given = task, task.resampling(data, plan, splits), Result(1, candidate, outcomes[0]), unwatched
    return cpu_seconds(partial(effects, *given), 1) / run


def cost() -> None:
    rows = []
    for name in TABLES:
        table = intan.read_table(path := public_data() / name)
        ratios = [cpu_seconds(partial(_explored, table), 2) / cpu_seconds(partial(intan.read_table, path), 1)]
        ratios += [_effects_to_run(table, method) for method in METHODS]
        rows.append([name, *(f"{ratio:.2f}" for ratio in ratios)])
    print_table("Explore to reading, and effects to their run", ["Table", "Explore", *METHODS], rows)


def discoveries() -> None:
    random = np.random.default_rng(1)
    fooled = [[(associations(noise(random, kind))[0].q or 0) < 0.05 for _ in range(1000)] for kind in NOISES]
    print_table(
        "Tables of noise with any q under 0.05", NOISES, [[f"{np.mean(each):.1%}" for each in fooled]]
    )


def main() -> None:
    run_parts(cost, discoveries)


if __name__ == "__main__":
    main()
