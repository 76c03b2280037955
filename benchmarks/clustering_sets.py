"""The 18 public clustering sets, under one protocol."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from benchmarks.measure import public_data
from intan import catalogue
from intan.arrays import Floats, Ints


@dataclass(frozen=True)
class LabelledSet:
    points: Floats
    classes: Ints  # -1 marks noise, which is clustered but not scored.

    @property
    def n_clusters(self) -> int:
        return int(self.classes.max()) + 1

    def ari(self, labels: Ints) -> float:
        scored = self.classes >= 0
        return adjusted_rand_score(self.classes[scored], labels[scored])


def public_sets(*, as_published: bool = False) -> dict[str, LabelledSet]:
    """Sets with more than four features come as z-scores, unless they are wanted as published."""
    sets = {}
    for path in sorted((public_data() / "clustering").glob("*.csv.gz")):
        frame = pd.read_csv(path)
        classes = pd.factorize(frame.pop("class"))[0]
        points = frame.to_numpy(dtype=float)
        sets[path.name.split(".")[0]] = LabelledSet(
            scale(points) if points.shape[1] > 4 and not as_published else points, classes
        )
    return sets


def scores(
    sets: list[LabelledSet], key: str, count_given: bool, **params: object
) -> tuple[float, int, float]:
    """Mean ARI, the number of sets that got their true count, and the CPU seconds of fitting."""

    def fit(data: LabelledSet) -> Any:
        count = {"n_clusters": data.n_clusters} if count_given else {}
        return catalogue.create(key, random_state=0, **count, **params).fit(data.points)

    fit(sets[0])  # So that compiling does not count.
    started = time.process_time()
    pairs = [(data, fit(data)) for data in sets]
    seconds = time.process_time() - started
    ari = float(np.mean([data.ari(model.labels_) for data, model in pairs]))
    return ari, sum(model.n_clusters_ == data.n_clusters for data, model in pairs), seconds
