"""Accuracy on the unlabelled rows when only three rows of each class are labelled."""

import numpy as np
from sklearn import semi_supervised
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from benchmarks.measure import print_table
from benchmarks.supervised_tables import table
from intan import catalogue
from intan.arrays import Floats, Ints

DRAWS = 20
LABELS_PER_CLASS = 3
METHODS = ("fris_tdr", "LabelSpreading of scikit-learn", "label_spreading", "1-NN, labelled rows only")


def accuracies(X: Floats, y: Ints, draw: int) -> list[float]:
    rng, given = np.random.default_rng(draw), np.full(len(y), -1)
    for label in np.unique(y):
        given[rng.choice(np.flatnonzero(y == label), LABELS_PER_CLASS, replace=False)] = label
    known = given >= 0
    peer = semi_supervised.LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.8, max_iter=1000)
    learners = (catalogue.create("fris_tdr"), peer, catalogue.create("label_spreading"))
    answers = [learner.fit(X, given).transduction_ for learner in learners]
    answers.append(KNeighborsClassifier(1).fit(X[known], y[known]).predict(X))
    return [100 * (answer == y)[~known].mean() for answer in answers]


def main() -> None:
    tables = {name: table(name) for name in ("iris", "wheat-seeds", "wine", "breast_cancer")}
    tables["two moons"] = make_moons(300, noise=0.1, random_state=0)
    means = [
        np.mean([accuracies(scale(X), y, draw) for draw in range(DRAWS)], axis=0) for X, y in tables.values()
    ]
    rows = [
        [method, *(f"{value:.1f}" for value in (*row, row.mean()))]
        for method, row in zip(METHODS, np.transpose(means), strict=True)
    ]
    print_table("Three labels per class", ["Method", *tables, "Mean"], rows)


if __name__ == "__main__":
    main()
