"""Numbers that may be no amounts: codes for a missing value, and codes that name something."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import phrase
from intan.tables import names
from intan.tables.categories import make_categorical
from intan.tables.grid import MOST_NAMES_KEPT
from intan.tables.numbers import spell_number
from intan.tables.roles import Roles
from intan.tables.schema import Column
from intan.tables.summary import summarise

# Codes of one length go together, as in 98 for "refused" and 99 for "not known". The usual one is first.
_FAMILIES = [(9, 8), (99, 98, 97, 88, 77), (999, 998, 997, 888, 777, 999.9), (9999, 9998, 8888)]
_FAMILIES += [(99999,), (999999,)]
_FAMILIES += [(-1,), (-9, -8, -7), *(tuple(-code for code in family) for family in _FAMILIES[1:])]
MISSING_CODES = {code: family for family in _FAMILIES for code in family}
WIDE = 1_000  # Among so many columns, some would meet a weaker test by chance.
FEWEST_OTHERS = 8
MOST_CODES = 50
LONGEST_SCALE = 10  # In distinct values; more make an amount.

MISSING_CODE = phrase(
    "table_gap_code",
    "The value {value:d} lies far from the others in {names:q}. If it marks a gap, add it to the gap words.",
)
CODE_READ_AS_MISSING = phrase(
    "table_code_read_as_gap",
    "The value {value:d} lies far from the others in {names:q}, and was read as a gap.",
)


class Candidate:
    """A value that is customary as a code, beside its column's other distinct values and their counts."""

    def __init__(
        self, code: float, count: int, levels: Floats, sizes: Ints, *, usual: bool, wide: bool
    ) -> None:
        self.code, self.count, self.levels, self.sizes, self.wide = code, count, levels, sizes, wide
        self.usual = usual  # It is the first of its family, or stands beside that.
        self.distance, self.spread = float(np.abs(levels - code).min()), float(np.ptp(levels))
        self.far = self.distance > 3 * self.spread
        self.on_a_scale = bool((np.diff(levels) == 1).all())
        self.has_wrong_sign = bool(code < 0 <= levels[0])
        # A code in most rows means something, such as "never", that a missing value would erase.
        self.may_be_missing = len(levels) > 1 and bool(sizes.sum() >= max(FEWEST_OTHERS, count + 1))

    def stands_apart(self, count: int) -> bool:
        """Whether it would look like a code if it occurred so often."""
        if self.wide:
            return abs(self.code) > 90 and self.far and (count > 1 or self.has_wrong_sign)
        if self.code == -1:  # Unlike a scale of -1, 0 and 1.
            return count > 2 and self.has_wrong_sign and self.spread > LONGEST_SCALE
        if self.has_wrong_sign:
            return count > 1 or self.far
        if 0 < self.code < 10:
            return count > 2 and self.on_a_scale and self.levels[-1] <= (7 if self.code == 9 else 5)
        return (count > 1 and self.far) or (count > 2 and self.distance > self.spread / 2)

    def is_sure(self) -> bool:
        """By its own column alone."""
        long = not -77 < self.code < 777
        if self.wide:
            return self.far and abs(self.code) >= 77 and self.count > (1 if long else 2)
        if long and (self.usual or self.count > 1) and (self.far or self.has_wrong_sign):
            return True
        if self.has_wrong_sign:
            return self._is_no_negative_amount()
        if 0 < self.code < 10:  # Counts thin out towards their largest value, and scales do not.
            full = self.sizes[-1] >= self.sizes.sum() / 10
            recurs = self.count > 2 or (self.far and full)
            return recurs and self.usual and self.on_a_scale and self.levels[-1] <= 5
        outside = long or self.code > self.levels[-1]
        beyond = self.distance > max(self.spread / 2, 5 * np.diff(self.levels).max())
        recurs = (self.count > 2 and (self.usual or self.on_a_scale)) or (self.far and self.usual)
        return outside and beyond and recurs

    def _is_no_negative_amount(self) -> bool:
        """Set off from the least values, or piled up as the end of a distribution is not."""
        step = float(np.median(np.diff(self.levels[:LONGEST_SCALE])))
        short = len(self.levels) <= LONGEST_SCALE
        if short and self.levels[-1] == -self.code == 1:  # Scaled to run from -1 to 1.
            return False
        if self.count == 1:
            return self.usual and self.distance > max(self.spread / 2, 3 * step)
        if short:
            return self.distance > 2 * step or (self.levels[0] == step == 1 and len(self.levels) > 3)
        return self.distance > 2 * step or step > 1 or self.count > 2 * float(np.median(self.sizes[:5])) + 2


def read_missing_codes(roles: Roles) -> None:
    """A code beyond doubt joins its column's gap words, unless the user gave those. Others are named."""
    grid, given, wide = roles.grid, roles.grid.options.column_gap_words, len(roles.columns) > WIDE
    candidates = [
        (at, each, each.may_be_missing and each.is_sure())
        for at, column in enumerate(roles.columns)
        for each in _candidates(column, grid.cells[:, at], wide)
    ]
    shared = set() if wide else _shared_codes([(each, sure) for _, each, sure in candidates])
    found, guessed = defaultdict(list), defaultdict(list)
    for at, each, sure in candidates:
        column, certain = roles.columns[at], sure or (each.code in shared and _is_apart(each))
        is_year = 0 < each.code < 100 and names.is_year(column.name)  # 1999 beside 2001.
        read = certain and not is_year and given != {} and column.name not in (given or ())
        if certain or each.stands_apart(each.count):
            found[read, each.code].append(column.name)
        if read:
            guessed[column.name].append(spell_number(each.code))
            grid.cells[grid.cells[:, at] == each.code, at] = np.nan
            summarise([column], grid.cells[:, at : at + 1])
    if guessed:
        grid.options = grid.options.model_copy(update={"column_gap_words": (given or {}) | guessed})
    for (read, code), having in sorted(found.items()):
        notice = CODE_READ_AS_MISSING if read else MISSING_CODE
        grid.warnings.append(notice(value=code, names=having[:MOST_NAMES_KEPT]))


def _candidates(column: Column, cells: Floats, wide: bool) -> Iterator[Candidate]:
    ends = [end for end in (column.low, column.high) if end is not None and end in MISSING_CODES]
    if not ends or column.role not in ("feature", "target"):
        return
    levels, sizes = np.unique(cells[~np.isnan(cells)], return_counts=True)
    coded = np.isin(levels, [code for end in ends for code in MISSING_CODES[end]])
    if coded.all():
        return
    # An age of 88 after one of 84 is no code, and brings the others nearer to 99.
    low, high = levels[~coded][[0, -1]]
    among = (low < levels) & (levels <= high + max((high - low) / 2, 1) * (levels > 0))
    coded &= ~among | np.isin(levels, ends)
    counts = dict(zip(levels[coded].tolist(), sizes[coded].tolist(), strict=True))
    for code in filter(counts.get, MISSING_CODES):
        usual = MISSING_CODES[code][0] in levels
        yield Candidate(code, counts[code], levels[~coded], sizes[~coded], usual=usual, wide=wide)


def _is_apart(candidate: Candidate) -> bool:
    return candidate.may_be_missing and candidate.stands_apart(count=3)


def _shared_codes(candidates: list[tuple[Candidate, bool]]) -> set[float]:
    """The file's own: sure in three cells or likely in three columns, and apart in most that they end."""
    evidence: Counter[float] = Counter()
    lead: Counter[float] = Counter()
    for each, sure in candidates:
        evidence[each.code] += each.count if sure else each.may_be_missing and each.stands_apart(each.count)
        lead[each.code] += 1 if sure or _is_apart(each) else -1
    return {code for code in evidence if evidence[code] >= 3 and lead[code] > 0}


CODES_AS_AMOUNTS = phrase(
    "table_codes_as_amounts",
    "A few long numbers repeat in {names:q}. If they are codes, make the column categorical.",
)
CODES_AS_CATEGORIES = phrase(
    "table_codes_as_categories",
    "A few long numbers repeat in {names:q}, and were read as codes. If they are amounts, make the column "
    "numeric.",
)


def read_long_codes(roles: Roles) -> None:
    """As categories, a few recurring amounts lose little; as amounts, codes mislead most methods."""
    grid, found = roles.grid, defaultdict(list)
    for at, column in enumerate(roles.columns):
        if column.type != "numeric" or (column.low or 0) < 10_000 or not roles.is_free(at):
            continue
        if column.name in (grid.options.types or ()) or len(np.unique(grid.cells[:100, at])) > MOST_CODES + 1:
            continue
        values = np.unique(grid.cells[~np.isnan(grid.cells[:, at]), at])
        few = 2 < len(values) <= min(len(grid.cells) / 5, MOST_CODES)
        alike = few and (values % 1 == 0).all() and len(set(np.log10(values).astype(int))) == 1
        if alike and (values % 10 != 0).mean() >= 0.5:
            priced = np.isin(values % 10, (0, 5, 9)).all() or names.is_predicted_amount(column.name)
            measured = column.notation or column.name in grid.types or np.ptp(values) < values[0] / 100
            found[CODES_AS_AMOUNTS if priced or measured else CODES_AS_CATEGORIES].append(column.name)
            if not (priced or measured):
                make_categorical(column, grid.cells[:, at])
                column.low = column.high = None
                summarise([column], grid.cells[:, at : at + 1])
    grid.warnings += [notice(names=having[:MOST_NAMES_KEPT]) for notice, having in found.items()]
