"""The classic and SPSA clusterers on the public sets, with their default parameters."""

import warnings

from threadpoolctl import threadpool_limits

from benchmarks.clustering_sets import public_sets, scores
from benchmarks.measure import print_table
from intan import catalogue
from intan.notices import Notice


def main() -> None:
    warnings.simplefilter("ignore", Notice)
    sets, rows = list(public_sets().values()), []
    families = ("intan.methods.clustering.", "intan.methods.spsa.")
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
