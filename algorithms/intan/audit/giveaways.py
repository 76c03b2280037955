"""Columns from which the class follows so exactly that they were probably written from it."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Literal

import numpy as np
from scipy.special import ndtr, xlogy

from intan.arrays import Floats, Ints, mean_and_spread
from intan.audit.sheet import Sheet, balanced_accuracy, codes_of, crossed, is_whole
from intan.data import FindingCode

Sign = FindingCode | Literal["apart"]

EXACT = 0.97
BY_CHANCE = 0.001
FEWEST_ROWS, ROWS_FOR_A_VALLEY = 24, 40
ROWS_SCREENED = 200
ROWS_TRIED = 4_000
COLUMNS_AT_ONCE = 2_000
MOST_TRIED = 100
MOST_GIVEAWAYS = 6  # Where more columns than this and than classes give the class, it is simply easy.
FEW_VALUES = 10
JITTER = 0.12  # The deviation within which values that lie about the classes' codes are those codes.
PAIRED, TRIPLED = 40, 14  # So many columns are tried in twos and in threes.


def giveaways(sheet: Sheet, units: Ints | None) -> list[tuple[FindingCode, list[int]]]:
    """``units`` numbers the rows' objects. Any column that describes the object fits its class."""
    features, rows = sheet.having("feature"), sheet.balanced_sample(ROWS_TRIED)
    objects = len(rows if units is None else np.unique(units[rows]))
    labels, surprise = codes_of(sheet.labels[rows]), np.log(max(len(features), 1) / BY_CHANCE)
    signs = {
        at: sign
        for at in _screened(sheet, features)
        if (sign := _sign(sheet.cells[rows, at], labels, sheet.types[at] == "numeric", objects, surprise))
    }
    if len(signs) > max(MOST_GIVEAWAYS, sheet.classes):
        emptied = _empty_by_class(sheet, rows, surprise)  # Gaps are no measurements, however many.
        return [("marks", emptied)] if emptied else []
    if list(signs.values()) == ["apart"] and len(features) > 2:
        signs = {at: "copy" if _jitters(sheet.cells[rows, at], labels) else "apart" for at in signs}
    each_once = rows if units is None else rows[np.unique(units[rows], return_index=True)[1]]
    for at in [at for at in features if sheet.types[at] == "numeric" and at not in signs][:MOST_TRIED]:
        if _filled_by_class(sheet.cells[each_once, at], sheet.labels[each_once], surprise):
            signs[at] = "marks"
    # Where several measurements set the classes apart, a narrow valley or whole numbers mean nothing.
    apart = [at for at, sign in signs.items() if sign in ("apart", "numbering")]
    parting = apart + [at for at, sign in signs.items() if sign == "cut"]
    innocent = parting if (apart and parting[1:]) or len(rows) < ROWS_FOR_A_VALLEY else []
    if len(rows) < FEWEST_ROWS:
        innocent = [at for at, sign in signs.items() if sign != "copy"]
    signs = {at: sign for at, sign in signs.items() if sign != "apart" and at not in innocent}
    marks = sorted(at for at, sign in signs.items() if sign == "marks")
    found: list[tuple[FindingCode, list[int]]] = [
        (sign, [at]) for at, sign in sorted(signs.items()) if sign not in ("marks", "apart")
    ]
    if sheet.classes > 2 and marks:  # Such as one flag for each class.
        found.append(("marks", marks))
    else:
        found += [("marks", [at]) for at in marks]
    if not parting and (joint := _joint(sheet, [at for at in features if at not in signs], rows, objects)):
        found.append(("joint", joint))
    return found


def _screened(sheet: Sheet, features: list[int]) -> list[int]:
    """The features by which, in a sample, the rows of some class sort next to each other."""
    rows = sheet.balanced_sample(ROWS_SCREENED)
    labels = codes_of(sheet.labels[rows])
    sizes, together = np.bincount(labels), [np.empty(0)]
    chance = (sizes - 1) / len(rows)
    for start in range(0, len(features), COLUMNS_AT_ONCE):
        block = sheet.cells[rows[None, :], np.array(features[start : start + COLUMNS_AT_ONCE])[:, None]]
        ordered = labels[np.argsort(block, axis=1)]
        column, place = np.nonzero(ordered[:, 1:] == ordered[:, :-1])
        runs = np.bincount(column * len(sizes) + ordered[column, place], minlength=len(block) * len(sizes))
        shares = runs.reshape(len(block), -1) / np.maximum(sizes - 1, 1)
        together.append(((shares - chance) / (1 - chance))[:, sizes > 2].max(axis=1, initial=0))
    scores = np.concatenate(together)
    return [features[at] for at in np.argsort(-scores, kind="stable")[:MOST_TRIED] if scores[at] > 0.5]


def _sign(values: Floats, labels: Ints, numeric: bool, objects: int, surprise: float) -> Sign | None:
    counts = crossed(codes_of(values), labels)
    cut = cut_sign(values, labels, surprise) if numeric and len(counts) > FEW_VALUES else None
    if _marks_a_class(counts, surprise) and len(counts) != counts.shape[1]:
        return "marks"
    if cut is None and len(counts) <= objects / 2 and _spells(counts, surprise, EXACT):
        return "copy"
    return "marks" if _marks_a_class(counts, surprise) else cut


def _spells(counts: Ints, surprise: float, exact: float) -> bool:
    """Whether values that recur give the class, by more than a rule with so many cases would by chance."""
    if balanced_accuracy(counts) < exact - 1e-9:
        return False
    return _information(counts) * (1 - len(counts) / counts.sum()) - np.log(counts.shape[1]) > surprise


def _information(counts: Ints) -> float:
    """The logarithm of how much likelier the classes are given the values."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(xlogy(counts, counts / expected).sum())


def _marks_a_class(counts: Ints, surprise: float) -> bool:
    sizes = counts.sum(axis=0)
    for label, value in enumerate(counts.argmax(axis=0)):
        inside, outside = counts[value, label], counts[value].sum() - counts[value, label]
        table = np.array([[inside, outside], [sizes[label] - inside, sizes.sum() - sizes[label] - outside]])
        slips = np.maximum((1 - EXACT) * table.sum(axis=0), table.sum(axis=0) >= 15)
        rare_elsewhere = (np.delete(counts[value] / sizes, label) <= 0.1).all()
        marked = table[1, 0] <= slips[0] and outside <= slips[1] and rare_elsewhere
        # Or the class has no other value at all, as when only the ill are treated, but not all of them.
        fewest = 20 if len(counts) > FEW_VALUES else 40  # A flag may do so by luck sooner than an amount.
        marked |= inside == sizes[label] >= fewest and (np.delete(counts[value] / sizes, label) <= 0.3).all()
        if marked and table.any(axis=1).all() and _information(table) > surprise + 2:
            return True
    return False


def _empty_by_class(sheet: Sheet, rows: Ints, surprise: float) -> list[int]:
    labels = codes_of(sheet.labels[rows])
    gaps = ((at, np.isnan(sheet.cells[rows, at])) for at in sheet.having("feature")[:COLUMNS_AT_ONCE])
    return [at for at, gap in gaps if gap.any() and _marks_a_class(crossed(gap + 0, labels), surprise)]


def _jitters(values: Floats, labels: Ints) -> bool:
    """Whether they are the classes' codes with a little noise, or another model's sure answers."""
    parts = [values[(labels == label) & ~np.isnan(values)] for label in range(labels.max() + 1)]
    codes = np.round([part.mean() for part in parts])
    close = all(
        np.mean((part - code) ** 2) < 1.5 * JITTER**2 for part, code in zip(parts, codes, strict=True)
    )
    return bool(close and (np.diff(np.sort(codes)) == 1).all())


def _filled_by_class(values: Floats, labels: Ints, surprise: float) -> bool:
    """Whether a class's mean or median recurs in that class alone, as where it was put into its gaps."""
    known = ~np.isnan(values)
    distinct, codes, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(distinct) < 2 * FEW_VALUES or sizes.max() < surprise:
        return False
    values, labels = values[known], labels[known]
    for code in np.argsort(-sizes, kind="stable")[:3]:
        same = codes == code
        own = labels == np.bincount(labels[same]).argmax()
        rest = values[own & ~same]
        if FEW_VALUES <= len(rest) <= 20 * sizes[code] and own[same].mean() >= 0.9:
            low, median, high = np.percentile(rest, [25, 50, 75])
            tolerance = 0.15 * min(median - low, high - median)
            central = np.abs([rest.mean(), median] - distinct[code]).min() < tolerance
            if central and _information(crossed(same.astype(np.intp), own.astype(np.intp))) > surprise:
                return True
    return False


def cut_sign(values: Floats, labels: Ints, surprise: float) -> Sign | None:
    """If the classes do not mix when sorted by the values: whether a valley lies between them."""
    known = ~np.isnan(values)
    if known.mean() < 0.5:
        return None
    order = np.argsort(values[known], kind="stable")
    values, labels = values[known][order], labels[known][order]
    smooth, classes = _without_slips(labels), len(np.unique(labels))
    borders = np.flatnonzero(np.diff(smooth)) + 1
    if not 0 < len(borders) <= classes or (smooth != labels).mean() > 0.02:
        return None
    counts = crossed(smooth, labels)
    if balanced_accuracy(counts) < EXACT or _information(counts) < surprise + np.log(len(values)):
        return None
    steps = np.diff(np.unique(values))
    if not len(steps):
        return None
    spread = np.sort(values + np.random.default_rng(0).random(len(values)) * steps.min())  # Undoes rounding.
    parts = np.split(spread, borders)
    near = np.abs(np.flatnonzero(smooth != labels)[:, None] - borders).min(axis=1) < len(values) / 5
    # Few rows of two bell-shaped classes can miss each other by luck.
    unmixed = sum(_overlap(*pair) for pair in pairwise(parts)) > 1.4 + 2.2 * near.sum()
    if unmixed and np.mean([_has_valley(*pair) for pair in pairwise(parts)]) <= 0.5:
        return "cut"
    untied = is_whole(values) and len(steps) + 1 == len(values) and values[0] >= 1_000
    return "numbering" if untied and all(map(_is_flat, parts)) else "apart"


def _without_slips(labels: Ints) -> Ints:
    """Each label replaced by the commonest among its five."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(labels, 2, mode="reflect"), 5)
    votes = (windows[:, :, None] == windows[:, None, :]).sum(axis=2) + np.array([0, 0, 0.5, 0, 0])
    return windows[np.arange(len(labels)), votes.argmax(axis=1)]


def _overlap(lower: Floats, upper: Floats) -> float:
    """How many rows would lie on the wrong side if both classes were normal."""
    mean, spread = mean_and_spread(np.r_[lower, upper][:, None])
    lower, upper = (lower - mean) / spread, (upper - mean) / spread
    apart = (upper.mean() - lower.mean()) / (lower.std(ddof=1) + upper.std(ddof=1))
    return float(np.nan_to_num((len(lower) + len(upper)) * ndtr(-apart)))


def _has_valley(lower: Floats, upper: Floats) -> bool:
    """A cut leaves no room between two classes, and at least one of them crowds against it."""
    count = max(min(len(lower), len(upper), 50) // 5, 2)
    if min(len(lower), len(upper)) <= count:
        return False
    sides = (lower[-1] - lower[-1 - count], upper[count] - upper[0])
    usual = [np.median(part[count:] - part[:-count]) for part in (lower, upper)]
    gap = (upper[0] - lower[-1]) * count / max(*usual, 1e-300)  # In usual gaps between neighbours.
    wide = upper[:5][-1] - lower[-5:][0] > 1.4 * max(lower.std(), upper.std())
    thinning = min(side / max(own, 1e-300) for side, own in zip(sides, usual, strict=True))
    return bool(gap > (3.5 if wide else 5.5) or thinning > 2.2)


def _is_flat(values: Floats) -> bool:
    low, high = np.percentile(values, [25, 75])
    return bool(high - low > min(0.36, 0.5 - 1.3 / np.sqrt(len(values))) * np.ptp(values))


def _joint(sheet: Sheet, features: list[int], rows: Ints, objects: int) -> list[int]:
    """Two or three columns of few values that give the class together."""
    labels = codes_of(sheet.labels[rows])
    top = np.sort(sheet.cells[rows[:50, None], features[:COLUMNS_AT_ONCE]], axis=0)
    few = np.flatnonzero((np.diff(top, axis=0) > 0).sum(axis=0) < FEW_VALUES)[: 5 * MOST_TRIED]
    coded = {features[at]: codes_of(sheet.cells[rows, features[at]]) for at in few}
    coded = {at: codes for at, codes in coded.items() if 0 < codes.max() < FEW_VALUES}
    ranked = sorted(coded, key=lambda at: -_information(crossed(coded[at], labels)))
    tried = list(_teams(ranked))
    for team in tried:
        together = sum(coded[at] * FEW_VALUES**place for place, at in enumerate(team))
        counts = crossed(np.asarray(together), labels)
        if len(counts) <= objects / 4 and _spells(counts, np.log(len(tried) / BY_CHANCE), 0.99):
            return sorted(team)
    return []


def _teams(ranked: list[int]) -> Iterator[tuple[int, ...]]:
    yield from combinations(ranked[:PAIRED], 2)
    yield from combinations(ranked[:TRIPLED], 3)


def predicts(sheet: Sheet, at: int) -> bool:
    """Whether some class's ranks in the column differ clearly from the rest's, or come in spells."""
    rows = sheet.balanced_sample(ROWS_TRIED)
    codes, labels = codes_of(sheet.cells[rows, at]), codes_of(sheet.labels[rows])
    ranks = (np.cumsum(np.bincount(codes)) - np.bincount(codes) / 2)[codes]
    explained = np.bincount(labels, ranks - ranks.mean()) ** 2 / np.bincount(labels)
    changes = np.diff(labels[np.argsort(codes, kind="stable")]) != 0
    by_chance = 1 - ((np.bincount(labels) / len(rows)) ** 2).sum()
    in_spells = changes.mean() < by_chance * (1 - 3 / np.sqrt(len(rows)))
    return bool(explained.sum() > (10 + 2 * sheet.classes) * ranks.var() > 0 or in_spells)
