"""The 18 public clustering sets, under one protocol."""

from dataclasses import dataclass

import pandas as pd
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from algorithms.arrays import Floats, Ints
from benchmarks.measure import public_data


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


def public_sets() -> dict[str, LabelledSet]:
    """Sets with more than four features come as z-scores."""
    sets = {}
    for path in sorted((public_data() / "clustering").glob("*.csv.gz")):
        frame = pd.read_csv(path)
        classes = pd.factorize(frame.pop("class"))[0]
        points = frame.to_numpy(dtype=float)
        sets[path.name.split(".")[0]] = LabelledSet(scale(points) if points.shape[1] > 4 else points, classes)
    return sets
