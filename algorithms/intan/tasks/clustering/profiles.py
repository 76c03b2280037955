"""What sets each cluster apart, in the table's own units: in figures, and in a sentence."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata

from intan.arrays import NOISE, Floats, Ints, Mask, mean_and_spread
from intan.data import Data
from intan.messages import Message, phrase
from intan.statistics.agreement import largest_clusters
from intan.tasks.clustering.findings import Profile, Trait

MOST_CLUSTERS = 40
MOST_LEVELS = 30  # The commonest of each categorical feature.
LEADING_TRAITS = 10
CELLS_PER_BLOCK = 2_000_000
MOST_ROWS = 20_000
MOST_TRAITS = 4
NOTABLE = 0.3  # Standard deviations, of the ranks for a number.
BESIDE_THE_STRONGEST = 0.4

HIGH = phrase("clustering_high", "high {column} (median {value}; overall {overall})")
LOW = phrase("clustering_low", "low {column} (median {value}; overall {overall})")
HIGH_MEAN = phrase("clustering_high_mean", "high {column} (mean {value}; overall {overall})")
LOW_MEAN = phrase("clustering_low_mean", "low {column} (mean {value}; overall {overall})")
COMMON = phrase("clustering_common", "{column} {level:q} ({value:%}; overall {overall:%})")
ORDINARY = phrase("clustering_ordinary", "no single column sets it apart")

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


def traits_by_cluster(data: Data, labels: Ints, clusters: list[int]) -> list[list[Message]]:
    """What is most unusual in each cluster, the strongest first."""
    rows = np.flatnonzero(labels != NOISE)
    rows = rows[:: -(-len(rows) // MOST_ROWS)]
    X, labels = data.X[rows], labels[rows]
    known = ~np.isnan(X)
    ranks = rankdata(np.where(known, X, np.inf), axis=0) - (known.sum(axis=0) + 1) / 2
    ranks = np.where(known, ranks, 0)
    ranks /= np.maximum(np.sqrt((ranks**2).sum(axis=0) / np.maximum(known.sum(axis=0), 1)), 1e-9)
    described = []
    for cluster in clusters:
        members = labels == cluster
        shifts = ranks[members].sum(axis=0) / np.maximum(known[members].sum(axis=0), 1)
        levels = {at: _commonest_beyond_usual(X[:, at], members) for at in data.levels}
        for at, (strength, *_) in levels.items():
            shifts[at] = strength
        least = max(NOTABLE, BESIDE_THE_STRONGEST * np.abs(shifts).max())
        traits = []
        for at in np.argsort(-np.abs(shifts), kind="stable")[:MOST_TRAITS].tolist():
            if abs(shifts[at]) < least:
                break
            name = data.feature_names[at]
            if at in levels:
                _, level, share, overall = levels[at]
                traits.append(COMMON(column=name, level=data.levels[at][level], value=share, overall=overall))
            else:
                traits.append(_of_number(name, X[known[:, at], at], members[known[:, at]], shifts[at] > 0))
        described.append(traits or [ORDINARY()])
    return described


def _commonest_beyond_usual(codes: Floats, members: Mask) -> tuple[float, int, float, float]:
    """By how many standard deviations; the level; and its shares in the cluster and in all rows."""
    known = ~np.isnan(codes)
    if not (members & known).any():
        return 0.0, 0, 0.0, 0.0
    levels = codes[known].astype(np.intp)
    overall = np.bincount(levels) / len(levels)
    own = np.bincount(levels, members[known]) / members[known].sum()
    level = int((own - overall).argmax())
    strength = (own - overall)[level] / max(math.sqrt(overall[level] * (1 - overall[level])), 0.3)
    return strength, level, round(own[level], 2), round(overall[level], 2)


def _of_number(name: str, values: Floats, members: Mask, high: bool) -> Message:
    """By medians, unless they are equal, as in a column of many zeros."""
    own, overall, say = np.median(values[members]), np.median(values), HIGH if high else LOW
    if own == overall:
        own, overall, say = values[members].mean(), values.mean(), HIGH_MEAN if high else LOW_MEAN
    low, high_end = np.quantile(values, [0.25, 0.75])
    # The same for every cluster.
    places = 1 - math.floor(math.log10((high_end - low or values.std() or 1) / 3))
    return say(column=name, value=round(own, places) + 0.0, overall=round(overall, places) + 0.0)
