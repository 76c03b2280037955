"""The number of clusters: the randomized searches against a sweep, and the answer on groups."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.datasets import make_blobs, make_circles

from benchmarks.clustering_sets import public_sets
from benchmarks.measure import Row, print_table, run_parts
from benchmarks.taxonomy_shapes import STRUCTURELESS, draw, rings
from benchmarks.taxonomy_unseen import UNSEEN
from intan.arrays import Floats, Ints
from intan.methods.cluster_count.groups import find_groups
from intan.methods.cluster_count.search import SEARCHES, Trials, jumps, kmeans_clusterer, search_limit

SEARCHES_PER_TABLE = 50
ROUND_SETS = ("s1", "a1", "r15", "d31", "unbalance")
TABLES_OF_SIZE = {50: 15, 200: 11, 1000: 2, 5000: 2}
WITH_GROUPS: dict[str, Callable[[int, int], Floats]] = {
    "Two rings, evenly spaced": lambda rows, seed: make_circles(
        rows, noise=0.05, factor=0.5, random_state=seed
    )[0],
    "Two rings, at random": lambda rows, seed: np.vstack(
        rings(np.random.default_rng(seed), (2, 3), rows // 2)
    ),
    "Two blobs 4 deviations apart": lambda rows, seed: make_blobs(
        rows, centers=[[0, 0], [4, 0]], random_state=seed
    )[0],
}


def separated_gaussians(clusters: int, features: int, seed: int, rows: int = 2000) -> Floats:
    """Unit Gaussians whose centres are at least 6 apart, in a box that grows until they fit."""
    random, side = np.random.default_rng(seed), 6.0
    centres = np.zeros((1, features))
    while len(centres) < clusters:
        centre = random.uniform(-side, side, features)
        if np.linalg.norm(centres - centre, axis=1).min() >= 6:
            centres = np.vstack([centres, centre])
        else:
            side *= 1.005
    return centres[np.arange(rows) % clusters] + random.normal(size=(rows, features))


def search_results(X: Floats, truth: int, seed: int) -> Iterator[tuple[float, float]]:
    """The share of exact answers and the most clusterings made, for the sweep and then for each search.

    The searches of one table share its clusterings, so they differ in their draws alone.
    """
    sweep, limit = Trials(X, kmeans_clusterer(seed)), search_limit(len(X))
    yield float(jumps(sweep, 1, limit).argmax() + 1 == truth), limit

    def remembered(_: Floats, k: int) -> Ints:
        return sweep.labels(k)

    for search in SEARCHES.values():
        runs = [Trials(X, remembered) for _ in range(SEARCHES_PER_TABLE)]
        exact = [search(trials, 100, draw).n_clusters == truth for draw, trials in enumerate(runs)]
        yield float(np.mean(exact)), max(len(trials.partitions) for trials in runs)


def searches() -> None:
    public = public_sets()
    sizes = [(clusters, features) for features in (2, 5, 10) for clusters in (4, 12, 25, 45, 70)]
    batteries = {
        "Generated": [(separated_gaussians(*size, seed), size[0]) for seed, size in enumerate(sizes)],
        "Public": [(public[name].points, public[name].n_clusters) for name in ROUND_SETS],
    }
    rows = []
    for battery, tables in batteries.items():
        results = np.array([list(search_results(*table, seed)) for seed, table in enumerate(tables)])
        for position, method in enumerate(["sweep", *SEARCHES]):
            exact, made = results[:, position].T
            rows.append((battery, method, f"{exact.mean():.0%}", int(made.max())))
    print_table(
        "Searches for the number of clusters", ("Tables", "Method", "Exact", "Most clusterings"), rows
    )


def count(X: Floats, seed: int = 0) -> int:
    groups = find_groups(X, seed=seed)
    return groups.count if groups else 1


def no_groups() -> None:
    rows = []
    for name, make in STRUCTURELESS.items():
        claimed = [
            sum(
                count(make(np.random.default_rng([200 + seed, size]), size), seed) > 1
                for seed in range(tables)
            )
            for size, tables in TABLES_OF_SIZE.items()
        ]
        rows.append((name, *claimed, sum(claimed)))
    sizes = (f"{tables} of {size} rows" for size, tables in TABLES_OF_SIZE.items())
    print_table("Tables without groups in which some are claimed", ("Kind", *sizes, "All"), rows)


def real_groups() -> None:
    sizes = (100, 200, 400)
    rows: list[Row] = [
        (name, *(sum(count(make(size, seed), seed) == 2 for seed in range(100, 120)) for size in sizes))
        for name, make in WITH_GROUPS.items()
    ]
    print_table("Tables of 20 that get two groups", ("Kind", *(f"{size} rows" for size in sizes)), rows)
    rows = [
        (name, data.n_clusters, count(data.points)) for name, data in public_sets(as_published=True).items()
    ]
    print_table("The public sets", ("Set", "Classes", "Groups"), rows)


def held_back() -> None:
    rows, right = [], []
    for name in UNSEEN:
        pairs = [(y.max() + 1, count(X)) for X, y in (draw(name, seed, UNSEEN) for seed in range(100, 103))]
        rows.append((name, *(f"{found} of {truth}" for truth, found in pairs)))
        right += [found == truth for truth, found in pairs]
    print_table(f"Held-back families: {sum(right)} of {len(right)} are right", ("Family", "", "", ""), rows)


def main() -> None:
    run_parts(searches, no_groups, real_groups, held_back)


if __name__ == "__main__":
    main()
