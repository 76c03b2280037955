"""FRiS-Tax against Genie and HDBSCAN, its test for a clear gap, and the rest of its family."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from genieclust import Genie
from sklearn.cluster import HDBSCAN
from sklearn.preprocessing import scale

from benchmarks import clustering_sets
from benchmarks.clustering_sets import LabelledSet, public_sets
from benchmarks.measure import print_table, run_parts
from benchmarks.taxonomy_shapes import SHAPES, STRUCTURELESS, blobs, draw, rings
from benchmarks.taxonomy_unseen import UNSEEN
from intan import catalogue
from intan.arrays import Floats, Ints
from intan.methods.taxonomy.fris_tax import FRiSTax
from intan.notices import collected_notices

FRESH_SEEDS = range(100, 103)  # The weights of FRiS-Tax were fitted on seeds below 20.
REAL_SETS = ("iris", "wine", "wdbc", "ecoli")
HEADER = ["FRiS-Tax, k given", "Genie, k given", "FRiS-Tax, k found", "HDBSCAN 5", "HDBSCAN 15"]


def hdbscan(points: Floats, least_size: int) -> Ints:
    """Each row left out as noise is a cluster of its own."""
    labels = HDBSCAN(min(least_size, len(points)), copy=True).fit_predict(points)
    return np.where(labels < 0, len(labels) + np.arange(len(labels)), labels)


def scores(table: LabelledSet, seeds: Iterable[int] = (0,)) -> list[float]:
    def ours(n_clusters: int | None) -> float:
        models = (FRiSTax(n_clusters, random_state=seed) for seed in seeds)
        return float(np.mean([table.ari(model.fit_predict(table.points)) for model in models]))

    padded = np.pad(table.points, ((0, 0), (0, int(table.points.shape[1] == 1))))  # Genie needs two columns.
    genie = table.ari(Genie(n_clusters=table.n_clusters).fit_predict(padded))
    return [
        ours(table.n_clusters),
        genie,
        ours(None),
        *(table.ari(hdbscan(table.points, n)) for n in (5, 15)),
    ]


def report(title: str, results: dict[str, Sequence[float]]) -> None:
    results["Mean"] = np.mean(list(results.values()), axis=0).tolist()
    print_table(title, ["Table", *HEADER], [[name, *row] for name, row in results.items()])


def public() -> None:
    sets = public_sets()
    report("Public sets", {name: scores(table, range(3)) for name, table in sets.items()})
    standardised = {name: LabelledSet(scale(table.points), table.classes) for name, table in sets.items()}
    report("Public sets, all standardised", {name: scores(table) for name, table in standardised.items()})


def battery() -> None:
    for title, shapes in (
        ("Generators used in fitting", SHAPES),
        ("Generators never used in fitting", UNSEEN),
    ):
        tables = {name: [LabelledSet(*draw(name, seed, shapes)) for seed in FRESH_SEEDS] for name in shapes}
        report(
            title,
            {name: np.mean([scores(t) for t in drawn], axis=0).tolist() for name, drawn in tables.items()},
        )


def gaps() -> None:
    makers = STRUCTURELESS | {
        "two rings": lambda random, size: np.vstack(rings(random, (2, 3), size // 2)),
        "four blobs": lambda random, size: np.vstack(blobs(random, 2, 6, (4, 5), (size // 4, size // 4))),
        "two blobs in a column": lambda random, size: np.vstack(
            blobs(random, 1, 5, (2, 3), (size // 2, size // 2))
        ),
    }
    sizes, rows = (40, 200, 1000), []
    for name, make in makers.items():
        tables = [[make(np.random.default_rng(seed), size) for seed in range(100, 110)] for size in sizes]
        rows.append(
            [name, *(sum(FRiSTax(random_state=0).fit(scale(X)).clear_gap_ for X in ten) for ten in tables)]
        )
    print_table("Tables of ten with a clear gap", ["Table", *(f"{size:,} rows" for size in sizes)], rows)


def family() -> None:
    sets = public_sets()
    beside_kmeans(list(sets.values()))
    amid_noise([sets[name] for name in REAL_SETS])


def beside_kmeans(sets: list[LabelledSet]) -> None:
    methods = [
        ("kmeans", {}),
        ("fris_tax", {"merge": "original"}),
        *((key, {}) for key in ("fris_cluster", "forel", "skat")),
    ]
    results = {
        " ".join([f"`{key}`", *params.values()]): clustering_sets.scores(sets, key, True, **params)
        for key, params in methods
    }
    yardstick = results["`kmeans`"][2]
    rows = [
        (name, ari, exact, f"{seconds / yardstick:.1f}") for name, (ari, exact, seconds) in results.items()
    ]
    header = ["Method", "Mean ARI", "Sets given k clusters", "Time over k-means"]
    print_table("The rest of the family on the public sets, k given", header, rows)


def amid_noise(sets: list[LabelledSet]) -> None:
    random, rows = np.random.default_rng(0), []
    tables = [np.hstack([scale(each.points), random.normal(size=(len(each.points), 50))]) for each in sets]
    for key in ("kmeans", "nat_class", "fris_sdx", "nat_class_tree", "fris_sdx_tree"):
        pairs = [(each, fitted(key, X, each.n_clusters)) for each, X in zip(sets, tables, strict=True)]
        ari = [each.ari(model.labels_) for each, model in pairs]
        misled = (
            ""
            if key == "kmeans"
            else sum(model.features_.max() >= each.points.shape[1] for each, model in pairs)
        )
        rows.append([f"`{key}`", *ari, np.mean(ari), misled])
    header = ["Method", *REAL_SETS, "Mean", "Sets where noise was chosen"]
    print_table("ARI on four real sets with 50 noise features, k given", header, rows)


def fitted(key: str, X: Floats, n_clusters: int) -> Any:
    return catalogue.create(key, n_clusters=n_clusters, random_state=0).fit(X)


def main() -> None:
    with collected_notices():
        run_parts(public, battery, gaps, family)


if __name__ == "__main__":
    main()
