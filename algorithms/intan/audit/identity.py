"""Columns that say who or where, not what: ids, groups and batches."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc, pdtr

from intan.arrays import Floats, Ints
from intan.audit.sheet import (
    LARGEST_GROUP,
    Measurements,
    Sheet,
    balanced_accuracy,
    codes_of,
    crossed,
    is_whole,
    likeness,
    may_be_time_stamps,
    purity,
    unevenness,
)

TOP_ROWS = 200
FEWEST_ROWS = 12
MOST_IDS = 3  # More columns without a tie are ranks, or a designed experiment.
BY_CHANCE = 0.001
OUT_OF_TURN = 0.1  # The share of a counter's steps that may go back, where rows were entered late.
MOST_TRIED = 200
ROWS_TRIED = 20_000
FEWEST_GROUPS = 6
MOST_BATCHES = 12


def numberings(sheet: Sheet) -> list[tuple[int, bool]]:
    """The features that number the rows, each with whether that is sure: a sorted measurement also rises."""
    numeric = np.array([at for at in sheet.having("feature") if sheet.types[at] == "numeric"], dtype=np.intp)
    if len(sheet.cells) < FEWEST_ROWS:
        return []
    whole = numeric[is_whole(sheet.cells[:3, numeric])]
    top = np.sort(sheet.cells[:TOP_ROWS, whole], axis=0)
    found = []
    for at in whole[is_whole(top) & ((np.diff(top, axis=0) > 0).mean(axis=0) >= 0.9)].tolist():
        known = ~np.isnan(sheet.cells[:, at])
        values = sheet.cells[known, at]
        if np.abs(values).max() < 2**53 and is_whole(values):
            dense = _too_dense_for_so_few_ties(values, BY_CHANCE / max(len(whole) / 10, 1))
            labels = sheet.labels[known]
            if dense or _rises_as_a_counter(values, labels) or _is_shuffled_serial(values, labels):
                found.append((at, dense))
    return found if len(found) <= MOST_IDS else []


def _too_dense_for_so_few_ties(values: Floats, level: float) -> bool:
    distinct = np.unique(values).astype(np.int64)
    ties = len(values) - len(distinct)
    if ties > len(values) / 20:
        return False
    spacings = (distinct[6:] - distinct[:-6]) / 6 / np.gcd.reduce(np.diff(distinct))
    return bool(pdtr(ties, (0.5 / spacings).sum()) < level)


def _rises_as_a_counter(values: Floats, labels: Ints) -> bool:
    """A trend's steps change smoothly, and those of a sorted measurement widen towards its ends."""
    by_class = np.argsort(labels, kind="stable")
    for steps in (np.diff(values), np.diff(values[by_class])[np.diff(labels[by_class]) == 0]):
        against = min((steps > 0).sum(), (steps < 0).sum())
        # A file sorted by class and then by a measurement also steps back, once for each class.
        in_turn = not against or len(np.unique(labels)) < against <= OUT_OF_TURN * len(steps)
        if len(steps) >= FEWEST_ROWS - 1 and steps.all() and in_turn:
            steps = np.abs(steps)
            ranks = np.argsort(np.argsort(steps, kind="stable")) - (len(steps) - 1) / 2
            smooth = ranks[1:] @ ranks[:-1] > 0.5 * (ranks @ ranks)
            first, *middle, last = map(np.median, np.array_split(steps, 10))
            tails = not against and np.r_[steps[:3], steps[-3:]].mean() > 2.2 * steps.mean()
            return not (smooth or tails) and max(first, last) < 2.5 * np.median(middle)
    return False


def _is_shuffled_serial(values: Floats, labels: Ints) -> bool:
    """A time stamp, or a number along which the classes come in more spells than any threshold makes."""
    order = np.argsort(values)
    values, labels = values[order], codes_of(labels[order])
    if np.count_nonzero(np.diff(values) == 0) > len(values) / 50:
        return False
    starts = np.flatnonzero(np.r_[True, np.diff(labels) != 0])
    shares = np.bincount(labels) / len(labels)
    # Too long for chance, among so many.
    spells = labels[starts][shares[labels[starts]] ** np.diff(starts, append=len(labels)) < 2 / len(labels)]
    even = unevenness(values) < 1.3 / np.sqrt(len(values))  # Few measurements are, so less will do.
    few_changes = len(starts) < (0.55 if even else 0.4) * len(labels) * (1 - shares @ shares)
    many = np.count_nonzero(np.diff(spells)) + even > max(2 * (len(shares) - 1), 1)
    return may_be_time_stamps(values) or bool(few_changes and many)


def naming_column(sheet: Sheet, measured: Measurements) -> int | None:
    """A column of many values whose rows mostly share a class, and are alike beyond that."""
    rows, found = sheet.labelled[:ROWS_TRIED], []
    for at, codes, known in _coded(sheet, rows, words=True):
        sizes = np.bincount(codes)
        pairs = (sizes * (sizes - 1)).sum() / 2
        if len(sizes) < FEWEST_GROUPS or sizes.max() > LARGEST_GROUP * len(codes):
            continue
        if len(codes) - len(sizes) < max(len(codes) / 10, FEWEST_GROUPS):
            continue
        beyond_chance = purity(crossed(codes, sheet.labels[known]))
        if beyond_chance < max(0.25, 3 / np.sqrt(pairs)) and beyond_chance < 0.99:
            continue
        others = measured.only(measured.columns != at).finest
        alike = likeness(sheet.residuals(others.X[known], known), codes)
        if alike > max(0.1 if beyond_chance >= 0.8 else 0.25, 1.5 / np.sqrt(pairs)):
            found.append((sheet.hints.get(at) == "group", round(beyond_chance, 1), len(sizes), -at))
    return -max(found)[-1] if found else None


def batch_column(sheet: Sheet, measured: Measurements) -> int | None:
    """A column of few values that goes with the class, and by which most measurements shift."""
    measured = measured.only(measured.continuous)
    for at, codes, known in _coded(sheet, sheet.labelled[:ROWS_TRIED], words=False):
        others = measured.only(measured.columns != at) if 1 <= codes.max() < MOST_BATCHES else None
        if others is None or len(others.columns) < 3:
            continue
        labels = sheet.labels[known]
        counts = crossed(codes, labels)
        lead = (balanced_accuracy(counts) - 1 / sheet.classes) / (1 - 1 / sheet.classes)
        if lead >= 0.3 and is_confounded(counts):
            # Within each class, so that a batch is not credited with what the class does.
            cells = codes_of(labels * MOST_BATCHES + codes)
            X, rivals = others.X[known], codes_of(codes * (labels.max() + 1) + labels)
            shift = likeness(X, cells, labels, typical=True)
            # A smaller shift counts where the class itself moves the measurements far less.
            alone = likeness(X, cells, labels) > max(0.1, 12 / len(X), 4 * likeness(X, rivals, codes))
            if shift > 0.25 or (alone and shift > 0.02):
                return at
    return None


def _coded(sheet: Sheet, rows: Ints, *, words: bool) -> Iterator[tuple[int, Ints, Ints]]:
    """The columns that may hold labels: each with its codes, and the rows that have one."""
    tried = sheet.having("feature")
    if words:
        tried += [at for at in sheet.having("ignored") if sheet.types[at] == "text" and at not in sheet.fixed]
    tried = [at for at, whole in zip(tried, is_whole(sheet.cells[:20, tried]), strict=True) if whole]
    # Of a very wide table: the words, and the numbers at its edges.
    tried.sort(key=lambda at: (sheet.types[at] == "numeric", min(at, len(sheet.names) - at)))
    for at in sorted(tried[:MOST_TRIED]):
        known = rows[~np.isnan(sheet.cells[rows, at])]
        if len(known) >= max(len(rows) / 2, FEWEST_ROWS) and is_whole(sheet.cells[known, at]):
            yield at, codes_of(sheet.cells[known, at]), known


def is_confounded(counts: Ints) -> bool:
    """Whether the classes' shares differ between the rows of ``counts``, by the chi-squared test."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return bool(freedom and chdtrc(freedom, ((counts - expected) ** 2 / expected).sum()) < 0.01)
