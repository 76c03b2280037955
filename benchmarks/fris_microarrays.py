"""The FRiS classifiers on three gene tables: honestly, with shuffled labels, and with a leak."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.held_out_accuracy import accuracies, percent_right, rows_with_mean
from benchmarks.measure import print_table
from benchmarks.supervised_tables import MICROARRAYS, halves, table
from intan import catalogue
from intan.arrays import Floats, Ints
from intan.methods.preparation.steps import RankScaler

SPLITS = 30
SHUFFLES = 10
DEFAULTS = ("fris_auto", "fris_committee")
METHODS = (*DEFAULTS, "fris_grad", "fris_subspace", "fris_agent", "linear_svm", "random_forest")


def leaky_grad(X: Floats, y: Ints) -> float:
    """Features are chosen on all rows; only the stolps are rebuilt in each split."""
    ranks = RankScaler().fit_transform(X)
    chosen = ranks[:, catalogue.create("fris_grad").fit(ranks, y).features_]
    return np.mean(
        [percent_right(catalogue.create("fris_stolp"), split) for split in halves(chosen, y, SPLITS)]
    )


def main() -> None:
    honest, shuffled = {}, {}
    rng = np.random.default_rng(0)
    for name in MICROARRAYS:
        X, y = table(name)
        honest[name] = np.append(accuracies(METHODS, halves(X, y, SPLITS)), leaky_grad(X, y))
        splits = (next(halves(X, rng.permutation(y), 1, seed)) for seed in range(SHUFFLES))
        shuffled[name] = accuracies((*DEFAULTS, "majority"), splits)
    print_table("Accuracy, per cent", ["Table", *METHODS, "fris_grad, leaky"], rows_with_mean(honest))
    print_table("With shuffled labels", ["Table", *DEFAULTS, "majority"], rows_with_mean(shuffled))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
