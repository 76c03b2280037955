"""The number of clusters: the randomized searches against a sweep, "no groups", and the recommendation."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.datasets import make_blobs, make_circles
from sklearn.preprocessing import scale

from benchmarks.clustering_sets import public_sets
from benchmarks.measure import print_table, run_parts
from intan.arrays import Floats, Ints
from intan.methods.cluster_count.quick import quick_count
from intan.methods.cluster_count.search import SEARCHES, Trials, jumps, kmeans_clusterer, search_limit
from intan.methods.cluster_count.structure import find_gaps
from intan.methods.cluster_count.study import count_groups

SEARCHES_PER_TABLE = 50
ROUND_SETS = ("s1", "a1", "r15", "d31", "unbalance")
SQUARE = [[0, 0], [0, 8], [8, 0], [8, 8]]
SHAPES: dict[str, Callable[[int, int], Floats]] = {
    "Uniform square": lambda rows, seed: np.random.default_rng(seed).random((rows, 2)),
    "One correlated Gaussian": lambda rows, seed: np.random.default_rng(seed).multivariate_normal(
        [0, 0], [[1, 0.8], [0.8, 1]], rows
    ),
    "One uniform column": lambda rows, seed: np.random.default_rng(seed).random((rows, 1)),
    "Two rings": lambda rows, seed: make_circles(rows, noise=0.05, factor=0.5, random_state=seed)[0],
    "Four blobs": lambda rows, seed: make_blobs(rows, centers=SQUARE, random_state=seed)[0],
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


def no_groups() -> None:
    sizes = (50, 100, 500, 2000)
    rows = [
        (
            name,
            *(
                sum(not find_gaps(scale(make(size, seed)), seed).clear for seed in range(20))
                for size in sizes
            ),
        )
        for name, make in SHAPES.items()
    ]
    print_table("Tables of 20 that get “no groups”", ("Shape", *(f"{size} rows" for size in sizes)), rows)


def recommendations() -> None:
    exact: dict[str, int] = {}
    rows = []
    for name, data in public_sets().items():
        report = count_groups(data.points)
        choices = {"Recommendation": report.recommended, "Quick choice": quick_count(data.points)}
        for title, choice in (choices | {str(vote.title): vote.choice for vote in report.votes}).items():
            exact[title] = exact.get(title, 0) + (choice == data.n_clusters)
        rows.append((name, data.n_clusters, *choices.values()))
    print_table("The public sets", ("Set", "Classes", "Recommendation", "Quick choice"), rows)
    print_table("Sets of 18 with the exact number", ("Rule", "Sets"), exact.items())


def main() -> None:
    run_parts(searches, no_groups, recommendations)


if __name__ == "__main__":
    main()
