"""Mean test accuracy of catalogue methods, each under its default scaling fitted on the training rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from benchmarks.supervised_tables import Split
from intan import catalogue
from intan.arrays import Floats
from intan.methods.preparation.steps import RankScaler


def scaled(split: Split, scaling: str) -> Split:
    if scaling == "none":
        return split
    scaler = {"standard": StandardScaler, "rank": RankScaler}[scaling]().fit(split.X)
    return split._replace(X=scaler.transform(split.X), test_X=scaler.transform(split.test_X))


def percent_right(model: Any, split: Split) -> float:
    return 100 * model.fit(split.X, split.y).score(split.test_X, split.test_y)


def accuracies(keys: Sequence[str], splits: Iterable[Split]) -> Floats:
    entries = [catalogue.get(key) for key in keys]
    found = []
    for split in splits:
        views = {scaling: scaled(split, scaling) for scaling in {entry.scaling for entry in entries}}
        found.append([percent_right(entry.create(random_state=0), views[entry.scaling]) for entry in entries])
    return np.mean(found, axis=0)


def rows_with_mean(results: Mapping[str, Floats]) -> list[list[str]]:
    rows = {**results, "Mean": np.mean(list(results.values()), axis=0)}
    return [[name, *(f"{value:.1f}" for value in values)] for name, values in rows.items()]
