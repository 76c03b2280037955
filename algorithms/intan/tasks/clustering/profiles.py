"""What sets each cluster apart, in the table's own units."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from intan.arrays import Floats, Ints, mean_and_spread
from intan.data import Data
from intan.statistics.agreement import largest_clusters
from intan.tasks.clustering.findings import Profile, Trait

MOST_CLUSTERS = 40
MOST_LEVELS = 30  # The commonest of each categorical feature.
LEADING_TRAITS = 10
CELLS_PER_BLOCK = 2_000_000

Name = tuple[str, str | None]  # A feature and, if it is categorical, one of its levels.


def profile(data: Data, run_id: int, labels: Ints) -> Profile:
    """The traits that the clusters explain best, and besides them each cluster's own strongest."""
    clusters, sizes = largest_clusters(labels, MOST_CLUSTERS)
    if len(clusters) < 2:
        return Profile(run_id, clusters.tolist(), sizes.tolist(), [])
    rows = np.flatnonzero(np.isin(labels, clusters))
    members = csr_array(
        (np.ones(len(rows)), (np.searchsorted(clusters, labels[rows]), rows)), (len(clusters), len(labels))
    )
    names: list[Name] = []
    parts = []
    for block_names, block in _blocks(data):
        names += block_names
        parts.append(_moments(block, members))
    overall, means, contrasts = map(np.hstack, zip(*parts, strict=True))
    strength = np.nan_to_num(contrasts) ** 2
    explained = sizes @ strength
    order = np.argsort(-explained, kind="stable")
    wanted = np.union1d(order[:LEADING_TRAITS], strength.argmax(axis=1))
    traits = []
    for trait in order[np.isin(order, wanted) & (explained[order] > 0)].tolist():
        feature, level = names[trait]
        by_cluster = _listed(means[:, trait]), _listed(contrasts[:, trait])
        traits.append(Trait(feature, level, float(overall[trait]), *by_cluster))
    return Profile(run_id, clusters.tolist(), sizes.tolist(), traits)


def _blocks(data: Data) -> Iterator[tuple[list[Name], Floats]]:
    """The numeric features a few at a time, then each categorical one as a 0/1 column for each level."""
    names = data.feature_names
    numeric = [column for column in range(len(names)) if column not in data.levels]
    width = max(1, CELLS_PER_BLOCK // len(data.X))
    for start in range(0, len(numeric), width):
        columns = numeric[start : start + width]
        yield [(names[column], None) for column in columns], data.X[:, columns]
    for column, levels in data.levels.items():
        codes = data.X[:, [column]]
        counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(levels))
        # Of two levels, either tells all about the other.
        common = np.argsort(-counts, kind="stable")[: 1 if len(levels) == 2 else MOST_LEVELS]
        block = np.where(np.isnan(codes), np.nan, codes == common)
        yield [(names[column], levels[level]) for level in common], block


def _moments(block: Floats, members: csr_array) -> tuple[Floats, Floats, Floats]:
    """Each trait's mean, and by cluster its mean and contrast. A constant trait has no contrasts."""
    present = ~np.isnan(block)
    with np.errstate(invalid="ignore", divide="ignore"):
        overall = np.nansum(block, axis=0) / present.sum(axis=0)
        centred = np.where(present, block - overall, 0)
        spread = mean_and_spread(block)[1]
        varies = np.fmax.reduce(block, axis=0) > np.fmin.reduce(block, axis=0)
        shifts = (members @ centred) / (members @ present.astype(np.float64))
        return overall, overall + shifts, np.where(varies, shifts / spread, np.nan)


def _listed(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]
