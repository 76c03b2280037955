"""Which known cells are hidden, and in which round. Each is hidden once, a tenth of them at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.arrays import Floats, Ints, Mask
from algorithms.evaluation.imputation import phrases
from algorithms.evaluation.imputation.findings import ROUNDS
from algorithms.evaluation.plan import Plan
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Splits
from algorithms.gaps.base import sampled_rows
from algorithms.messages import Refusal

FEWEST_KNOWN = 5
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 3000, 200, 30_000
MOST_NAMED = 50


def split(problem: Problem, plan: Plan) -> Splits:
    random, known = np.random.default_rng(plan.seed), ~np.isnan(problem.X)
    objects = np.arange(len(known)) if problem.groups is None or problem.times is None else problem.groups
    sample = sampled_rows(objects, MOST_ROWS, plan.seed)
    scorable = _scorable(problem, known)
    usable = scorable[known[np.ix_(sample, scorable)].sum(axis=0) >= FEWEST_KNOWN]
    if not len(usable):
        raise Refusal(phrases.TOO_FEW_CELLS(limit=FEWEST_KNOWN))
    columns = np.sort(random.permutation(usable)[:MOST_COLUMNS])
    cells = random.permutation(np.argwhere(known[np.ix_(sample, columns)]))[:MOST_CELLS]
    # Dealt column by column, so that no round takes much of any one.
    rows, features = cells[np.argsort(cells[:, 1], kind="stable")].T
    total = int(known.sum(axis=0)[scorable].sum())
    notices = [phrases.CELLS_SAMPLED(sample=len(rows), cells=total)] if len(rows) < total else []
    empty = known.sum(axis=0) == 0
    for remark, features_meant in (
        (phrases.CATEGORIES_BY_MODE, [at for at in problem.levels if not (empty[at] or known[:, at].all())]),
        (phrases.EMPTY_COLUMNS, np.flatnonzero(empty).tolist()),
    ):
        if names := [problem.feature_names[at] for at in features_meant[:MOST_NAMED]]:
            notices.append(remark(names=names, count=len(features_meant)))
    return Splits({"sample": sample, "rows": rows, "features": columns[features]}, notices)


def _scorable(problem: Problem, known: Mask) -> Ints:
    varies = np.fmin.reduce(problem.X) < np.fmax.reduce(problem.X)
    return np.setdiff1d(np.flatnonzero(varies & (known.sum(axis=0) >= FEWEST_KNOWN)), list(problem.levels))


@dataclass(frozen=True)
class Hidden:
    sample: Ints  # The rows of the table that take part.
    table: Floats  # Those rows.
    rows: Ints  # Of each hidden cell, in ``table``.
    features: Ints
    scales: Floats  # Every feature's standard deviation in the whole table.

    @classmethod
    def of(cls, problem: Problem, splits: Splits) -> Self:
        sample, rows, features = (splits.arrays[name] for name in ("sample", "rows", "features"))
        scales = np.ma.masked_invalid(problem.X, copy=False).std(axis=0).filled(0)
        return cls(sample, problem.X[sample], rows, features, scales)

    @property
    def truth(self) -> Floats:
        return self.table[self.rows, self.features]

    def misses(self, restored: Floats) -> Floats:
        """In standard deviations."""
        return np.abs(restored - self.truth) / self.scales[self.features]

    def rounds(self) -> Iterator[tuple[Ints, Floats]]:
        """The cells of each round, and the table without them."""
        for first in range(min(ROUNDS, len(self.rows))):
            cells, table = np.arange(first, len(self.rows), ROUNDS), self.table.copy()
            table[self.rows[cells], self.features[cells]] = np.nan
            yield cells, table
