"""A table as the audit reads it: every column with its role, and the class of each row."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.data import UNLABELLED, Data, binned

Hint = Literal["id", "group", "site", "follow_up", "quantity"]

BINS = 3  # Of a numeric target, for the checks that count classes.
CONTINUOUS = 10  # Values from which a column counts as a measurement.
LARGEST_GROUP = 1 / 5  # Of the rows.
MOST_CLASSES = 30
MOST_COLUMNS = 200
MOST_CELLS = 4_000_000
ROWS_SAMPLED = 2_000
MONTH = 30 * 86_400


@dataclass
class Sheet:
    cells: Floats
    names: Sequence[str]
    types: Sequence[str]
    roles: list[str]  # The audit changes these, except at ``fixed``.
    labels: Ints  # A numeric target stands here as bins of its ``values``.
    groups: Ints | None = None
    fixed: Collection[int] = ()
    hints: Mapping[int, Hint] = field(default_factory=dict)  # What names suggest.
    ungrouped: bool = False  # The user wants no group.
    derived: bool = False  # The features were computed from recordings or pictures.
    values: Floats | None = None

    @classmethod
    def of(cls, data: Data) -> Self:
        """For features that were settled without the audit."""
        width = data.X.shape[1]
        types = ["categorical" if at in data.levels else "numeric" for at in range(width)]
        roles = ["feature"] * width
        derived = data.sequences is not None
        sheet = cls(
            data.X, data.feature_names, types, roles, data.labels, data.groups, range(width), derived=derived
        )
        return (
            replace(sheet, labels=binned(data.targets, BINS), values=data.values) if data.numeric else sheet
        )

    def having(self, *roles: str) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role in roles]

    @cached_property
    def labelled(self) -> Ints:
        return np.flatnonzero(self.labels != UNLABELLED)

    @cached_property
    def classes(self) -> int:
        return len(np.unique(self.labels[self.labelled]))

    def subset(self, rows: Ints) -> Self:
        groups = None if self.groups is None else self.groups[rows]
        values = None if self.values is None else self.values[rows]
        return replace(self, cells=self.cells[rows], labels=self.labels[rows], groups=groups, values=values)

    def balanced_sample(self, size: int) -> Ints:
        """Labelled rows in random order, about equally many of each class."""
        rows = np.random.default_rng(0).permutation(self.labelled)
        most = max(size // self.classes, CONTINUOUS)
        return rows[place_within(self.labels[rows]) < most]

    def measurements(self, without: Collection[int] = ()) -> "Measurements":
        features = [at for at in self.having("feature") if at not in without]
        return Measurements.of(self.cells, features, [self.types[at] == "numeric" for at in features])

    def centred_target(self, rows: Ints) -> Floats:
        """Of these labelled rows: a column for each class, or the quantiles of a number."""
        if self.values is not None:
            return quantiles(self.values[rows])[:, None]
        indicators = (
            self.labels[rows, None]
            == np.argsort(-np.bincount(self.labels[rows]))[: min(self.classes, MOST_CLASSES)]
        )
        return indicators - indicators.mean(axis=0)

    def residuals(self, X: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """What the target leaves unexplained of ``X``, which holds these rows."""
        if self.values is not None:
            return unexplained(np.vander(quantiles(self.values[rows]), 4), X)
        labels = np.unique(self.labels[rows], return_inverse=True)[1]
        return X - means_by(labels, X)[labels]


@dataclass(frozen=True)
class Measurements:
    """Features as their quantiles, so that neither units nor heavy tails matter. A gap is the median."""

    X: Floats
    columns: Ints
    steps: Floats  # The usual distance between neighbouring values of each column.
    continuous: Mask

    @classmethod
    def of(cls, cells: Floats, features: Sequence[int], numeric: Sequence[bool]) -> Self:
        most = int(np.clip(MOST_CELLS // len(cells), 20, MOST_COLUMNS))
        picked = np.unique(np.linspace(0, len(features) - 1, min(most, len(features))).astype(np.intp))
        sample = np.random.default_rng(0).permutation(len(cells))[:ROWS_SAMPLED]
        columns = np.array(features, dtype=np.intp)[picked]
        X, steps = np.zeros((len(cells), len(columns)), order="F"), np.zeros(len(columns))
        distinct = np.zeros(len(columns), dtype=np.intp)
        for at, column in enumerate(columns):
            seen = cells[sample, column]
            values, counts = np.unique(seen[~np.isnan(seen)], return_counts=True)
            distinct[at] = len(values)
            if len(values) > 1:
                quantiles = (np.cumsum(counts) - counts / 2) / counts.sum() - 0.5
                shares = np.sort(counts)[:-1] / counts.sum()  # Without the commonest, which may be "none".
                steps[at] = shares @ shares / shares.sum()
                X[:, at] = np.nan_to_num(np.interp(cells[:, column], values, quantiles), posinf=0, neginf=0)
        continuous = np.array(numeric, dtype=bool)[picked] & (distinct >= CONTINUOUS)
        return cls(X, columns, steps, continuous).only(distinct > 1)

    def only(self, kept: Mask) -> Self:
        if kept.all():
            return self
        return type(self)(self.X[:, kept], self.columns[kept], self.steps[kept], self.continuous[kept])

    @property
    def finest(self) -> Self:
        """The continuous columns, or all if those are few."""
        return self.only(self.continuous) if self.continuous.sum() >= 3 else self


def codes_of(values: Floats | Ints) -> Ints:
    """Equal values get one number, in rising order, and so do the missing ones."""
    return np.unique(values, return_inverse=True)[1]


def quantiles(values: Floats) -> Floats:
    """Mean ranks, from −½ to ½."""
    codes = codes_of(values)
    sizes = np.bincount(codes)
    return (np.cumsum(sizes) - sizes / 2)[codes] / len(values) - 0.5


def unexplained(by: Floats, values: Floats) -> Floats:
    """What least squares on the columns of ``by`` and a constant leaves of the values."""
    basis = np.column_stack([by, np.ones(len(by))])
    return values - basis @ np.linalg.lstsq(basis, values, rcond=None)[0]


def means_by(codes: Ints, X: Floats) -> Floats:
    sizes = np.bincount(codes)
    sums = [np.bincount(codes, column) for column in X.T]
    return np.array(sums).reshape(-1, len(sizes)).T / np.maximum(sizes, 1)[:, None]


def place_within(codes: Ints) -> Ints:
    """How many earlier rows have the same code."""
    sizes = np.bincount(codes)
    return np.argsort(np.argsort(codes, kind="stable")) - (np.cumsum(sizes) - sizes)[codes]


def crossed(codes: Ints, labels: Ints) -> Ints:
    """How many rows have each code and class."""
    classes = labels.max() + 1
    counts = np.bincount(codes * classes + labels, minlength=(codes.max() + 1) * classes).reshape(-1, classes)
    return counts[counts.any(axis=1)][:, counts.any(axis=0)]


def balanced_accuracy(counts: Ints) -> float:
    """Of the best rule from code to class, given what ``crossed`` gives."""
    return float((counts / counts.sum(axis=0)).max(axis=1).sum() / counts.shape[1])


def purity(counts: Ints) -> float:
    """How often two rows of one code share a class: 0 as by chance, 1 always."""
    sizes, chance = counts.sum(axis=1), ((counts.sum(axis=0) / counts.sum()) ** 2).sum()
    alike = (counts * (counts - 1)).sum() / max((sizes * (sizes - 1)).sum(), 1)
    return float((alike - chance) / max(1 - chance, 1e-9))


def unevenness(ordered: Floats) -> float:
    """How far they are from filling their range evenly, by Kolmogorov's distance."""
    return float(np.abs((ordered - ordered[0]) / np.ptp(ordered) - np.linspace(0, 1, len(ordered))).max())


def may_be_time_stamps(ordered: Floats) -> bool:
    """Seconds or milliseconds since 1970, from 2001 on, over a month or more."""
    first, last = ordered[[0, -1]]
    return any(first / unit >= 1e9 and first / unit + MONTH < last / unit < 2.2e9 for unit in (1, 1_000))


def is_whole(cells: Floats) -> Mask:
    return ((cells % 1 == 0) | np.isnan(cells)).all(axis=0)


def likeness(X: Floats, codes: Ints, within: Ints | None = None, *, typical: bool = False) -> float:
    """The columns' mean intraclass correlation or, if ``typical``, their median.

    Only successive codes are compared, so a measurement with which the others merely rise shows none.
    ``within`` gives each row a part, and codes of different parts are not compared.
    """
    sizes, means = np.bincount(codes), means_by(codes, X)
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    compared = np.ones(len(weights), dtype=bool)
    if within is not None:
        compared = np.diff(within[np.unique(codes, return_index=True)[1]]) == 0
    if not X.shape[1] or not compared.any() or len(codes) == len(sizes):
        return 0.0
    inside = ((X - means[codes]) ** 2).sum(axis=0) / (len(codes) - len(sizes))
    steps, weights = np.diff(means, axis=0)[compared] ** 2, weights[compared]
    between = (weights @ steps - len(weights) * inside) / (2 * weights.sum())
    shares = between / np.maximum(between + inside, 1e-9)
    return float(np.median(shares) if typical else np.maximum(shares, -1).mean())
