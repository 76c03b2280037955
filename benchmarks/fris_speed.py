"""The FRiS methods' time and memory, beside a random forest, numpy and scikit-learn's selector."""

import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from benchmarks.measure import cpu_seconds, print_table
from benchmarks.supervised_tables import halves, shifted, table
from intan import catalogue
from intan.arrays import Floats, Ints
from intan.methods.selection.search import single_scores

SELECTOR_FEATURES = 200  # scikit-learn's time is proportional to the features, and is scaled up from these.


def fits_beside_a_forest(title: str, X: Floats, y: Ints, keys: tuple[str, ...], rounds: int) -> None:
    models = {"random forest, 100 trees": RandomForestClassifier(random_state=0)}
    models |= {key: catalogue.create(key) for key in keys}
    # Taking turns exposes all of them to the same load on the machine.
    turns = [[cpu_seconds(partial(model.fit, X, y), 1) for model in models.values()] for _ in range(rounds)]
    seconds = np.min(turns, axis=0)
    print_table(
        title, ["Method", "Seconds", "To the forest"], zip(models, seconds, seconds / seconds[0], strict=True)
    )


def numpy_step(X: Floats, y: Ints, block: int) -> Floats:
    """Fs with k = 1 for every feature, a block of features at a time."""
    scores = []
    for start in range(0, X.shape[1], block):
        classes = [X[y == label, start : start + block] for label in (0, 1)]
        across = (classes[0][:, None] - classes[1]) ** 2
        means = []
        for side, values in enumerate(classes):
            within = (values[:, None] - values) ** 2
            within[np.diag_indices(len(values))] = np.inf
            own, rival = np.sqrt(within.min(axis=1)), np.sqrt(across.min(axis=1 - side))
            means.append(((rival - own) / np.maximum(rival + own, 1e-300)).mean(axis=0))
        scores.append(np.mean(means, axis=0))
    return np.concatenate(scores)


def forward_step(X: Floats, y: Ints) -> None:
    np.testing.assert_allclose(single_scores(X, y, "fs"), numpy_step(X, y, 256), atol=1e-3)
    selector = SequentialFeatureSelector(KNeighborsClassifier(1), n_features_to_select=1)
    seconds = {
        "compiled kernel": cpu_seconds(lambda: single_scores(X, y, "fs"), 20),
        "numpy, best block size": min(
            cpu_seconds(partial(numpy_step, X, y, size)) for size in (32, 128, 512)
        ),
        "scikit-learn's sequential selector": cpu_seconds(
            lambda: selector.fit(X[:, :SELECTOR_FEATURES], y), 1
        )
        * (X.shape[1] / SELECTOR_FEATURES),
    }
    rows = [
        (name, f"{value:.4f}", f"{value / seconds['compiled kernel']:,.1f}")
        for name, value in seconds.items()
    ]
    print_table("One forward step over 51 × 12,600", ["Way", "Seconds", "To the kernel"], rows)


def stolp_cost(rows: int) -> tuple[float, int, int]:
    """Seconds, stolps and the whole process's peak megabytes."""
    X, y = shifted(20, 10, 0.5)(np.random.default_rng(0), rows)
    model = catalogue.create("fris_stolp").fit(X[:50], y[:50])
    seconds = cpu_seconds(lambda: model.fit(X, y), 1)
    return seconds, len(model.stolp_indices_), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def stolp_growth() -> None:
    sizes = (2500, 5000, 10_000, 20_000)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        costs = list(fresh.map(stolp_cost, sizes))
    rows = [(size, *cost, 1e9 * cost[0] / size**2) for size, cost in zip(sizes, costs, strict=True)]
    print_table("fris_stolp on 20 features", ["Rows", "Seconds", "Stolps", "Peak MB", "ns per m²"], rows)


def main() -> None:
    stolp_growth()
    X, y = table("prostate")
    keys = ("fris_committee", "fris_subspace", "fris_agent", "fris_grad", "fris_auto")
    fits_beside_a_forest("One fit on prostate, 102 × 12,600", scale(X), y, keys, rounds=6)
    half = next(halves(X, y, 1))
    forward_step(np.ascontiguousarray(scale(half.X)), half.y)
    tall = shifted(50, 10, 0.5)(np.random.default_rng(0), 3000)
    fits_beside_a_forest("One fit on 3,000 × 50", *tall, ("fris_auto",), rounds=2)


if __name__ == "__main__":
    main()
