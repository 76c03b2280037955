"""Comparing methods over many tables, from one score for each table (row) and method (column)."""

from collections.abc import Sequence
from math import floor, log2

import numpy as np
from scipy.stats import chi2, rankdata

from algorithms.arrays import Floats, Mask
from algorithms.statistics.corrected import holm

DECIMALS = 12  # Scores that differ only by rounding are ties.
SIGNIFICANT = 0.05


def ranks_within_tables(scores: Floats) -> Floats:
    """The highest score has rank 1, and ties share their mean rank."""
    return rankdata(-scores.round(DECIMALS), axis=1)


def friedman_p(ranks: Floats) -> float:
    """Friedman's test that all methods are alike, corrected for ties."""
    tables, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    if not centred.any():
        return 1.0
    statistic = (methods - 1) * tables**2 * (centred.mean(axis=0) ** 2).sum() / (centred**2).sum()
    return float(chi2.sf(statistic, methods - 1))


def wilcoxon(differences: Floats) -> tuple[float, bool]:
    """The two-sided signed-rank p with Pratt's rule for zeros, and whether the positive side outweighs.

    It is exact even with ties, where SciPy's tries every pattern of signs or, past 13 tables, approximates.
    """
    rounded = differences.round(DECIMALS)
    doubled_ranks = (2 * rankdata(np.abs(rounded))).astype(int)
    positive, negative = doubled_ranks[rounded > 0].sum(), doubled_ranks[rounded < 0].sum()
    chance_of_sum = np.zeros(min(positive, negative) + 1)
    chance_of_sum[0] = 1
    for rank in doubled_ranks[rounded != 0]:
        chance_of_sum[rank:] += chance_of_sum[:-rank]
        chance_of_sum /= 2
    return min(1.0, 2 * float(chance_of_sum.sum())), bool(positive > negative)


def wilcoxon_holm(family: Sequence[Floats]) -> tuple[Floats, Mask]:
    """Each list of differences' adjusted p, and whether it is significantly above zero."""
    p, positive = zip(*map(wilcoxon, family), strict=True)
    adjusted = holm(np.array(p))
    return adjusted, (adjusted < SIGNIFICANT) & positive


def tables_needed(tests: int) -> int:
    """With fewer, even winning on every table does not survive Holm's adjustment for so many tests."""
    return floor(1 + log2(max(tests, 1) / SIGNIFICANT)) + 1


def cliques(differ: Mask) -> list[tuple[int, int]]:
    """The first and last of each longest run of methods, in order of rank, among which no pair differs."""
    found: list[tuple[int, int]] = []
    last = 0
    for first in range(len(differ)):
        last = max(last, first)
        while last + 1 < len(differ) and not differ[first : last + 1, last + 1].any():
            last += 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found
