"""How often the verdict names a winner or claims a signal, and its intervals hold, on simulated tables.

The methods are plain rules, whose folds cost next to nothing; the splits, scores and verdict are IntAn's.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr, ndtri

from benchmarks.measure import print_table, run_parts
from intan.arrays import Floats
from intan.data import PREPARATION, Data
from intan.evaluation.intervals import bootstrapped, with_interval
from intan.evaluation.pairwise import Standings
from intan.evaluation.plan import Candidate, Plan, Validation
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome, Result, Summary, Verdict
from intan.evaluation.task import Task
from intan.evaluation.verdict import verdict
from intan.tasks.classification.comparison import guessing
from intan.tasks.classification.cross_validation import OutOfFold
from intan.tasks.classification.scoring import Predictions
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.regression.scoring import Predictions as Values
from intan.tasks.regression.task import REGRESSION

TABLES, METHODS, FRESH = 200, 6, 5000
KEYS = ("balanced_accuracy", "roc_auc")

Rule = Callable[
    [Floats, Floats, Floats], Floats
]  # From training rows, their targets and new rows to answers.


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


def nearest_mean(X: Floats, y: Floats, new: Floats) -> Floats:
    ill, well = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
    return (new - (ill + well) / 2) @ (ill - well)


def nearest_row(X: Floats, y: Floats, new: Floats) -> Floats:
    distances = cdist(new, X)
    return distances[:, y == 0].min(axis=1) - distances[:, y == 1].min(axis=1)


def least_squares(X: Floats, y: Floats, new: Floats) -> Floats:
    mean = X.mean(axis=0)
    return (new - mean) @ np.linalg.lstsq(X - mean, y)[0] + y.mean()


def three_nearest(X: Floats, y: Floats, new: Floats) -> Floats:
    return y[np.argpartition(cdist(new, X), 3, axis=1)[:, :3]].mean(axis=1)


def two_clouds(rare: float, apart: float, rows: int, random: np.random.Generator) -> Data:
    y = (np.arange(rows) < rare * rows).astype(np.intp)
    X = random.normal(size=(rows, 5)) + apart * np.outer(y, np.eye(5)[0])
    return Data(X, list("abcde"), y=y, classes=["well", "ill"])


def one_slope(skewed: bool, explained: float, rows: int, random: np.random.Generator) -> Data:
    X = random.normal(size=(rows, 5))
    values = np.sqrt(explained) * X[:, 0] + np.sqrt(1 - explained) * random.normal(size=rows)
    return REGRESSION.seen(Data(X, list("abcde"), values=np.exp(0.6 * values) if skewed else values))


def _held(task: Task, rule: Rule, table: Data, fresh: Data, keys: Sequence[str], seed: int) -> list[bool]:
    """Whether the corrected t alone, and then the interval shown, hold the final model's true scores."""
    plan = Plan(task.name, protocol="kfold", seed=seed, preparation=PREPARATION)
    resampling = task.resampling(table, plan, task.engine.split(table, plan))
    X, y, held_out = table.X, table.targets, np.zeros(resampling.fold.shape)
    for split in resampling:
        held_out[split.repeat, split.test] = rule(X[split.train], y[split.train], X[split.test])
    new, candidate = rule(X, y, fresh.X), Candidate("knn")
    if task.numeric:
        outcome = task.engine.score_external(resampling, candidate, held_out)
        true = Values.of(fresh.targets, new, np.arange(len(new))).measured
    else:
        scores = np.stack([-held_out, held_out], axis=-1)
        outcome = task.engine.score_external(resampling, candidate, 1 * (held_out > 0), scores=scores)
        true = Predictions(fresh.labels, 1 * (new > 0), np.c_[-new, new], 2, resampling.positive).measured
    alone = [with_interval(resampling, task.measures[key], outcome.arrays[f"fold_{key}"]) for key in keys]
    shown = [outcome.summary.scores[key] for key in keys]
    return [
        (score.low or 0) <= true(key)[0] <= (score.high or 0)
        for key, score in zip([*keys, *keys], alone + shown, strict=True)
    ]


def intervals() -> None:
    """Each row pools three strengths of signal, a stable and an unstable rule, and its sizes of table."""
    random, rates = np.random.default_rng(0), ("balanced_accuracy", "roc_auc", "sensitivity")
    classes = CLASSIFICATION, rates, (nearest_mean, nearest_row), (0.7, 2, 4)
    numbers = REGRESSION, ("r2", "rmse", "mae"), (least_squares, three_nearest), (0.15, 0.6, 0.95)
    kinds = {
        "Even classes": (*classes, partial(two_clouds, 0.5), (30, 100, 400)),
        "A class of 7%": (*classes, partial(two_clouds, 0.07), (100, 200, 400)),
        "A normal target": (*numbers, partial(one_slope, False), (30, 100, 400)),
        "A log-normal target": (*numbers, partial(one_slope, True), (30, 100, 400)),
    }
    rows = []
    for name, (task, keys, rules, strengths, drawn, sizes) in kinds.items():
        held = [
            _held(task, rule, drawn(strength, size, random), drawn(strength, FRESH, random), keys, seed)
            for rule, strength, size, seed in product(rules, strengths, sizes, range(TABLES // 5))
        ]
        shares = np.mean(held, axis=0).reshape(2, -1).T
        rows += [(name, key, *(f"{each:.0%}" for each in own)) for key, own in zip(keys, shares, strict=True)]
    header = ("Table", "Measure", "The corrected t alone", "The interval shown")
    print_table(f"The 95% interval holds the score on fresh rows, of {len(held)} tables", header, rows)


def main() -> None:
    run_parts(winners, signals, intervals)


if __name__ == "__main__":
    main()
