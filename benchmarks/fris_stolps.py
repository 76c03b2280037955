"""What censoring gains over plain stolps, and which criterion leads AdDel to the best features."""

from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

from benchmarks.held_out_accuracy import percent_right, scaled
from benchmarks.measure import print_table
from benchmarks.supervised_tables import Split, draws, halves, modal, planar_mixture, table
from intan import catalogue

SPLITS = 30
MIXTURES = 10
DRAWS = 20
STOLP_METHODS = {
    "stolp": catalogue.create("stolp"),
    "fris_stolp": catalogue.create("fris_stolp"),
    "fris_censor, peak": catalogue.create("fris_censor", rule="peak"),
    "fris_censor, edit": catalogue.create("fris_censor"),
}
CRITERIA = {
    "Fs, k = 3": ("fs", 3),
    "Fs, k = 1": ("fs", 1),
    "Compactness": ("compactness", 1),
    "RELIEF": ("relief", 1),
    "Silhouette": ("silhouette", 1),
    "1-NN": ("nearest_neighbour", 1),
    "Fisher": ("fisher", 1),
}


def mixtures(flipped: int) -> Iterator[Split]:
    for seed in range(MIXTURES):
        rng = np.random.default_rng(seed)
        for split in halves(*planar_mixture(rng, 500), SPLITS, test_size=0.8):
            split.y[rng.choice(len(split.y), flipped, replace=False)] ^= 1
            yield split


def accuracy_and_stolps(splits: Iterable[Split]) -> list[str]:
    found = [
        [(percent_right(model, split), len(model.stolp_indices_)) for model in STOLP_METHODS.values()]
        for split in (scaled(each, "standard") for each in splits)
    ]
    return [f"{accuracy:.1f} ({stolps:.0f})" for accuracy, stolps in np.mean(found, axis=0)]


def criteria(modes: int) -> list[str]:
    splits = [scaled(split, "standard") for split in draws(modal(40, modes), DRAWS, seed=0)]
    cells = []
    for criterion, k in CRITERIA.values():
        selector = catalogue.create("addel", criterion=criterion, k=k, min_features=4, max_features=4)
        model = make_pipeline(selector, KNeighborsClassifier(1))
        cells.append(f"{np.mean([percent_right(model, split) for split in splits]):.1f}")
    return cells


def main() -> None:
    tasks = {name: halves(*table(name), SPLITS) for name in ("iris", "wine", "breast_cancer")}
    tasks |= {"mixtures": mixtures(0), "mixtures, 10% wrong labels": mixtures(10)}
    rows = ([name, *accuracy_and_stolps(splits)] for name, splits in tasks.items())
    print_table("Accuracy, per cent (stolps)", ["Table", *STOLP_METHODS], rows)
    classes = (("unimodal", 1), ("multimodal", 4))
    print_table(
        "1-NN on four features", ["Classes", *CRITERIA], ([name, *criteria(n)] for name, n in classes)
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
