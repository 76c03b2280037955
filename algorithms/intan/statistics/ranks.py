"""Comparing methods over many tables, from one score for each table (row) and method (column)."""

from collections.abc import Sequence
from math import floor, log2

import numpy as np
from scipy.stats import friedmanchisquare, rankdata

from intan.arrays import Floats, Mask
from intan.statistics.corrected import SIGNIFICANT, holm

DECIMALS = 12  # Scores that differ only by rounding are ties.


def ranks_within_tables(scores: Floats) -> Floats:
    """The highest score has rank 1, and ties share their mean rank."""
    return rankdata(-scores.round(DECIMALS), axis=1)


def friedman_p(ranks: Floats) -> float:
    """Friedman's test that three or more methods are alike. Where all of them tie, SciPy would give NaN."""
    return float(friedmanchisquare(*ranks.T).pvalue) if np.ptp(ranks) else 1.0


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
