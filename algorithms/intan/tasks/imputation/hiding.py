"""Which known cells are hidden, and in which round. Each is hidden once, a tenth of them at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from intan.arrays import Floats, Ints, Mask, mean_and_spread
from intan.data import Data
from intan.evaluation.plan import Plan
from intan.evaluation.splits import Splits
from intan.messages import Refusal, counted, phrase
from intan.methods.imputation.base import sampled_rows
from intan.tasks.imputation.task import ROUNDS

FEWEST_KNOWN = 5
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 3000, 200, 30_000
MOST_NAMED = 50

TOO_FEW_CELLS = phrase(
    "gaps_too_few_cells",
    "There is too little to hide: comparing gap fillers takes a numeric feature that varies and has at "
    "least {limit} known cells.",
)
CELLS_SAMPLED = phrase(
    "gaps_cells_sampled",
    "Every gap is filled, but errors are measured, and wrong cells looked for, on a random sample: "
    "{sample} of {cells} known cells.",
)
CATEGORIES_BY_MODE = counted(
    "gaps_categories_by_mode",
    "Every method fills {names:q} with its commonest category, so this column is not scored.",
    "Every method fills {names:q} with their commonest categories, so these columns are not scored.",
)
EMPTY_COLUMNS = counted(
    "gaps_empty_columns",
    "{names:q} has no known value and stays empty.",
    "{names:q} have no known values and stay empty.",
)


def split(data: Data, plan: Plan) -> Splits:
    random, known = np.random.default_rng(plan.seed), ~np.isnan(data.X)
    objects = np.arange(len(known)) if data.groups is None or data.times is None else data.groups
    sample = sampled_rows(objects, MOST_ROWS, plan.seed)
    scorable = _scorable(data, known)
    usable = scorable[known[np.ix_(sample, scorable)].sum(axis=0) >= FEWEST_KNOWN]
    if not len(usable):
        raise Refusal(TOO_FEW_CELLS(limit=FEWEST_KNOWN))
    columns = np.sort(random.permutation(usable)[:MOST_COLUMNS])
    cells = random.permutation(np.argwhere(known[np.ix_(sample, columns)]))[:MOST_CELLS]
    # Dealt column by column, so that no round takes much of any one.
    rows, features = cells[np.argsort(cells[:, 1], kind="stable")].T
    total = int(known.sum(axis=0)[scorable].sum())
    notices = [CELLS_SAMPLED(sample=len(rows), cells=total)] if len(rows) < total else []
    empty = known.sum(axis=0) == 0
    for remark, features_meant in (
        (CATEGORIES_BY_MODE, [at for at in data.levels if not (empty[at] or known[:, at].all())]),
        (EMPTY_COLUMNS, np.flatnonzero(empty).tolist()),
    ):
        if names := [data.feature_names[at] for at in features_meant[:MOST_NAMED]]:
            notices.append(remark(names=names, count=len(features_meant)))
    return Splits({"sample": sample, "rows": rows, "features": columns[features]}, notices)


def _scorable(data: Data, known: Mask) -> Ints:
    varies = np.fmin.reduce(data.X) < np.fmax.reduce(data.X)
    return np.setdiff1d(np.flatnonzero(varies & (known.sum(axis=0) >= FEWEST_KNOWN)), list(data.levels))


@dataclass(frozen=True)
class Hidden:
    sample: Ints  # The rows of the table that take part.
    table: Floats  # Those rows.
    rows: Ints  # Of each hidden cell, in ``table``.
    features: Ints
    scales: Floats  # Every feature's standard deviation in the whole table.

    @classmethod
    def of(cls, data: Data, splits: Splits) -> Self:
        sample, rows, features = (splits.arrays[name] for name in ("sample", "rows", "features"))
        scales = mean_and_spread(data.X)[1]
        return cls(sample, data.X[sample], rows, features, scales)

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
