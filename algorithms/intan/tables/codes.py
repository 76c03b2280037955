"""Numbers that may be no amounts: codes for a missing value, and codes that name something."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats
from intan.messages import phrase
from intan.tables.grid import MOST_NAMES_KEPT
from intan.tables.numbers import spell_number
from intan.tables.roles import Roles
from intan.tables.schema import Column
from intan.tables.summary import summarise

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
FEWEST_OTHERS = 8
MISSING_CODES = {code: family for family in _FAMILIES for code in family}

MISSING_CODE = phrase(
    "table_gap_code",
    "The value {value:d} lies far from the others in {names:q}. If it marks a gap, add it to the gap words.",
)
CODE_READ_AS_MISSING = phrase(
    "table_code_read_as_gap",
    "The value {value:d} lies far from the others in {names:q}, and was read as a gap.",
)


def read_missing_codes(roles: Roles) -> None:
    """A code beyond doubt joins its column's gap words, unless the user gave those. Others are named."""
    grid, given = roles.grid, roles.grid.options.column_gap_words
    found, guessed = defaultdict(list), defaultdict(list)
    for at, column in enumerate(roles.columns):
        for code, sure in list(_codes_in(column, grid.cells[:, at], wide=len(roles.columns) > WIDE)):
            read = sure and given != {} and column.name not in (given or ())
            found[read, code].append(column.name)
            if read:
                guessed[column.name].append(spell_number(code))
                grid.cells[grid.cells[:, at] == code, at] = np.nan
                summarise([column], grid.cells[:, at : at + 1])
    if guessed:
        grid.options = grid.options.model_copy(update={"column_gap_words": (given or {}) | guessed})
    for (read, code), names in sorted(found.items()):
        say = CODE_READ_AS_MISSING if read else MISSING_CODE
        grid.warnings.append(say(value=code, names=names[:MOST_NAMES_KEPT]))


def _codes_in(column: Column, cells: Floats, *, wide: bool) -> Iterator[tuple[float, bool]]:
    """Each code that stands apart from the column's other values, and whether that is beyond doubt."""
    ends = [end for end in (column.low, column.high) if end is not None and end in MISSING_CODES]
    if not ends or column.role not in ("feature", "target"):
        return
    codes = list(dict.fromkeys(code for end in ends for code in MISSING_CODES[end]))
    others = cells[~np.isin(cells, codes) & ~np.isnan(cells)]
    for code in codes:
        count = int((cells == code).sum())
        sure = _is_beyond_doubt(code, count, others, wide)
        if sure or _stands_apart(code, count, others, wide):
            yield code, sure


def _is_beyond_doubt(code: float, count: int, others: Floats, wide: bool) -> bool:
    """99 may be a score, and a code in most rows means something, such as "never", that a gap would erase."""
    if -77 < code < 777 or not 0 < count < len(others) or len(others) < FEWEST_OTHERS or not np.ptp(others):
        return False
    far = bool(np.abs(others - code).min() > 3 * np.ptp(others))
    return far and count > 1 if wide else far or bool(code < 0 <= others.min())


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
            typed = column.name in (roles.grid.options.types or ())
            if alike and (values % 10 != 0).mean() >= 0.5 and not typed:
                found.append(column.name)
    if found:
        roles.grid.warnings.append(CODES_AS_AMOUNTS(names=found[:MOST_NAMES_KEPT]))
