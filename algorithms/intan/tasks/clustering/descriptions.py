"""Each cluster in a sentence, in the table's own units."""

import math

import numpy as np
from scipy.stats import rankdata

from intan.arrays import NOISE, Floats, Ints, Mask
from intan.data import Data
from intan.messages import Message, phrase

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
