"""Which known cells are hidden, and in which round. Each is hidden once, a tenth of them at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from intan.arrays import Floats, Ints, Mask, mean_and_spread
from intan.data import Data
from intan.evaluation.plan import Plan
from intan.evaluation.protocols import audited
from intan.evaluation.splits import Splits
from intan.messages import Refusal, counted, phrase
from intan.methods.imputation.base import sampled_rows
from intan.tasks.imputation.task import ROUNDS

FEWEST_KNOWN = 5
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 3000, 200, 30_000
MOST_NAMED = 50
CONSTANT = 1.1  # Values to an object, in a column that a few slips keep from being constant within each.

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
    columns = np.sort(random.permutation(usable)[:MOST_COLUMNS])
    table, units = data.X[np.ix_(sample, columns)], None if plan.as_released else _units(data, sample)
    own = ~np.isnan(table) & (_originals(table, units) == np.arange(len(sample))[:, None])
    own &= own.sum(axis=0) >= FEWEST_KNOWN
    if not own.any():
        raise Refusal(TOO_FEW_CELLS(limit=FEWEST_KNOWN))
    cells = random.permutation(np.argwhere(own))[:MOST_CELLS]
    # Rounds take the cells in turn, column by column, so that none takes much of any one.
    rows, features = cells[np.argsort(cells[:, 1], kind="stable")].T
    total = int(known.sum(axis=0)[scorable].sum() - (~np.isnan(table) & ~own).sum())
    notices = [CELLS_SAMPLED(sample=len(rows), cells=total)] if len(rows) < total else []
    empty = known.sum(axis=0) == 0
    for remark, features_meant in (
        (CATEGORIES_BY_MODE, [at for at in data.levels if not (empty[at] or known[:, at].all())]),
        (EMPTY_COLUMNS, np.flatnonzero(empty).tolist()),
    ):
        if names := [data.feature_names[at] for at in features_meant[:MOST_NAMED]]:
            notices.append(remark(names=names, count=len(features_meant)))
    arrays = {"sample": sample, "rows": rows, "features": columns[features]}
    return Splits(arrays if units is None else arrays | {"units": units}, notices)


def _units(data: Data, sample: Ints) -> Ints | None:
    """Each sampled row's object, if there are several and the table's groups or repeats tie rows together."""
    repeats = audited(data).repeats
    units = data.groups if repeats is None else repeats
    return None if units is None or not np.ptp(units[sample]) else units[sample]


def _originals(table: Floats, units: Ints | None) -> Ints:
    """For each cell, the first row that holds the same measurement, which would give it away.

    That is an exact copy of its row or, in a column of the objects' constants, any row of its object.
    """

    def firsts(*keys: Floats | Ints) -> Ints:
        keyed = np.nan_to_num(np.column_stack(keys), nan=np.inf)
        _, first, which = np.unique(keyed, axis=0, return_index=True, return_inverse=True)
        return first[which]

    if units is None:
        return np.broadcast_to(np.arange(len(table))[:, None], table.shape)
    originals = np.repeat(firsts(units, table)[:, None], table.shape[1], axis=1)
    for at, cells in enumerate(table.T):
        equal, known = firsts(units, cells), ~np.isnan(cells)
        if len(np.unique(equal[known])) <= CONSTANT * len(np.unique(units[known])):
            originals[:, at] = equal
    return originals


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
    units: Ints | None  # The object of each row of ``table``, if some have several.

    @classmethod
    def of(cls, data: Data, splits: Splits) -> Self:
        sample, rows, features = (splits.arrays[name] for name in ("sample", "rows", "features"))
        scales = mean_and_spread(data.X)[1]
        return cls(sample, data.X[sample], rows, features, scales, splits.arrays.get("units"))

    @property
    def truth(self) -> Floats:
        return self.table[self.rows, self.features]

    def misses(self, restored: Floats) -> Floats:
        """In standard deviations."""
        return np.abs(restored - self.truth) / self.scales[self.features]

    def rounds(self) -> Iterator[tuple[Ints, Floats]]:
        """The cells of each round, and the table without them and their copies."""
        columns, places = np.unique(self.features, return_inverse=True)
        originals = _originals(self.table[:, columns], self.units)
        for first in range(min(ROUNDS, len(self.rows))):
            cells, table = np.arange(first, len(self.rows), ROUNDS), self.table.copy()
            hidden = np.zeros(originals.shape, dtype=bool)
            hidden[self.rows[cells], places[cells]] = True
            table[:, columns] = np.where(np.take_along_axis(hidden, originals, 0), np.nan, table[:, columns])
            yield cells, table
