"""Warn of numbers that may be no amounts: codes for a missing value, and codes that name something."""

from collections import defaultdict

import numpy as np

from intan.arrays import Floats
from intan.messages import phrase
from intan.tables.grid import MOST_NAMES_KEPT
from intan.tables.roles import Roles

# Codes of one length go together, as in 98 for "refused" and 99 for "not known".
_FAMILIES = [
    (9, 8),
    (99, 98, 97, 88, 77),
    (999, 998, 997, 888, 777, 999.9),
    (9999, 9998, 8888),
    (99999,),
    (999999,),
]
_FAMILIES += [(-1,), (-9, -8, -7), *(tuple(-code for code in family) for family in _FAMILIES[1:])]
WIDE = 1_000  # Among so many columns, some would meet a weaker test by chance.
MISSING_CODES = {code: family for family in _FAMILIES for code in family}

MISSING_CODE = phrase(
    "table_gap_code",
    "The value {value:d} lies far from the others in {names:q}. If it marks a gap, add it to the gap words.",
)


def warn_of_missing_codes(roles: Roles) -> None:
    found, wide = defaultdict(list), len(roles.columns) > WIDE
    for at, column in enumerate(roles.columns):
        if column.role == "feature" and (column.low in MISSING_CODES or column.high in MISSING_CODES):
            cells = roles.grid.cells[:, at]
            ends = [end for end in (column.low, column.high) if end is not None and end in MISSING_CODES]
            others = cells[
                ~np.isin(cells, [code for end in ends for code in MISSING_CODES[end]]) & ~np.isnan(cells)
            ]
            for code in dict.fromkeys(code for end in ends for code in MISSING_CODES[end]):
                if _stands_apart(code, int((cells == code).sum()), others, wide):
                    found[code].append(column.name)
    for code, names in sorted(found.items()):
        roles.grid.warnings.append(MISSING_CODE(value=code, names=names[:MOST_NAMES_KEPT]))


def _stands_apart(code: float, count: int, others: Floats, wide: bool) -> bool:
    if not count or len(others) < 2:
        return False
    distance, spread = float(np.abs(others - code).min()), float(np.ptp(others))
    if wide:
        return abs(code) > 90 and distance > 3 * spread and (count > 1 or code < 0 <= float(others.min()))
    if code == -1:  # Unlike a scale of -1, 0 and 1.
        return count > 2 and bool(others.min() >= 0) and spread > 10
    if code < 0 <= others.min():
        return count > 1 or distance > 3 * spread
    if 0 < code < 10:  # Beside a short scale.
        return (
            count > 2
            and others.max() <= 5
            and bool((others % 1 == 0).all())
            and len(np.unique(others)) > spread
        )
    return (count > 1 and distance > 3 * spread) or (count > 2 and distance > spread / 2)


CODES_AS_AMOUNTS = phrase(
    "table_codes_as_amounts",
    "A few long numbers repeat in {names:q}. If they are codes, make the column categorical.",
)


def warn_of_codes_as_amounts(roles: Roles) -> None:
    found = []
    for at, column in enumerate(roles.columns):
        if column.type == "numeric" and (column.low or 0) >= 10_000 and roles.is_free(at):
            values = np.unique(roles.grid.cells[:1000, at])
            values = values[~np.isnan(values)]
            few = 2 < len(values) <= min(len(roles.grid.cells) / 5, 50)
            alike = few and (values % 1 == 0).all() and len(set(np.log10(values).astype(int))) == 1
            if (
                alike
                and (values % 10 != 0).mean() >= 0.5
                and column.name not in (roles.grid.options.types or ())
            ):
                found.append(column.name)
    if found:
        roles.grid.warnings.append(CODES_AS_AMOUNTS(names=found[:MOST_NAMES_KEPT]))
