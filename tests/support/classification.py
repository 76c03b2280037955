"""Small tables, and a whole comparison in one call."""

from dataclasses import dataclass

import numpy as np

from intan.data import PREPARATION, Data
from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Conclusion, Result
from intan.evaluation.splits import Splits
from intan.tasks.classification.task import CLASSIFICATION


def data_of(X, y, **rest):
    X, y = np.array(X, dtype=float), np.array(y)
    names = [f"x{number}" for number in range(X.shape[1])]
    return Data(X, names, y=y, classes=list("abcdefghij")[: y.max() + 1], **rest)


def clouds(sizes=(30, 20), features=4, apart=1.5, seed=0, **rest):
    """Gaussian classes whose centres lie ``apart`` along the first feature."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), features))
    X[:, 0] += apart * y
    return data_of(X, y, **rest)


def plan_of(**settings):
    return Plan("classification", **{"repeats": 2, "preparation": PREPARATION} | settings)


def run(data, plan, candidate, splits=None):
    return CLASSIFICATION.run(data, plan, splits or CLASSIFICATION.split(data, plan), candidate)


@dataclass
class Compared:
    splits: Splits
    results: list[Result]
    conclusion: Conclusion

    @property
    def text(self):
        return " ".join(map(str, self.conclusion.verdict.sentences))

    @property
    def findings(self):
        return self.conclusion.findings["classification"]


def compare(data, *candidates, plan=None):
    plan = plan or plan_of()
    given = [Candidate(each) if isinstance(each, str) else each for each in candidates]
    checked = prepared(CLASSIFICATION, plan, given, [data.meta])
    splits = CLASSIFICATION.split(data, plan)
    results = [Result(at, each, run(data, plan, each, splits)) for at, each in enumerate(checked)]
    return Compared(splits, results, CLASSIFICATION.conclude(data, plan, splits, results))
