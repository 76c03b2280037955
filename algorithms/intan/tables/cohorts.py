"""Which of a table's columns and rows are described, and how, given their roles and the audit's findings."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import Audit
from intan.explore.cohort import Cohort
from intan.statistics.bootstrap import stretches
from intan.tables.names import positive_of_two
from intan.tables.schema import Column

SOUND = ("id", "group", "order", "sequence", "repeats")  # Findings that cast no doubt on their columns.


def cohort_of(columns: Sequence[Column], values: Floats, groups: Ints | None, audit: Audit) -> Cohort:
    """Whole numbers that take two values, such as 0 and 1, become a category."""
    kept = [at for at, column in enumerate(columns) if column.type != "text" and column.type != "date"]
    rows = np.arange(len(values)) if audit.made_up is None else np.flatnonzero(~audit.made_up)
    columns, cells = [columns[at] for at in kept], np.asfortranarray(values[:, kept])
    levels = {at: column.levels for at, column in enumerate(columns) if column.levels}
    for at, column in enumerate(columns):
        low, high = column.low or 0, column.high or 0
        if at not in levels and column.role != "target" and high - low == 1 and low % 1 == 0:
            codes = cells[:, at] - low
            if not np.nan_to_num(codes % 1).any():
                cells[:, at], levels[at] = codes, [f"{low:.0f}", f"{high:.0f}"]
    if audit.made_up is not None:
        cells = cells[rows]
    suspects = {name for each in audit.findings if each.code not in SOUND for name in each.columns}
    target = next((at for at, column in enumerate(columns) if column.role == "target"), None)
    doubted = frozenset(at for at, column in enumerate(columns) if column.name in suspects and at != target)
    positive = None
    if target is not None and len(levels.get(target, ())) == 2:
        positive = positive_of_two(levels[target], [np.sum(cells[:, target] == code) for code in (0, 1)])
    units = groups if audit.repeats is None else audit.repeats
    order = (rows if audit.order is None else audit.order[rows]).astype(np.float64)
    in_time = units is None and audit.found("order")
    return Cohort(
        names=[column.name for column in columns],
        cells=cells,
        levels=levels,
        described=[
            at for at, each in enumerate(columns) if each.role in ("feature", "site") or at in doubted
        ],
        doubted=doubted,
        target=target,
        positive=positive,
        units=None if units is None else units[rows],
        stretches=stretches(order) if in_time else None,
    )
