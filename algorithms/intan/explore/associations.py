"""How each column goes with the target: a signed rank correlation, its p-value, and a false-discovery q.

Every test is made of the same *contrasts*: a column's ranks, or one of its levels, against the target's
ranks, or one class. Their squares sum to the Kruskal–Wallis, Spearman or chi-square statistic.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special, stats
from scipy.sparse import csr_array

from intan.arrays import TIE, Floats, Ints
from intan.explore.cohort import Cohort
from intan.messages import Refusal, phrase

BLOCK_CELLS = 1_000_000
FEWEST_EXPECTED = 5  # Cochran's rule for the chi-square test.
LOPSIDED = 0.1  # Beyond this skewness a contrast's tail is too heavy for the normal law.

NO_TARGET = phrase("explore_no_target", "The table has no target, so there is nothing to associate with.")


@dataclass(frozen=True, slots=True)
class Association:
    column: str
    effect: float | None  # From −1 to 1. This and the next two are None where nothing varies.
    p: float | None
    q: float | None
    level: str | None  # That which the effect is of, in a category.
    towards: str | None  # The class that a positive effect points to.
    doubted: bool


def associations(cohort: Cohort) -> list[Association]:
    """The strongest evidence first."""
    if cohort.target is None:
        raise Refusal(NO_TARGET())
    rows = np.flatnonzero(~np.isnan(cohort.cells[:, cohort.target]))
    units = cohort.units if cohort.stretches is None else cohort.stretches
    units = None if units is None else np.unique(units[rows], return_inverse=True)[1]
    merge, outcome = None, cohort.cells[rows, cohort.target]
    if units is not None and len(np.unique(np.c_[units, outcome], axis=0)) == len(np.unique(units)):
        merge, units = units, None  # Each object has one target, so it becomes one row.
    target = cohort.merged([cohort.target], rows, merge)
    classes = cohort.levels.get(cohort.target, ())
    sides = _terms(target, [len(classes)])[0]
    found: list[tuple[float, float, int, int]] = []
    for block in _blocks(cohort, len(rows)):
        sizes = [len(cohort.levels.get(at, ())) for at in block]
        found += _tested(cohort.merged(block, rows, merge), sizes, sides, cohort.positive, units)
    p = np.array([each[1] for each in found])
    q, defined = np.full(len(p), np.nan), ~np.isnan(p)
    if defined.any():
        q[defined] = stats.false_discovery_control(p[defined])
    listed = [
        Association(
            cohort.names[at],
            effect=_defined(effect),
            p=_defined(own_p),
            q=_defined(own_q),
            level=cohort.levels[at][level] if cohort.levels.get(at) else None,
            towards=classes[side] if classes else None,
            doubted=at in cohort.doubted,
        )
        for at, (effect, own_p, level, side), own_q in zip(cohort.described, found, q.tolist(), strict=True)
    ]
    return sorted(listed, key=lambda each: (2 if each.p is None else each.p, -abs(each.effect or 0)))


def _defined(value: float) -> float | None:
    return None if math.isnan(value) else value


def _blocks(cohort: Cohort, rows: int) -> Iterator[list[int]]:
    columns = np.array(cohort.described, dtype=np.intp)
    cells = np.cumsum([len(cohort.levels.get(at, ())) or 1 for at in cohort.described]) * rows
    for block in np.split(columns, np.flatnonzero(np.diff(cells // BLOCK_CELLS)) + 1):
        if len(block):
            yield block.tolist()


def ranks(cells: Floats) -> Floats:
    """By column, with ties averaged and gaps kept."""
    missing = np.isnan(cells)
    return np.where(missing, np.nan, stats.rankdata(np.where(missing, np.inf, cells), axis=0))


def _terms(cells: Floats, sizes: Sequence[int]) -> tuple[Floats, Ints]:
    """Numbers as ranks, and a category of so many levels as their indicators; then each term's column."""
    widths, numeric = np.maximum(sizes, 1), np.array(sizes) == 0
    owners = np.repeat(np.arange(len(sizes)), widths)
    level = np.arange(len(owners)) - (np.cumsum(widths) - widths)[owners]
    terms = cells[:, owners]
    terms = np.where(np.isnan(terms), np.nan, terms == level)
    terms[:, numeric[owners]] = ranks(cells[:, numeric]) / max(len(cells), 1)
    return terms, owners


@dataclass(frozen=True)
class _Contrasts:
    """Each is terms × sides of the target, over the rows where the term is known."""

    correlation: Floats
    z: Floats
    skewness: Floats  # Of z, were the target shuffled.
    excess: Floats  # For a level and a class, the count observed less that expected.
    objects: Floats  # Terms × 1, as is the next.
    term_mean: Floats
    side_mean: Floats


def _contrasts(terms: Floats, sides: Floats, units: Ints | None) -> _Contrasts:
    weights = np.ones(len(terms)) if units is None else 1 / np.bincount(units)[units]
    known = ~np.isnan(terms) * weights[:, None]
    objects = known.sum(axis=0)[:, None]
    terms = np.nan_to_num(terms)
    term_mean = (known * terms).sum(axis=0)[:, None] / objects
    centred = terms - term_mean.T
    weighted = known * centred
    squares = weighted * centred
    term_variance = squares.sum(axis=0)[:, None] / objects
    term_third = (squares * centred).sum(axis=0)[:, None] / objects
    mean, second, third = (known.T @ sides**power / objects for power in (1, 2, 3))
    side_variance, side_third = second - mean**2, third - 3 * mean * second + 2 * mean**3
    varies = (term_variance > TIE) & (side_variance > TIE) & (objects > 2)
    both = np.where(varies, term_variance * side_variance, np.nan)
    excess = weighted.T @ sides
    variance = both * (weights @ known)[:, None] * objects / (objects - 1)
    if units is not None:  # The sandwich estimate, unless it claims more than independent rows could.
        summing = csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
        for at, side in enumerate(sides.T):
            by_unit = summing @ (weighted * (side[:, None] - mean[:, at]))
            variance[:, at] = np.maximum(variance[:, at], (by_unit**2).sum(axis=0))
    skewness = term_third * side_third / both**1.5 / np.sqrt(objects)
    correlation = excess / objects / np.sqrt(both)
    return _Contrasts(correlation, excess / np.sqrt(variance), skewness, excess, objects, term_mean, mean)


@np.errstate(all="ignore")  # What does not vary comes out as NaN.
def _tested(
    cells: Floats, sizes: Sequence[int], sides: Floats, positive: int | None, units: Ints | None
) -> Iterator[tuple[float, float, int, int]]:
    """Each column's effect and p-value, and the level and the class that the effect is of."""
    terms, owners = _terms(cells, sizes)
    found, starts = _contrasts(terms, sides, units), np.unique(owners, return_index=True)[1]
    defined, is_level = ~np.isnan(found.z), (np.array(sizes) > 0)[owners, None]
    has_classes = sides.shape[1] > 1

    def most(values: Floats) -> Floats:
        return np.fmax.reduceat(np.fmax.reduce(np.where(defined, values, np.nan), axis=1), starts)

    levels = np.add.reduceat(defined.any(axis=1), starts, dtype=np.intp)
    classes = np.maximum.reduceat(defined.sum(axis=1), starts)
    freedom = np.maximum(levels - 1, 1) * np.maximum(classes - 1, 1)
    counted = is_level & has_classes
    yates = np.maximum(1 - 0.5 / np.abs(found.excess), 0)
    z = found.z * np.where(counted & (freedom == 1)[owners, None], yates, 1)
    shares = np.where(is_level, 1 - found.term_mean, 1) * (1 - found.side_mean if has_classes else 1)
    pearson = np.where(counted, found.objects / (found.objects - 1), 1)
    p = special.chdtrc(freedom, np.add.reduceat(np.nansum(shares * pearson * z**2, axis=1), starts))

    # Where that law fails, the strongest contrast is judged by its own skewness, with Bonferroni's bound.
    expected = found.objects * found.term_mean * found.side_mean
    sparse = most(np.where(counted, expected < FEWEST_EXPECTED, np.abs(found.skewness) > LOPSIDED)) > 0
    contrasts = np.where(levels > 2, levels, 1) * np.where(classes > 2, classes, 1)
    strongest = -most(-_tails(found.z, found.skewness))
    p = np.where(sparse | (units is not None), np.minimum(strongest * contrasts, 1), p)

    # Of two levels the effect is the second's, and of two classes the positive one's.
    strength = np.where(defined, np.abs(found.correlation), -1.0)
    strength[starts[np.array(sizes) == 2]] = -2
    if positive is not None:
        strength[:, np.arange(sides.shape[1]) != positive] = -2
    elif has_classes:  # A column points to the class in which it stands out.
        strength += TIE * np.nan_to_num(np.sign(found.correlation))
    best = np.lexsort((-strength.max(axis=1), owners))[starts]
    side = strength[best].argmax(axis=1)
    effect = found.correlation[best, side]
    p = np.where(np.isnan(effect), np.nan, p)
    return zip(effect.tolist(), p.tolist(), (best - starts).tolist(), side.tolist(), strict=True)


def _tails(z: Floats, skewness: Floats) -> Floats:
    """Two-sided, by the gamma law of that skewness on its heavy side and the normal law on the other."""
    tails, heavy = 2 * special.ndtr(-np.abs(z)), skewness * np.sign(z) > LOPSIDED / 10
    shape = 4 / skewness[heavy] ** 2
    skewed = 2 * special.gammaincc(shape, shape + np.abs(z[heavy]) * np.sqrt(shape))
    tails[heavy] = np.maximum(tails[heavy], skewed)
    return tails
