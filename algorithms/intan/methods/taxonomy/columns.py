"""Which columns can carry clusters: those tied to another column, and those with a valley of their own."""

import numpy as np
from scipy.stats import chi2, rankdata

from intan.arrays import Floats, Ints
from intan.methods.taxonomy.gaussians import MOST_ROWS, ROOT_NOISE, lower_peaks

MOST_COLUMNS = 400  # Beyond this there are too many pairs.
CHANCE = 0.01  # With which each test lets an idle column through.
CLEAR_VALLEY = 3.3  # In standard deviations of the counting noise.


def telling_columns(points: Floats) -> Ints:
    """At least two, ascending, or all if none stands out. The objects must come in random order."""
    sample, count = points[:MOST_ROWS], points.shape[1]
    if not 2 < count <= MOST_COLUMNS:
        return np.arange(count)
    chances = dependence(sample).min(axis=1) * (count - 1)
    chances[[column_valley(column) > CLEAR_VALLEY for column in sample.T]] = 0
    found = np.count_nonzero(chances < CHANCE)
    return np.sort(np.argsort(chances, kind="stable")[: max(found, 2) if found else count])


def dependence(points: Floats) -> Floats:
    """For each two columns, the lesser p of Spearman's test and of χ² on bins of equal counts."""
    rows, count = points.shape
    ranks = (rankdata(points, axis=0) - 0.5) / rows
    bins = int(np.clip(np.sqrt(rows / 12), 2, 6))
    marks = ((ranks * bins).astype(int)[:, :, None] == np.arange(bins)).reshape(rows, -1).astype(np.float64)
    expected = np.outer(marks.sum(axis=0), marks.sum(axis=0)) / rows
    terms = (marks.T @ marks - expected) ** 2 / np.maximum(expected, 1)
    binned = chi2.sf(terms.reshape(count, bins, count, bins).sum(axis=(1, 3)), (bins - 1) ** 2)
    scores = (ranks - 0.5) / np.maximum(np.linalg.norm(ranks - 0.5, axis=0), 1e-9)
    return np.minimum(binned, chi2.sf((rows - 1) * (scores.T @ scores) ** 2, 1)) + np.eye(count)


def column_valley(values: Floats) -> float:
    """How far the smoothed count falls between two peaks, in standard deviations of its noise."""
    low, high = np.quantile(values, [0.02, 0.98])
    if low == high:
        return 0.0
    shares = (values[:, None] - low) / (high - low)
    counts = np.exp(-0.5 * ((shares - np.linspace(0, 1, 30)) / 0.06) ** 2).sum(axis=0)
    return float((np.sqrt(lower_peaks(counts)) - np.sqrt(counts)).max() / ROOT_NOISE)
