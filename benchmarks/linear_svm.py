"""`linear_svm` against each of scikit-learn's two linear solvers, on a wide and a tall table."""

from functools import partial

from sklearn.datasets import make_classification
from sklearn.svm import SVC, LinearSVC

from benchmarks.measure import cpu_seconds, print_table
from intan.catalogue import create


def main() -> None:
    rows = []
    for shape in ((100, 12_600), (10_000, 20)):
        X, y = make_classification(*shape, n_informative=10, flip_y=0.1, random_state=0)
        models = (create("linear_svm"), SVC(kernel="linear"), LinearSVC())
        ours, *peers = (cpu_seconds(partial(model.fit, X, y), repeats=2) for model in models)
        rows.append([f"{shape[0]:,} × {shape[1]:,}", ours, *(ours / peer for peer in peers)])
    print_table("One fit", ["Table", "CPU seconds", "Ratio to SVC", "Ratio to LinearSVC"], rows)


if __name__ == "__main__":
    main()
