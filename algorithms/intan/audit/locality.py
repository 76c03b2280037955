"""A target that only near neighbours share, as the rows of one object do.

Objects whose rows overlap with others' leave no jump in the distances. But a real relation reaches beyond a
row's nearest neighbours, or lies in a few columns, or follows a simple curve.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward

from intan.arrays import Floats, Ints
from intan.audit.neighbours import leaves, nearest
from intan.audit.repeats import FEWEST_UNITS, MOST_CLUSTERED, MOST_COLUMNS, joined
from intan.audit.sheet import Measurements, Sheet, codes_of, means_by

FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 12, 64
THINNING = 6  # Objects with more rows than neighbours show in a sample so many times smaller.
MOST_TRIED, MOST_DISTANCES = 4_000, 40_000_000
SURE, LIKELY = 3.1, 2.0  # Standard errors. The second is enough where closer twins have been found.


def loose_twins(sheet: Sheet, measured: Measurements, units: Ints | None, bar: float) -> Ints | None:
    """Sets of near rows, if rows of different ``units`` share a target that nothing broader explains."""
    if measured.continuous.sum() >= max(3, 0.3 * len(measured.columns)):
        measured = measured.only(measured.continuous)
    elif len(measured.columns) < 12:
        return None
    rows, coarse = np.random.default_rng(0).permutation(sheet.labelled), not measured.continuous.all()
    units = np.arange(len(sheet.cells)) if units is None else codes_of(units)
    if len(np.unique(units[rows])) < FEWEST_UNITS:
        return None
    target, labels = sheet.centred_target(rows), sheet.labels[rows]
    # A class of a few clusters is no set of objects. The rows of a rare class weigh most.
    farthest = np.average(np.bincount(labels)[labels], weights=(target**2).sum(axis=1)) / 5
    # Among many columns even loose twins leave a jump, unless they outnumber the neighbours searched for it.
    thinned = THINNING if len(measured.columns) > MOST_COLUMNS else 1
    while farthest / thinned >= (FEWEST_NEIGHBOURS if thinned > 1 else 3):
        some = rows[::thinned]
        count = int(np.clip(farthest / thinned, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS))
        sample = _Neighbours(measured.X[some], target[::thinned], units[some], count, coarse)
        if found := sample.local_agreement(bar):
            near, reach = found
            if not sample.in_clumps and (sample.follows_a_curve(near) or sample.lies_in_few_columns(near)):
                return None
            return _clustered(sheet, measured.X, units, reach * thinned)
        thinned *= THINNING
    return None


@dataclass
class _Neighbours:
    """The ``count`` nearest rows of each of the first rows, outside its own unit."""

    X: Floats
    target: Floats
    units: Ints
    count: int
    coarse: bool  # Between columns of few values, distances leap by nature.

    @cached_property
    def tried(self) -> Ints:
        return np.arange(min(len(self.X), MOST_TRIED, MOST_DISTANCES // len(self.X) + 100))

    @cached_property
    def found(self) -> tuple[Ints, Floats]:
        return nearest(self.X, self.tried, self.count, self.units)

    @property
    def others(self) -> Ints:
        return self.found[0]

    @cached_property
    def in_clumps(self) -> bool:
        """Whether, for most rows, the distance leaps from one neighbour to the next, past the first few."""
        squared = self.found[1][:, 3:]
        leaps = (squared[:, 1:] > 2 * squared[:, :-1]) & (squared[:, :-1] > 1e-9)
        return not self.coarse and bool(leaps.any(axis=1).mean() > 0.5)

    def agreement(self, others: Ints) -> Floats:
        """Of the first rows with these others: on average 1 if they share the target, and 0 by chance."""
        own = self.target[: len(others)]
        return np.einsum("ik,ijk->ij", own, self.target[others]) / (own**2).sum(axis=1).mean()

    def local_agreement(self, bar: float) -> tuple[float, int] | None:
        """That of the nearest rows, if it fades, and the rank by which it has."""
        alike, ranks = self.agreement(self.others), np.arange(self.count)
        ends = np.sort(np.broadcast_arrays(self.units[self.tried, None], self.units[self.others]), axis=0)
        pairs = codes_of((ends[0] * (self.units.max() + 1) + ends[1]).ravel())

        def is_sure(weights: Floats) -> bool:
            by_pair = np.bincount(pairs, (alike * weights).ravel())  # Two units agree only once.
            return bool(by_pair.sum() > bar * np.linalg.norm(by_pair))

        by_rank = alike.mean(axis=0)
        luck = 1 / 3 if self.in_clumps else 0  # Of few objects, the nearest often share a class.
        for reach in sorted({max(self.count // part, FEWEST_NEIGHBOURS) for part in (1, 2, 4)}):
            far = ((reach // 2 <= ranks) & (ranks < reach)) / (reach - reach // 2)
            faded = 1 / 3 if reach == FEWEST_NEIGHBOURS else 1 / 4  # Real relations fade too, but slowly.
            for near in ((ranks < last) / last for last in (1, 2, 4, 8, 16) if 3 * last <= reach):
                if by_rank @ far < by_rank @ near * (faded + luck) and is_sure(near) and is_sure(near - far):
                    return by_rank[:4].max(), reach
        return None

    def follows_a_curve(self, near: float) -> bool:
        """Whether parabolas, fitted without a row's neighbours, predict it better than objects do by luck."""
        terms = np.column_stack([self.X, self.X**2])
        terms -= terms.mean(axis=0)
        variances, axes = np.linalg.eigh(terms.T @ terms)
        Z = terms @ axes / np.sqrt(np.abs(variances) + 1e-3 * np.median(variances) + 1e-9)
        own = self.target[self.tried]
        predicted = Z[self.tried] @ (Z.T @ self.target)
        for rows in (self.tried, *self.others.T):
            predicted -= np.einsum("ij,ij->i", Z[self.tried], Z[rows])[:, None] * self.target[rows]
        fit = (predicted * own).sum() / np.linalg.norm(predicted) / np.linalg.norm(own)
        objects = len(np.unique(self.units[self.tried])) / (
            1 + self.agreement(self.others).mean(0).cumsum().max()
        )
        return bool(abs(fit) > max(0.3, 0.6 * near, 2.5 / np.sqrt(objects)))

    def lies_in_few_columns(self, near: float) -> bool:
        """As a spiral or a chequerboard does: in those alone, more rows agree, and agree better."""
        tried, others = self.tried[: MOST_TRIED // 8], self.others[: MOST_TRIED // 4]
        squares = ((self.X[others] - self.X[: len(others), None]) ** 2).reshape(-1, self.X.shape[1])
        slopes = np.linalg.lstsq(squares - squares.mean(axis=0), self.agreement(others).ravel(), rcond=None)[
            0
        ]
        leading = np.argsort(slopes)[:5].tolist()
        teams = [team for size in (1, 2, 3) if size < len(slopes) for team in combinations(leading, size)]
        by_rank = (
            self.agreement(nearest(self.X[:, team], tried, 7, self.units)[0]).mean(0) for team in teams
        )
        best = max(by_rank, key=lambda alike: alike[:3].sum())
        in_all = self.agreement(self.others[tried, 2:7]).mean()
        return bool(best[2:].mean() > max(2 / 3 * near, in_all, best[0] / 2))


def _clustered(sheet: Sheet, X: Floats, units: Ints, size: int) -> Ints:
    """Ward's clusters of about ``size`` rows, of whole units and within each class."""
    first_rows, sets = np.unique(units, return_index=True)[1], np.arange(units.max() + 1)
    centres, sizes, labels = means_by(units, X), np.bincount(units), sheet.labels[first_rows]
    for members in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        for leaf in leaves(centres[members], MOST_CLUSTERED, trees=1):
            part = members[leaf]
            if (count := max(sizes[part].sum() // size, 5)) < len(part):
                sets[part] = sets.max() + fcluster(ward(centres[part]), count, "maxclust")
    return joined(sets[units])
