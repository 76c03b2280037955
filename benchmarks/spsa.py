"""SPSA clustering: inertia against k-means, resistance to noise, one-pass speed and drift."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.datasets import make_blobs

from benchmarks.clustering_sets import LabelledSet, public_sets
from benchmarks.measure import cpu_seconds, print_table
from intan.arrays import Floats
from intan.methods.clustering.geometry import inertia, radius
from intan.methods.spsa.clustering import NOISES, SPSAClustering, shuffled_passes

NOISE_SETS = ("s1", "a1", "r15", "d31", "iris")
SEEDS = range(3)
BATCH = 1024


def inertia_ratios(sets: dict[str, LabelledSet]) -> None:
    methods: dict[str, tuple[float, Callable[..., Any]]] = {
        "SPSA": (1, SPSAClustering),
        "SPSA, data × 10⁻⁹": (1e-9, SPSAClustering),
        "SPSA, data × 10⁶": (1e6, SPSAClustering),
        "SPSA, one start": (1, partial(SPSAClustering, n_init=1)),
        "MiniBatchKMeans, five starts": (1, partial(MiniBatchKMeans, n_init=5)),
    }
    ratios: dict[str, list[float]] = {name: [] for name in methods}
    for data in sets.values():
        for seed in SEEDS:
            best = KMeans(data.n_clusters, n_init=10, random_state=seed).fit(data.points).inertia_
            for name, (scale, method) in methods.items():
                centres = method(data.n_clusters, random_state=seed).fit(data.points * scale).cluster_centers_
                ratios[name].append(inertia(data.points, centres / scale) / best)
    rows = [(name, f"{np.mean(values):.4f}", max(values)) for name, values in ratios.items()]
    print_table("Inertia over that of ten-start k-means", ("Method", "Mean", "Worst"), rows)


def finite_differences(points: Floats, start: Floats, noise: Floats, seed: int) -> Floats:
    """SPSA's steps with the gradient measured one coordinate at a time, for comparison."""
    random, (clusters, features) = np.random.RandomState(seed), start.shape
    centres, counts, beta = start.copy(), np.zeros(clusters), SPSAClustering().perturbation * radius(points)
    for order in shuffled_passes(len(points), max(20_000, 500 * start.size), random):
        errors = random.uniform(*noise[0], (len(order), features)) - random.uniform(
            *noise[1], (len(order), features)
        )
        for point, error in zip(points[order], errors, strict=True):
            winner = ((centres - point) ** 2).sum(axis=1).argmin()
            counts[winner] += 1
            rises = 4 * beta * (centres[winner] - point) + error
            centres[winner] -= rises / (2 * beta * (2 * features + counts[winner]))
    return centres


def noise_errors(sets: dict[str, LabelledSet]) -> None:
    rows = []
    for noise in NOISES:
        ours, theirs = np.empty((2, len(NOISE_SETS), len(SEEDS)))
        for position, name in enumerate(NOISE_SETS):
            points, clusters = sets[name].points, sets[name].n_clusters
            best = KMeans(clusters, n_init=30, random_state=0).fit(points)
            centres, spread = best.cluster_centers_, best.inertia_ / len(points)
            for seed in SEEDS:
                shift = np.random.default_rng(seed).normal(size=centres.shape)
                start = centres + 0.3 * shift * np.sqrt(spread / points.shape[1])
                model = SPSAClustering(clusters, init=start, noise=noise, random_state=seed).fit(points)
                rival = finite_differences(points, start, np.array(NOISES[noise]) * 10 * spread, seed)
                for errors, found in ((ours, model.cluster_centers_), (theirs, rival)):
                    errors[position, seed] = np.linalg.norm(found - centres, axis=1).mean() / np.sqrt(spread)
        rows.append((noise or "none", ours.mean(), *ours.mean(axis=1), theirs.mean()))
    print_table("Centre error under noise", ("Noise", "SPSA", *NOISE_SETS, "Finite differences"), rows)


def one_pass(method: Callable[..., Any], clusters: int, points: Floats) -> Floats:
    model = method(clusters, random_state=0)
    for start in range(0, len(points), BATCH):
        model.partial_fit(points[start : start + BATCH])
    return model.cluster_centers_


def speed() -> None:
    methods = SPSAClustering, MiniBatchKMeans, partial(MiniBatchKMeans, compute_labels=False)
    rows = []
    for clusters in (5, 20, 100):
        points, _ = make_blobs(1_000_000, 10, centers=clusters, random_state=0)
        ours, *theirs = (cpu_seconds(partial(one_pass, method, clusters, points)) for method in methods)
        inertias = [inertia(points, one_pass(method, clusters, points)) for method in methods[:2]]
        rows.append((clusters, ours, *(ours / seconds for seconds in theirs), inertias[0] / inertias[1]))
    header = ("k", "SPSA, CPU s", "Time over MiniBatchKMeans", "The same without labels", "Inertia over its")
    print_table("One pass over 1,000,000 × 10 in batches of 1,024", header, rows)


def drift() -> None:
    centres = np.array([[0, 0], [10, 0], [0, 10]])
    points = make_blobs(60_000, centers=centres, random_state=0)[0] + np.linspace(0, 3, 60_000)[:, None]
    rows = []
    for memory in (None, 200):
        found = one_pass(partial(SPSAClustering, memory=memory), 3, points)
        rows.append((memory, cdist(centres + 3, found).min(axis=1).mean()))
    print_table("Unit Gaussians moving 4.2 over 60,000 rows", ("Memory", "Final centre error"), rows)


def wild_readings() -> None:
    rows, places = [], np.arange(50, 10_000, 100)
    for wild in ((9999, 0), (25, 0), (17, 0)):
        shifts = []
        for seed in range(5):
            clean = make_blobs(10_000, centers=[[0, 0], [10, 0], [0, 10]], random_state=seed)[0]
            ends = [
                one_pass(SPSAClustering, 3, each) for each in (clean, np.insert(clean, places, wild, axis=0))
            ]
            shifts.append(cdist(*ends).min(axis=1).max() / np.sqrt(2))
        rows.append((str(wild), max(shifts)))
    print_table("One wild row in a hundred", ("The row", "Largest shift of a centre, in radii"), rows)


def main() -> None:
    sets = public_sets()
    speed()
    inertia_ratios(sets)
    noise_errors(sets)
    drift()
    wild_readings()


if __name__ == "__main__":
    main()
