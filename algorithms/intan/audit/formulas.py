"""Columns from which a numeric target follows so exactly that one was probably computed from the other."""

from itertools import combinations

import numpy as np

from intan.arrays import Floats, Ints, mean_and_spread
from intan.audit.giveaways import BY_CHANCE, FEW_VALUES, MOST_GIVEAWAYS, ROWS_TRIED, cut_sign
from intan.audit.sheet import Sheet, codes_of, quantiles, unexplained
from intan.data import FindingCode

# The share of the target's variance that may be left, by one column and by a few together.
LEFT_BY_ONE, LEFT_BY_SEVERAL = 1e-3, 1e-4
FEWEST_ROWS = 20
MOST_TERMS = 5
MOST_TRIED = 200
PAIRED = 60
COLUMNS_AT_ONCE = 2_000


def formulas(sheet: Sheet, units: Ints | None) -> list[tuple[FindingCode, list[int]]]:
    """``units`` numbers the rows' objects, of each of which one row is tried."""
    assert sheet.values is not None
    rows = np.random.default_rng(0).permutation(sheet.labelled)
    if units is not None:
        rows = rows[np.sort(np.unique(units[rows], return_index=True)[1])]
    rows = rows[:ROWS_TRIED]
    if len(rows) < FEWEST_ROWS:
        return []
    target, features = sheet.values[rows], _closest(sheet, rows)
    numeric = [at for at in features if sheet.types[at] == "numeric"]
    found: list[tuple[FindingCode, list[int]]] = []
    for at in sorted(features):
        if at in numeric and _follows(sheet.cells[rows, at], target):
            found.append(("copy", [at]))
        elif _is_band(sheet.cells[rows, at], target, len(features)):
            found.append(("cut", [at]))
    if len(found) > MOST_GIVEAWAYS:  # As the channels of a spectrum all follow a concentration.
        return []
    rest = [at for at in numeric if all([at] != columns for _, columns in found)]
    cells = sheet.cells[rows[:, None], np.array(rest, dtype=np.intp)]
    terms = _terms(cells, target) or _terms(np.log(cells), np.log(target))
    return [*found, ("joint", sorted(rest[at] for at in terms))] if terms else found


def _standard(cells: Floats) -> Floats:
    mean, spread = mean_and_spread(cells, constant=np.inf)
    return np.nan_to_num((cells - mean) / spread)


def _closest(sheet: Sheet, rows: Ints) -> list[int]:
    """The features that go most with the target come first."""
    assert sheet.values is not None
    features, rows = np.array(sheet.having("feature"), dtype=np.intp), rows[:500]
    ranks = quantiles(sheet.values[rows])
    blocks = np.split(features, range(COLUMNS_AT_ONCE, len(features), COLUMNS_AT_ONCE))
    closeness = np.concatenate([ranks @ _standard(sheet.cells[rows[:, None], block]) for block in blocks])
    return features[np.argsort(-np.abs(closeness), kind="stable")[:MOST_TRIED]].tolist()


def _follows(column: Floats, target: Floats) -> bool:
    """In other units, or through any rising or falling function."""
    known = ~np.isnan(column)
    both = np.column_stack([column[known], target[known]])
    if known.sum() < max(FEWEST_ROWS, len(column) / 2):
        return False
    ranks = np.column_stack([quantiles(each) for each in both.T])
    straight, ranked = (1 - _standard(each).prod(axis=1).mean() ** 2 for each in (both, ranks))
    # One huge row makes any two columns look like a line, so the ranks must agree too.
    return bool(ranked < LEFT_BY_ONE / 2 or (straight < LEFT_BY_ONE and ranked < 0.05))


def _is_band(column: Floats, target: Floats, tried: int) -> bool:
    """Whether its few values are ranges of the target, such as cheap and dear."""
    known = ~np.isnan(column)
    codes = codes_of(column[known])
    if known.mean() < 0.5 or not 0 < codes.max() < FEW_VALUES:
        return False
    return cut_sign(target[known], codes, np.log(tried / BY_CHANCE)) == "cut"


def _terms(cells: Floats, target: Floats) -> list[int]:
    """A few columns of which the target is a weighted sum: in logarithms, a product or a ratio."""
    finite = np.isfinite(cells) & np.isfinite(target)[:, None]
    usable = np.flatnonzero(finite.mean(axis=0) >= 0.9)
    if len(usable) < 2:
        return []
    both = np.column_stack([cells[:, usable], target])
    Z = _standard(np.where(np.isfinite(both), both, np.nan))
    pairs = np.array(list(combinations(range(min(len(usable), PAIRED)), 2)))
    first, second = pairs.T
    r = Z.T @ Z / len(Z)
    one, other, shared = r[-1, first], r[-1, second], r[first, second]
    explained = (one**2 + other**2 - 2 * one * other * shared) / np.maximum(1 - shared**2, 1e-9)
    team = pairs[explained.argmax()].tolist()  # A difference of like columns goes with neither alone.

    def left(members: list[int]) -> float:
        rows = Z[finite[:, usable[members]].all(axis=1)]
        misses = unexplained(rows[:, members], rows[:, -1:])
        typical = np.median(np.abs(misses)) / np.median(np.abs(rows[:, -1] - np.median(rows[:, -1])))
        return float(np.fmax(misses.var() / rows[:, -1].var(), min(typical**2 / 10, 1)))

    while not left(team) < LEFT_BY_SEVERAL:
        if len(team) >= min(MOST_TERMS, len(usable), len(Z) // 8):
            return []
        rest = unexplained(Z[:, team], Z)
        gains = (rest[:, -1] @ rest[:, :-1]) ** 2 / np.maximum((rest[:, :-1] ** 2).sum(axis=0), 1e-6)
        gains[team] = -1
        team.append(int(gains.argmax()))
    for member in list(team):
        if len(team) > 1 and left([each for each in team if each != member]) < LEFT_BY_SEVERAL:
            team.remove(member)
    return usable[team].tolist() if len(team) > 1 else []
