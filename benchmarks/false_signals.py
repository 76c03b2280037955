"""How often the verdict claims a signal or a winner in pure noise, with real methods."""

import warnings
from collections import Counter

import numpy as np
from scipy.stats import ttest_rel

from benchmarks.measure import print_table, run_parts
from intan.data import PREPARATION, Data
from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate, Plan, Step
from intan.evaluation.results import Result
from intan.tasks.classification.task import CLASSIFICATION

TABLES_OF_EACH_KIND = 15
CANDIDATES = [
    *map(Candidate, ("knn", "logistic", "linear_svm", "naive_bayes", "fris_stolp")),
    Candidate("nearest_centroid", selector=Step("anova", {"n_features": 5})),
]
# Class sizes in objects, features, rows per object, and how far the classes lie apart.
KINDS = {
    "Noise, 50 + 50 rows × 10": ((50, 50), 10, 1, 0.0),
    "Noise, 20 + 20 rows × 500": ((20, 20), 500, 1, 0.0),
    "Noise, 60 + 25 + 10 rows × 10": ((60, 25, 10), 10, 1, 0.0),
    "Noise, 15 + 15 patients × 3 rows × 40": ((15, 15), 40, 3, 0.0),
    "Signal (best possible 0.77), 50 + 50 rows × 10": ((50, 50), 10, 1, 1.5),
    "Signal (best possible AUC 0.86), 190 + 10 rows × 10": ((190, 10), 10, 1, 1.5),
}


def table(sizes: tuple[int, ...], features: int, copies: int, apart: float, seed: list[int]) -> Data:
    random = np.random.default_rng(seed)
    objects = np.repeat(np.arange(sum(sizes)), copies)
    y = np.repeat(np.arange(len(sizes)), sizes)[objects]
    X = random.normal(size=(sum(sizes), features))[objects] + random.normal(0, 0.05, (len(y), features))
    X[:, 0] += apart * y
    names, classes = list(map(str, range(features))), list("abc")[: len(sizes)]
    return Data(X, names, y=y, classes=classes, groups=objects if copies > 1 else None)


def judged(data: Data, plan: Plan) -> Counter[str]:
    splits = CLASSIFICATION.split(data, plan)
    results = [
        Result(number, candidate, CLASSIFICATION.run(data, plan, splits, candidate))
        for number, candidate in enumerate(prepared(CLASSIFICATION, plan, CANDIDATES, [data.meta]))
    ]
    kind = CLASSIFICATION.conclude(data, plan, splits, results).verdict.kind
    *methods, baseline = (result.outcome.arrays["fold_balanced_accuracy"] for result in results)
    naive = any(own.mean() > baseline.mean() and ttest_rel(own, baseline).pvalue < 0.05 for own in methods)
    return Counter([kind, "naive"] if naive else [kind])


def default_plan() -> None:
    rows = []
    for number, (name, kind) in enumerate(KINDS.items()):
        counts = Counter[str]()
        for seed in range(TABLES_OF_EACH_KIND):
            counts += judged(
                table(*kind, [number, seed]),
                Plan("classification", repeats=5, seed=seed, decision=None, preparation=PREPARATION),
            )
        signals = counts["winner"] + counts["tie"]
        rows.append((name, signals, counts["winner"], counts["naive"]))
    header = (
        f"Tables, {TABLES_OF_EACH_KIND} of each",
        "Verdict claims a signal",
        "Names a winner",
        "Plain paired t claims a signal",
    )
    print_table("Six methods, 5 folds × 5", header, rows)


def main() -> None:
    warnings.filterwarnings("ignore", "Precision loss")  # The plain t-test, on scores that never vary.
    run_parts(default_plan)


if __name__ == "__main__":
    main()
