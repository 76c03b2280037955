"""Errors of the gap fillers with a tenth of the cells hidden, on real tables and generated cubes."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.measure import print_table
from benchmarks.supervised_tables import table
from intan import catalogue
from intan.arrays import Floats, Mask

TABLES = ("iris", "wheat-seeds", "wine", "pima", "breast_cancer")
MASKS, HIDDEN = 5, 0.1
CUBES, OBJECTS, FEATURES, TIMES, RANK, NOISE = 3, 40, 8, 12, 3, 0.1
METHODS: dict[str, Callable[[], Any]] = {
    "Column mean": SimpleImputer,
    "KNNImputer": KNNImputer,
    "IterativeImputer": IterativeImputer,
    "`zet`": partial(catalogue.create, "zet"),
    "`fris_zet`, lines": partial(catalogue.create, "fris_zet", variant="lines"),
    "`fris_zet`": partial(catalogue.create, "fris_zet"),
}


def hidden(truth: Floats, seed: int) -> tuple[Floats, Mask]:
    mask = np.random.default_rng(seed).random(truth.shape) < HIDDEN
    return np.where(mask, np.nan, truth), mask


def rmse(filled: Floats, truth: Floats, mask: Mask) -> float:
    return float(np.sqrt(np.mean((filled - truth)[mask] ** 2)))


def on_tables(tables: list[Floats]) -> None:
    rows, seconds = [], {}
    for name, create in METHODS.items():
        started, errors = time.process_time(), []
        for truth in tables:
            cases = [hidden(truth, seed) for seed in range(MASKS)]
            errors.append(np.mean([rmse(create().fit_transform(X), truth, mask) for X, mask in cases]))
        seconds[name] = time.process_time() - started
        rows.append([name, *errors, np.mean(errors)])
    timed = [[*row, f"{seconds[str(row[0])] / seconds['IterativeImputer']:.2f}"] for row in rows]
    print_table("RMSE in standard deviations", ["Method", *TABLES, "Mean", "Time to IterativeImputer"], timed)


def coverage(tables: list[Floats]) -> None:
    shares = []
    for truth in tables:
        X, mask = hidden(truth, 0)
        values, errors = catalogue.create("fris_zet").fit(X).estimate(X)
        shares.append(np.mean(np.abs(values - truth[mask]) <= 2 * errors))
    print_table("Share of true values within twice the expected error", TABLES, [shares])


def on_cubes() -> None:
    objects, times = np.divmod(np.arange(OBJECTS * TIMES), TIMES)
    errors = []
    for seed in range(CUBES):
        random = np.random.default_rng([seed, 1])
        factors = (random.normal(size=(size, RANK)) for size in (OBJECTS, TIMES, FEATURES))
        cube = np.einsum("or,tr,fr->otf", *factors).reshape(-1, FEATURES)
        truth = scale(cube + random.normal(0, NOISE, cube.shape))
        X, mask = hidden(truth, seed)
        by_time = np.empty_like(X)
        for moment in range(TIMES):
            by_time[times == moment] = catalogue.create("fris_zet").fit_transform(X[times == moment])
        blended = catalogue.create("zet_3d").fit_transform(X, groups=objects, times=times)
        long = catalogue.create("fris_zet").fit_transform(X)
        errors.append([rmse(filled, truth, mask) for filled in (blended, by_time, long)])
    header = ["`zet_3d`", "`fris_zet`, each time apart", "`fris_zet`, the long table"]
    print_table("RMSE on generated cubes", header, [np.mean(errors, axis=0).tolist()])


def main() -> None:
    whole = (table(name)[0] for name in TABLES)
    tables = [scale(X[~np.isnan(X).any(axis=1)]) for X in whole]
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        on_tables(tables)
        coverage(tables)
        on_cubes()


if __name__ == "__main__":
    main()
