"""Rows entered or measured again. A method tested on the twin of a training row looks better than it is.

Among scattered points in D dimensions, k·D·ln(dₖ₊₁/dₖ) of a row's sorted neighbour distances is exponential
with mean 1. Far more than that means k twins.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import average, fcluster
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from intan.arrays import Floats, Ints, Mask
from intan.audit.neighbours import CELLS_AT_ONCE, leaves, nearest
from intan.audit.sheet import Measurements, Sheet, codes_of, crossed, means_by, purity
from intan.data import UNLABELLED

NEIGHBOURS = 64
# What counts as twins: the least ratio of distances, its chance in one row, and the share of rows that must
# then show it. Real tables are lumpier than chance, so a loose likeness counts only if many rows have it.
EVIDENCE = ((1.05, 5e-4, 0.5), (1.5, 1e-2, 0.25), (1.5, 5e-4, 0.1), (1.2, 1e-6, 0.1), (4.0, 5e-4, 0.02))
LARGEST_SET = 1 / 7  # Of the table. A larger one is a cluster, not an object.
FEWEST_ROWS = 16
FEWEST_UNITS = 40
ROWS_TRIED = 300
ROWS_PAIRED = 2_000  # In larger tables, only within the leaves of random trees: the work stays near linear.
LEAF_ROWS, TREES = 512, 6
ROWS_TIED = 20_000
MOST_COLUMNS = 100
MOST_PAIRED = 20
MOST_CLUSTERED = 2_000
RARE_COINCIDENCE = 0.01


def repeated_rows(sheet: Sheet, measured: Measurements) -> tuple[Ints, bool] | None:
    """One number for each set of rows that belong together, groups included, and whether all are copies."""
    _, first_rows, distinct = np.unique(
        _fingerprints(sheet.cells, sheet.having("feature")), return_index=True, return_inverse=True
    )
    copies = distinct if _are_copies(sheet, distinct, first_rows) else None
    twins = _twins_of_units(sheet, measured, distinct if sheet.groups is None else sheet.groups)
    if twins is None and copies is None and sheet.groups is None and sheet.classes > 1:
        twins = _twins_by_traits(sheet, measured)
        twins = _twins_in_steady_columns(sheet, measured) if twins is None else twins
    found = [each for each in (copies, twins) if each is not None]
    if not found:
        return None
    sets = joined(*found)
    exact = copies is not None and sets.max() == copies.max()
    if sheet.groups is not None:
        sets = joined(sets, sheet.groups)
        if sets.max() + 1 > 0.95 * len(np.unique(sheet.groups)) or not _leaves_enough(sheet.labels, sets):
            return None
    return sets, exact


def joined(*partitions: Ints) -> Ints:
    """The sets that these partitions tie together, numbered by their first rows."""
    rows = np.arange(len(partitions[0]))
    firsts = [np.unique(each, return_index=True, return_inverse=True) for each in partitions]
    return _connected(np.vstack([np.c_[rows, first[code]] for _, first, code in firsts]), len(rows))


def _connected(pairs: Ints, rows: int) -> Ints:
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(rows, rows))
    return connected_components(links, directed=False)[1].astype(np.intp)


def _leaves_enough(labels: Ints, sets: Ints) -> bool:
    """Not if some class is all one set: then it is only a tight class."""
    sizes, counts = _by_class(labels, sets)
    return bool((counts >= np.minimum(sizes, 2)).all())


def _by_class(labels: Ints, sets: Ints) -> tuple[Ints, Ints]:
    """The rows of each class, and the sets in which it occurs."""
    known, count = labels != UNLABELLED, sets.max() + 1
    return np.bincount(labels[known]), np.bincount(np.unique(labels[known] * count + sets[known]) // count)


def _twins_of_units(sheet: Sheet, measured: Measurements, units: Ints) -> Ints | None:
    """One row stands for each group, or for each set of equal rows."""
    _, first_rows, unit = np.unique(units, return_index=True, return_inverse=True)
    if len(first_rows) == len(units):
        return _twins(sheet.labels, measured)
    if len(first_rows) < FEWEST_UNITS:
        return None
    sets = _twins(sheet.labels[first_rows], replace(measured, X=measured.X[first_rows]))
    return None if sets is None else sets[unit]


def _twins(labels: Ints, measured: Measurements) -> Ints | None:
    if measured.continuous.sum() >= 2 and (measured.continuous.mean() > 0.3 or len(measured.columns) < 12):
        measured = measured.only(measured.continuous)
    elif len(measured.columns) < 12:
        return None
    X, rows = measured.X, len(measured.X)
    if rows < FEWEST_ROWS:
        return None
    rounding = (measured.steps**2).sum() / 6  # Equal values are only as near as their step.
    lattice = rounding + 5 * np.max(
        measured.steps**2, where=measured.continuous, initial=0
    )  # Jumps by nature.
    most = min(NEIGHBOURS, rows // 2)
    tried = _tried(rows)
    distances = np.sqrt(nearest(X, tried, most)[1] + rounding)
    growth = np.median(np.log(distances[:, -1] / distances[:, most // 2 - 1]))
    dimension = min(np.log(2) / max(growth, 1e-9), X.shape[1])

    def twin_counts(distances: Floats, ratio: float, chance: float) -> Ints:
        jumps = np.diff(np.log(distances), axis=1)[:, : max(int(LARGEST_SET * rows) - 1, 1)]
        ranks = np.arange(1, jumps.shape[1] + 1)
        found = (jumps * ranks * dimension > -np.log(chance)) & (jumps > np.log(ratio))
        found &= distances[:, ranks] ** 2 > lattice
        return np.where(found.any(axis=1), (found * jumps).argmax(axis=1) + 1, 0)

    for ratio, chance, share in EVIDENCE:
        counts = twin_counts(distances, ratio, chance)
        if (counts > 0).sum() < max(share * len(tried), 4):
            continue
        X = np.ascontiguousarray(X)  # From here on it is read by rows.
        radius = np.percentile(distances[counts > 0, counts[counts > 0] - 1], 90)
        sure, close = [], []
        for leaf in leaves(X, ROWS_PAIRED, 1) if rows <= ROWS_PAIRED else leaves(X, LEAF_ROWS, TREES):
            others, squared = nearest(X[leaf], np.arange(len(leaf)), min(most, len(leaf) - 1))
            apart = np.sqrt(squared + rounding)
            within = (
                np.arange(others.shape[1])
                < twin_counts(apart, ratio, min(chance, 2 / min(rows, 4_000)))[:, None]
            )
            sure.append(leaf[_pairs(others, within)])
            mutual = others[others[:, 0], :1] == np.arange(len(leaf))[:, None]
            reach = np.where(mutual & (np.arange(others.shape[1]) == 0), 1.3 * radius, radius)
            close.append(leaf[_pairs(others, apart <= reach)])
        for pairs in (sure + close, sure):
            linked = _connected(np.vstack(pairs), rows)
            for sets in (_gathered(X, linked, radius), linked):
                if np.bincount(sets).max() <= max(LARGEST_SET * rows, 3) and _leaves_enough(labels, sets):
                    return sets
    return None


def _tried(rows: int) -> Ints:
    return np.random.default_rng(0).permutation(rows)[: ROWS_TRIED if rows < 100_000 else ROWS_TRIED // 2]


def _gathered(X: Floats, sets: Ints, radius: float) -> Ints:
    """An object's outer rows show no jump, but lie as near its centre as twins lie to each other."""
    centres, merged = means_by(sets, X), np.arange(sets.max() + 1)
    for leaf in leaves(centres, MOST_CLUSTERED, trees=1) if len(centres) > 1 else ():
        merged[leaf] = merged.max() + fcluster(average(centres[leaf]), radius, "distance")
    return joined(merged[sets])


def _twins_by_traits(sheet: Sheet, measured: Measurements) -> Ints | None:
    """Visits that differ in all else still share a patient's age, height and weight, and their class."""
    recurring, random = measured.only(measured.continuous & (measured.steps < 0.1)), np.random.default_rng(0)
    columns, X = recurring.columns[:MOST_COLUMNS], recurring.X[:ROWS_PAIRED, :MOST_COLUMNS]
    if len(columns) < 2:
        return None
    cells = sheet.cells[sheet.labelled[:: len(sheet.labelled) // ROWS_TIED + 1, None], columns]
    by_chance = np.mean(
        [(cells == np.roll(cells, len(cells) // at, axis=0)) for at in (2, 3, 5)], axis=(0, 1)
    )
    unrelated, traits = np.abs(np.corrcoef(X.T)) < 0.5, np.zeros(len(columns), dtype=bool)
    for key in [[at] for at in range(len(columns))] + _tied_together(cells, unrelated):
        # A band of the key's values, unlike a sample, holds all the visits of its patients.
        band = ROWS_TIED / len(sheet.labelled) + recurring.steps[key[0]]
        rows = sheet.labelled[np.abs(recurring.X[sheet.labelled, key[0]]) <= band]
        keys = sheet.cells[rows[:, None], columns[key]]
        ranked = np.lexsort((random.random(len(rows)), *keys.T))
        tied = random.permutation(np.flatnonzero((np.diff(keys[ranked], axis=0) == 0).all(axis=1)))
        if len(tied) >= max(len(rows) / 4, FEWEST_ROWS):
            one, other = (sheet.cells[rows[ranked[tied[:ROWS_TRIED] + at], None], columns] for at in (0, 1))
            agree = (one == other).mean(axis=0)
            shared = unrelated[key].all(axis=0) & (agree > 0.2 / len(key) + 3 * by_chance)
            traits |= shared
            traits[key] |= shared.any()
    if not traits.any():
        return None
    sets = codes_of(_fingerprints(sheet.cells, columns[traits].tolist()))
    return sets if _are_objects(sheet, sets, least_purity=0.6) else None


def _twins_in_steady_columns(sheet: Sheet, measured: Measurements) -> Ints | None:
    """Columns that change between visits hide the jump, but in the others the nearest rows lie far closer."""
    measured = measured.only(measured.continuous)
    if len(measured.columns) < 3:
        return None
    X, tried = measured.X, _tried(len(measured.X))
    differences = np.abs(X[nearest(X, tried, 1)[0][:, 0]] - X[tried])
    apart = np.quantile(differences, 0.25, axis=0) + measured.steps / 2
    ranked = np.sort(apart)[1:]
    ratios = ranked[1:] / ranked[:-1]
    if not ratios.max() > 1.2:
        return None
    sets = _twins(sheet.labels, measured.only(apart <= ranked[ratios.argmax()]))
    # Few columns join some strangers too.
    return sets if sets is not None and _are_objects(sheet, sets, least_purity=0.15) else None


def _are_objects(sheet: Sheet, sets: Ints, least_purity: float) -> bool:
    """Of rows that are alike in only some columns: many have a twin, and twins share their class."""
    sizes, rows = np.bincount(sets), sheet.labelled
    sizeable = sizes.max() <= LARGEST_SET * len(sets) and len(sizes) <= 0.8 * len(sets)
    return bool(sizeable and purity(crossed(sets[rows], sheet.labels[rows])) > least_purity)


def _tied_together(cells: Floats, unrelated: Mask) -> list[list[int]]:
    """The pairs of columns in which rows agree most beyond chance. In a long table one alone says little."""

    def tie_rate(codes: Ints) -> float:
        sizes = np.unique(codes, return_counts=True)[1]
        return float(sizes @ (sizes - 1) / len(codes) ** 2)

    codes = [codes_of(column) for column in cells[:: len(cells) // ROWS_PAIRED + 1].T]
    rates, rows = np.array([tie_rate(each) for each in codes]), len(codes[0])
    excess = {
        (one, other): tie_rate(codes[one] * rows + codes[other]) / (rates[one] * rates[other] + 20 / rows**2)
        for one, other in combinations(np.argsort(-rates, kind="stable")[:MOST_PAIRED].tolist(), 2)
        if unrelated[one, other]
    }
    return [list(pair) for pair in sorted(excess, key=lambda pair: -excess[pair])[:3] if excess[pair] > 1.2]


def _pairs(others: Ints, chosen: Mask) -> Ints:
    return np.column_stack([np.nonzero(chosen)[0], others[chosen]])


def _are_copies(sheet: Sheet, sets: Ints, first_rows: Ints) -> bool:
    """Whether equal rows, which ``sets`` numbers, are one object entered again.

    Different objects can agree by coincidence in a few coarse columns, as in a questionnaire. Keeping those
    together would test only on unseen answers, so they count only where they far exceed chance.
    """
    if len(first_rows) == len(sets):
        return False
    coincidences = len(sets) ** 2 / 2
    for at in sheet.having("feature")[:MOST_COLUMNS]:
        counts = np.unique(sheet.cells[first_rows, at], return_counts=True)[1]
        coincidences *= ((counts / len(first_rows)) ** 2).sum()
    # Related columns agree more often than that product says, and then a class has only a few distinct rows.
    sizes, counts = _by_class(sheet.labels, sets)
    few_patterns = (counts < np.minimum(sizes / 2, 5)).any()
    copies = len(sets) - len(first_rows)
    beyond_chance = coincidences <= RARE_COINCIDENCE or copies > max(50 * coincidences, len(sets) / 10)
    return bool(beyond_chance and not few_patterns)


def _fingerprints(cells: Floats, columns: list[int]) -> Ints:
    """A 64-bit hash of each row, made in blocks: sorting the rows themselves would copy the table twice."""
    keys = np.random.default_rng(0).integers(2**63, size=len(columns)) | 1
    hashes, step = np.zeros(len(cells), dtype=np.int64), CELLS_AT_ONCE // len(cells) + 1
    for start in range(0, len(columns), step):
        block = cells[:, columns[start : start + step]]
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.int64)
        # Round numbers differ only in their high bits.
        hashes += (bits + bits.byteswap()) @ keys[start : start + step]
    return hashes
