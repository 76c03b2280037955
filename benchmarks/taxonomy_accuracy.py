"""FRiS-Tax against Genie and HDBSCAN, and the rest of its family."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.preprocessing import scale

from benchmarks import clustering_sets
from benchmarks.clustering_sets import LabelledSet, public_sets
from benchmarks.measure import print_table, run_parts
from benchmarks.taxonomy_shapes import SHAPES, draw
from benchmarks.taxonomy_unseen import UNSEEN
from intan import catalogue
from intan.arrays import Floats, Ints
from intan.methods.clustering.genie import Genie
from intan.methods.taxonomy.fris_tax import FRiSTax
from intan.notices import collected_notices

FRESH_SEEDS = range(100, 103)  # The weights of FRiS-Tax were fitted on seeds below 20.
REAL_SETS = ("iris", "wine", "wdbc", "ecoli")
HEADER = ["k given", "By links alone", "Genie", "k found", "By links alone", "HDBSCAN"]
BY_LINKS = catalogue.get("fris_tax").first_defaults


def hdbscan(points: Floats) -> Ints:
    """Each row left out as noise is a cluster of its own."""
    labels = HDBSCAN(min(15, len(points)), copy=True).fit_predict(points)
    return np.where(labels < 0, len(labels) + np.arange(len(labels)), labels)


def scores(table: LabelledSet) -> list[float]:
    def ours(n_clusters: int | None) -> list[float]:
        return [table.ari(FRiSTax(n_clusters, **each).fit_predict(table.points)) for each in ({}, BY_LINKS)]

    genie = table.ari(Genie(table.n_clusters).fit_predict(table.points))
    return [*ours(table.n_clusters), genie, *ours(None), table.ari(hdbscan(table.points))]


def report(title: str, results: dict[str, Sequence[float]]) -> None:
    results["Mean"] = np.mean(list(results.values()), axis=0).tolist()
    print_table(title, ["Table", *HEADER], [[name, *row] for name, row in results.items()])


def public() -> None:
    report("Public sets", {name: scores(table) for name, table in public_sets().items()})


def _battery(title: str, shapes: Mapping[str, Any]) -> None:
    results = {}
    for name in shapes:
        tables = (draw(name, seed, shapes) for seed in FRESH_SEEDS)
        results[name] = np.mean([scores(LabelledSet(scale(X), y)) for X, y in tables], axis=0).tolist()
    report(title, results)


def held_back() -> None:
    _battery("Generators never used in fitting", UNSEEN)


def tuning() -> None:
    _battery("Generators used in fitting", SHAPES)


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
        run_parts(public, held_back, tuning, family)


if __name__ == "__main__":
    main()
