"""How often the verdict names a winner or claims a signal, on thousands of simulated tables.

The methods are class-mean rules, whose folds cost one product; the splits, scores and verdict are IntAn's.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.measure import print_table, run_parts
from intan.arrays import Floats
from intan.data import PREPARATION, Data
from intan.evaluation.intervals import bootstrapped, with_interval
from intan.evaluation.pairwise import Standings
from intan.evaluation.plan import Candidate, Plan, Validation
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome, Result, Summary, Verdict
from intan.evaluation.verdict import verdict
from intan.tasks.classification.comparison import guessing
from intan.tasks.classification.cross_validation import OutOfFold
from intan.tasks.classification.task import CLASSIFICATION

TABLES, METHODS = 200, 6
KEYS = ("balanced_accuracy", "roc_auc")


class Study:
    """One design of two classes, whose splits serve all its tables."""

    def __init__(self, sizes: tuple[int, int], protocol: Validation = "kfold") -> None:
        copies = 2 if protocol == "test_table" else 1
        self.y = np.tile(np.repeat([0, 1], sizes), copies)
        rows = np.arange(len(self.y))
        data = Data(rows[:, None] * 1.0, ["x"], y=self.y, classes=["a", "b"], test=rows >= sum(sizes))
        plan = Plan("classification", protocol=protocol, repeats=5, preparation=PREPARATION)
        self.resampling: Resampling = CLASSIFICATION.resampling(data, plan, CLASSIFICATION.split(data, plan))
        self.splits = list(self.resampling)
        members = np.array([np.isin(rows, split.train) for split in self.splits]).T
        ill, well = (members * (self.y == label)[:, None] for label in (1, 0))
        self.ill, self.well = ill / ill.sum(axis=0), well / well.sum(axis=0)
        self.baseline = self._result(METHODS, Candidate("majority"), np.zeros((len(rows), len(self.splits))))

    def judged(self, views: Sequence[Floats]) -> Verdict:
        """Each method is the nearest class mean in its own view of the table."""
        results = []
        for number, X in enumerate(views):
            ill, well = X.T @ self.ill, X.T @ self.well
            margins = X @ (ill - well) - (ill**2 - well**2).sum(axis=0) / 2
            results.append(self._result(number, Candidate("nearest_centroid"), margins))
        return verdict(Standings(self.resampling, [*results, self.baseline], guessing(self.resampling)))

    def _result(self, number: int, candidate: Candidate, margins: Floats) -> Result:
        resampling = self.resampling
        own = np.zeros(resampling.fold.shape)
        for at, split in enumerate(self.splits):
            own[split.repeat, split.test] = margins[split.test, at]
        found = OutOfFold((own > 0).astype(np.intp), np.stack([-own, own], axis=-1))
        by_fold = found.fold_scores(resampling, *KEYS)
        scores = {key: with_interval(resampling, resampling.measures[key], by_fold[key]) for key in KEYS}
        outcome = Outcome(Summary(scores), {f"fold_{key}": by_fold[key] for key in KEYS})
        predictions = partial(found.predictions, resampling, 0, resampling.tested)
        return Result(number, candidate, bootstrapped(resampling, outcome, lambda w: predictions(w).measured))


def like_methods(study: Study, shared: float, lead: float, random: np.random.Generator) -> list[Floats]:
    """Each sees one marker, good for 0.75, with its own part of the noise. The first is ``lead`` better."""
    common = random.normal(size=len(study.y))
    noises = np.sqrt(shared) * common + np.sqrt(1 - shared) * random.normal(size=(METHODS, len(study.y)))
    apart = 2 * ndtri(0.75 + lead * (np.arange(METHODS) == 0))
    return list((noises + apart[:, None] * (study.y - 0.5))[..., None])


def unlike_methods(study: Study, features: int, apart: float, random: np.random.Generator) -> list[Floats]:
    X = random.normal(size=(len(study.y), features))
    X[:, 0] += apart * study.y
    bent = np.cos(X @ random.normal(size=(features, 40)) / np.sqrt(features) + random.uniform(0, 6.3, 40))
    return [X, np.sign(X), np.hstack([X, X**2 - 1]), bent, X[:, : features // 2], X[:, ::3]]


def _verdicts(
    study: Study, views: Callable[[np.random.Generator], list[Floats]], tables: int = TABLES
) -> list[Verdict]:
    random = np.random.default_rng(0)
    return [study.judged(views(random)) for _ in range(tables)]


def winners() -> None:
    study, rows = Study((200, 200)), []
    for shared in (0.9, 0.7, 0.0):
        ahead, level = (_verdicts(study, partial(like_methods, study, shared, lead)) for lead in (0.08, 0))
        named = sum(each.kind == "winner" and each.recommended == 0 for each in ahead)
        chosen = sum(each.recommended == 0 for each in ahead)
        lost = sum(0 not in each.in_the_running for each in level)
        rows.append((shared, named, chosen, Counter(each.kind for each in level)["winner"], lost))
    header = (
        "Noise shared",
        "8 points ahead: named",
        "recommended",
        "None ahead: a winner",
        "a given one out",
    )
    print_table(f"Six methods on 400 rows, of {TABLES} tables", header, rows)


def signals() -> None:
    designs: list[tuple[tuple[int, int], int, Validation]] = [
        ((50, 50), 10, "kfold"),
        ((190, 10), 10, "kfold"),
        ((20, 20), 200, "kfold"),
        ((50, 50), 10, "leave_one_out"),
        ((55, 5), 10, "test_table"),
    ]
    rows = []
    for sizes, features, protocol in designs:
        study = Study(sizes, protocol)
        claims = [
            sum(each.recommended is not None for each in _verdicts(study, views, tables))
            for views, tables in (
                (partial(unlike_methods, study, features, 0), TABLES),
                (partial(unlike_methods, study, features, 2), TABLES // 4),
            )
        ]
        rows.append((f"{sizes[0]} + {sizes[1]} rows × {features}, {protocol}", *claims))
    header = ("Table", f"Noise, of {TABLES}", f"One feature of AUC {ndtr(2**0.5):.2f}, of {TABLES // 4}")
    print_table("The verdict claims a signal", header, rows)


def main() -> None:
    run_parts(winners, signals)


if __name__ == "__main__":
    main()
