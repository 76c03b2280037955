"""A table, a plan and its stored splits, read together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED, Data
from intan.evaluation.measures import MEASURES
from intan.evaluation.plan import Plan
from intan.evaluation.results import Measure, Splits
from intan.tasks.classification.measure_phrases import DEFAULT_MEASURE

NEVER_TESTED = -1


def positive_class(data: Data, plan: Plan) -> int | None:
    """The chosen class or else the rarer of two, as a disease or a defect usually is."""
    if plan.positive_class is not None:
        return list(data.classes).index(plan.positive_class)
    present, sizes = np.unique(data.labels[data.labels != UNLABELLED], return_counts=True)
    return int(present[0 if sizes[0] < sizes[1] else 1]) if len(present) == 2 else None


@dataclass(frozen=True)
class Design:
    data: Data
    plan: Plan
    fold: Ints  # Repeats × rows.
    positive: int | None

    @classmethod
    def of(cls, data: Data, plan: Plan, splits: Splits) -> Self:
        """The groups and the positive class are those that the splits settled on."""
        positive = next(iter(splits.arrays["positive"].tolist()), None)
        return cls(
            replace(data, groups=splits.arrays.get("groups")),
            replace(plan, positive_class=None if positive is None else data.classes[positive]),
            splits.arrays["fold"],
            positive,
        )

    @property
    def measure(self) -> Measure:
        return MEASURES[self.plan.measure or DEFAULT_MEASURE]

    @property
    def pooled(self) -> bool:
        """Whether all predictions make one score, to which no test applies."""
        return self.plan.protocol not in ("kfold", "halves")

    @cached_property
    def folds(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def fits(self) -> int:
        """The number of splits over all repeats."""
        return len(self.fold) * self.folds

    @cached_property
    def tested(self) -> Ints:
        """The rows that every repeat tests."""
        return np.flatnonzero(self.fold[0] != NEVER_TESTED)

    @property
    def final_rows(self) -> Ints:
        """The rows of the one model that explains a candidate: all but those of a test table."""
        return (
            next(self.train_test())[1] if self.plan.protocol == "test_table" else np.arange(len(self.data.X))
        )

    @cached_property
    def units(self) -> Ints:
        """For each tested row, the number of its group or its own, from 0."""
        groups = self.data.groups
        return (
            np.arange(len(self.tested))
            if groups is None
            else np.unique(groups[self.tested], return_inverse=True)[1]
        )

    @cached_property
    def blocks(self) -> list[tuple[int, Ints]]:
        """The repeat and the test rows behind each score."""
        if self.pooled:
            return [(0, self.tested)]
        return [
            (repeat, np.flatnonzero(fold == number))
            for repeat, fold in enumerate(self.fold)
            for number in range(self.folds)
        ]

    @cached_property
    def grain(self) -> float:
        """One object's worth of a fold's score. A group is one object for each class that it holds."""
        objects = np.unique(self.units * len(self.data.classes) + self.data.labels[self.tested])
        return self.folds / len(objects)

    def least_spread(self, measure: Measure) -> float:
        return 0.0 if measure.high is None else self.grain * (measure.high - measure.low)

    def train_test(self) -> Iterator[tuple[int, Ints, Ints]]:
        """The repeat, training rows and test rows of each split. Training rows may lack a class."""
        for repeat, fold in enumerate(self.fold):
            for number in range(self.folds):
                test = np.flatnonzero(fold == number)
                barred = self.data.akin_to(test)
                if self.plan.protocol == "test_table" and self.data.test is not None:
                    barred = barred | self.data.test
                yield repeat, np.flatnonzero(~barred), test
