"""The half-plane rules against Ignatyev's table, and against logistic regression on unseen rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import Row, cpu_seconds, print_table, public_data
from intan.catalogue import create

PUBLISHED = {"Seeds, Kama and Rosa": ("0.1616", "1.0", 2, 0), "Australian": ("0.0088", "0.6176", 96, 84)}


Tables = dict[str, tuple[ArrayLike, ArrayLike]]


def tables() -> Tables:
    seeds = pd.read_csv(public_data() / "uci/wheat-seeds.csv")
    frames = {
        "Australian": pd.read_csv(public_data() / "uci/australian.csv"),
        "Seeds, Kama and Rosa": seeds[seeds["class"] != "Canadian"],
        "Seeds, Kama and Canadian": seeds[seeds["class"] != "Rosa"],
    }
    found = {name: (frame.drop(columns="class"), frame["class"]) for name, frame in frames.items()}
    return found | {"Wisconsin diagnostic": load_breast_cancer(return_X_y=True)}


def reproduction(data: Tables) -> Iterator[Row]:
    for name, published in PUBLISHED.items():
        (rule,) = create("fisher_ldf").fit(*data[name]).explain()
        fisher, interval, at_cut, at_mean = (measured.value for measured in rule.measures)
        yield name, "published", *published
        yield name, "measured", f"{fisher:.5f}", f"{interval:.5f}", at_mean, at_cut


def main() -> None:
    data = tables()
    header = ["Table", "", "Fisher", "Interval", "Errors, mean", "Errors, best cut"]
    print_table("Training on all rows and features", header, reproduction(data))

    methods = {
        "`fisher_ldf`, mean": create("fisher_ldf", threshold="mean"),
        "`fisher_ldf`, best cut": create("fisher_ldf"),
        "`half_plane`": create("half_plane"),
        "Logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
    }
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)
    rows = (
        [name, *(f"{100 * cross_val_score(each, X, y, cv=folds).mean():.1f}" for each in methods.values())]
        for name, (X, y) in data.items()
    )
    print_table("Accuracy on unseen rows, per cent", ["Table", *methods], rows)

    rng = np.random.default_rng(0)
    times = []
    for shape in ((1000, 60), (100, 12_600)):
        X, y = rng.normal(size=shape), np.arange(shape[0]) % 2
        ours, forest = (
            cpu_seconds(partial(create(key).fit, X, y)) for key in ("half_plane", "random_forest")
        )
        times.append([f"{shape[0]:,} × {shape[1]:,}", ours, ours / forest])
    print_table("One `half_plane` fit on noise", ["Table", "CPU seconds", "Ratio to random forest"], times)


if __name__ == "__main__":
    main()
