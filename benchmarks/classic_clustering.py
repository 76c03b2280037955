"""The classic and SPSA clusterers on the public sets, with their default parameters."""

import time
import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from algorithms import catalogue
from algorithms.notices import Notice
from benchmarks.clustering_sets import LabelledSet, public_sets
from benchmarks.measure import print_table


def scores(
    sets: list[LabelledSet], key: str, count_given: bool, **params: object
) -> tuple[float, int, float]:
    """Mean ARI, the number of sets that got their true count, and CPU seconds."""

    def judge(data: LabelledSet) -> tuple[float, bool]:
        count = {"n_clusters": data.n_clusters} if count_given else {}
        model = catalogue.create(key, random_state=0, **count, **params).fit(data.points)
        return data.ari(model.labels_), model.n_clusters_ == data.n_clusters

    judge(sets[0])  # So that compiling does not count.
    started = time.process_time()
    agreements, exact = zip(*map(judge, sets), strict=True)
    return float(np.mean(agreements)), sum(exact), time.process_time() - started


def main() -> None:
    warnings.simplefilter("ignore", Notice)
    sets, rows = list(public_sets().values()), []
    families = ("algorithms.clustering.", "algorithms.spsa.")
    entries = [entry for entry in catalogue.entries("clustering") if entry.estimator.startswith(families)]
    linkages = [("agglomerative", {"linkage": name}) for name in ("average", "complete", "single")]
    with threadpool_limits(1):
        yardstick = scores(sets, "kmeans", True)[2]
        for key, params in [(entry.key, {}) for entry in entries] + linkages:
            entry, row = catalogue.get(key), [" ".join([f"`{key}`", *params.values()]), "", "", "", ""]
            if "n_clusters" in entry.defaults:
                ari, _, seconds = scores(sets, key, True, **params)
                row[1:3] = f"{ari:.2f}", f"{seconds / yardstick:.1f}"
            if "finds_k" in entry.capabilities:
                ari, exact, seconds = scores(sets, key, False, **params)
                row[3:] = f"{ari:.2f} ({exact})", f"{seconds / yardstick:.1f}"
            rows.append(row)
    header = ("Method", "ARI, k given", "Time over k-means", "ARI, k found (exact sets)", "Time over k-means")
    print_table("Classic clusterers on the 18 public sets", header, rows)


if __name__ == "__main__":
    main()
