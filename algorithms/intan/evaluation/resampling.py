"""A table, a plan and its stored splits, read together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intan.arrays import Ints
from intan.audit.sheet import Sheet, quantiles
from intan.data import Data
from intan.evaluation.plan import LEAVING_OUT, Plan
from intan.evaluation.results import Measure
from intan.evaluation.splits import NEVER_TESTED, Split, Splits
from intan.statistics.bootstrap import persistence, stretches

# On noise a score varies more than one fixed model's would when each tested row also trains the models that
# score the others: it has twice the variance. The long tails of the corrected t cover part of that.
WITH_FOLDS, IN_FULL = 1.1, np.sqrt(2)


@dataclass(frozen=True)
class Resampling:
    """Made by ``Task.resampling``. The splits settle the protocol, groups, order and positive class."""

    data: Data
    plan: Plan
    splits: Splits
    measures: Mapping[str, Measure]  # The task's, with its default first.

    @property
    def measure(self) -> Measure:
        return self.measures[self.plan.measure or next(iter(self.measures))]

    @property
    def fold(self) -> Ints:
        """Repeats × rows: the split that tests each row."""
        return self.splits.arrays["fold"]

    @property
    def positive(self) -> int | None:
        name = self.plan.positive_class
        return None if name is None else list(self.data.classes).index(name)

    @property
    def pooled(self) -> bool:
        """Whether all predictions make one score, whose interval then comes from a bootstrap."""
        return self.plan.protocol in (*LEAVING_OUT, "test_table", "time")

    @property
    def overlap_factor(self) -> float:
        """How many times the standard error of one fixed model's score is, since tested rows also train."""
        return IN_FULL if self.plan.protocol in LEAVING_OUT else 1 if self.pooled else WITH_FOLDS

    @cached_property
    def folds(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def fits(self) -> int:
        """The number of splits over all repeats."""
        return len(self.splits)

    @cached_property
    def tested(self) -> Ints:
        """The rows that every repeat tests."""
        return np.flatnonzero(self.fold[0] != NEVER_TESTED)

    @property
    def final_rows(self) -> Ints:
        """The rows of the one model that explains a candidate: all but those of a test table."""
        return self.data.training_rows(self.tested if self.plan.protocol == "test_table" else self.tested[:0])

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
    def drawn_units(self) -> Ints:
        """What a bootstrap draws whole: the units or, where order matters, stretches of time."""
        return self.units if self.data.order is None else stretches(self.data.order[self.tested])

    @cached_property
    def rows_per_event(self) -> float:
        """Where order matters, how many tested rows are worth one independent row.

        Answers are right or wrong for a long spell only if both the target and some feature last. For two
        autoregressions, Bartlett's formula gives (ab + 1) / (a + b) from their own persistences.
        """
        data = self.data
        if data.order is None:
            return 1.0
        rows = self.tested[np.argsort(data.order[self.tested], kind="stable")]
        sheet, labels = Sheet.of(data), data.labels[rows]
        target = (
            quantiles(data.targets[rows]) if data.numeric else 1.0 * (labels == np.bincount(labels).argmax())
        )
        features = sheet.residuals(sheet.measurements().X[rows], rows)
        a, b = persistence(target), max(map(persistence, features.T), default=1.0)
        return (a * b + 1) / (a + b)

    @cached_property
    def test_sets(self) -> list[tuple[int, Ints]]:
        """The repeat and the test rows of each split."""
        return [
            (repeat, np.flatnonzero(fold == number))
            for repeat, fold in enumerate(self.fold)
            for number in range(self.folds)
        ]

    @property
    def blocks(self) -> list[tuple[int, Ints]]:
        """The repeat and the test rows behind each score."""
        return [(0, self.tested)] if self.pooled else self.test_sets

    @cached_property
    def grain(self) -> float:
        """One object's worth of a fold's score. A group is one object for each class that it holds."""
        objects = np.unique(self.units * (len(self.data.classes) + 1) + self.data.labels[self.tested])
        return self.folds / len(objects)

    def least_spread(self, measure: Measure) -> float:
        span = np.inf if measure.high is None else measure.high - measure.low
        return self.grain * span if span < np.inf else 0.0

    def split(self, number: int) -> Split:
        return self.splits.split(self.data, number)

    def __iter__(self) -> Iterator[Split]:
        return map(self.split, range(len(self.splits)))
