"""The first table of a paper: each column, overall and in each group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from intan.arrays import TIE, Floats, mean_and_spread
from intan.explore.cohort import Cohort
from intan.messages import Refusal, phrase

MOST_GROUPS = 20
BLOCK_CELLS = 1_000_000
SKEWED = 1.0
OF_NUMBERS = ("mean", "sd", "q1", "median", "q3")

NOT_GROUPS = phrase("explore_not_groups", "Choose a category of at most {limit} levels; {name:q} is not one.")


@dataclass(frozen=True)
class Described:
    column: str
    levels: Sequence[str]
    figures: Floats  # Overall, then by group: the count of each level, or else ``OF_NUMBERS``.
    missing: int
    difference: float | None  # Standardised. Signed between two groups; the largest among more.
    skewed: bool
    doubted: bool


@dataclass(frozen=True)
class TableOne:
    groups: Sequence[str]
    sizes: Sequence[int]  # Overall, then by group.
    columns: Sequence[Described]

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each column, level and group. The group ``None`` is the whole table."""
        for each in self.columns:
            for group, figures in zip([None, *self.groups], each.figures.tolist(), strict=True):
                common = {"column": each.column, "group": group, "gaps": each.missing, "smd": each.difference}
                if not each.levels:
                    yield common | dict(zip(OF_NUMBERS, figures, strict=True))
                for level, count in zip(each.levels, figures, strict=False):
                    share = count / sum(figures) if any(figures) else None
                    yield common | {"level": level, "count": int(count), "share": share}


def can_group(cohort: Cohort, at: int | None) -> bool:
    return at is not None and 2 <= len(cohort.levels.get(at, ())) <= MOST_GROUPS


def grouping(cohort: Cohort, name: str | None) -> int | None:
    """The column of this name. By default it is the classes', and an empty name asks for no groups."""
    if name is None:
        return cohort.target if can_group(cohort, cohort.target) else None
    return cohort.position(name, "by") if name else None


def table_one(cohort: Cohort, by: int | None, most: int | None = None) -> TableOne:
    """Of the first ``most`` columns. An object counts once in each group that it has rows in."""
    if by is not None and not can_group(cohort, by):
        raise Refusal(NOT_GROUPS(name=cohort.names[by], limit=MOST_GROUPS), "by")
    groups = [] if by is None else list(cohort.levels[by])
    members = [np.arange(len(cohort.cells))]
    if by is not None:
        order = range(len(groups))
        if by == cohort.target and cohort.positive == 0:  # The difference is the positive class's.
            order = order[::-1]
        members += [np.flatnonzero(cohort.cells[:, by] == level) for level in order]
        groups = [groups[level] for level in order]
    units = [None if cohort.units is None else cohort.units[rows] for rows in members]
    target = [] if cohort.target is None else [cohort.target]
    columns = [at for at in (*target, *cohort.described) if at != by][:most]
    described: list[Described] = []
    step = BLOCK_CELLS // len(cohort.cells) + 1
    for start in range(0, len(columns), step):
        block = columns[start : start + step]
        parts = [cohort.merged(block, rows, own) for rows, own in zip(members, units, strict=True)]
        with np.errstate(all="ignore"):  # A group with no known cell has no figures.
            described += _described(cohort, block, parts)
    sizes = [len(rows if own is None else np.unique(own)) for rows, own in zip(members, units, strict=True)]
    return TableOne(groups, sizes, described)


def _described(cohort: Cohort, columns: list[int], parts: list[Floats]) -> Iterator[Described]:
    numbers = np.stack([_of_numbers(part) for part in parts])
    missing = np.isnan(parts[0]).sum(axis=0)
    cubes = np.nansum(((parts[0] - numbers[0, 0]) / numbers[0, 1]) ** 3, axis=0)
    skewed = np.abs(cubes) > SKEWED * (len(parts[0]) - missing)
    pairs = list(combinations(range(1, len(parts)), 2))
    between = np.array(
        [(numbers[b, 0] - numbers[a, 0]) / np.hypot(numbers[a, 1], numbers[b, 1]) * 2**0.5 for a, b in pairs]
    ).reshape(len(pairs), len(columns))
    for place, at in enumerate(columns):
        figures, differences = numbers[:, :, place], between[:, place].tolist()
        if levels := cohort.levels.get(at, ()):
            codes = (part[~np.isnan(part[:, place]), place].astype(np.intp) for part in parts)
            figures = np.array([np.bincount(each, minlength=len(levels)) for each in codes], dtype=np.float64)
            differences = [_between_shares(figures[a], figures[b]) for a, b in pairs]
        finite = [each if len(pairs) == 1 else abs(each) for each in differences if abs(each) < np.inf]
        difference, doubted = max(finite, default=None), at in cohort.doubted
        yield Described(
            cohort.names[at], levels, figures, int(missing[place]), difference, bool(skewed[place]), doubted
        )


def _of_numbers(cells: Floats) -> Floats:
    if not len(cells):
        return np.full((len(OF_NUMBERS), cells.shape[1]), np.nan)
    count = (~np.isnan(cells)).sum(axis=0)
    mean, spread = mean_and_spread(cells, constant=0.0)
    places = np.outer([0.25, 0.5, 0.75], np.maximum(count - 1, 0))
    ordered = np.sort(cells, axis=0)  # Gaps go last. numpy's own nanquantile takes the columns one by one.
    below, above = (
        np.take_along_axis(ordered, end(places).astype(np.intp), 0) for end in (np.floor, np.ceil)
    )
    figures = [mean, spread * np.sqrt(count / (count - 1)), *(below + (above - below) * (places % 1))]
    return np.where(count > 0, figures, np.nan)


def _between_shares(first: Floats, second: Floats) -> float:
    """Yang and Dalton's (2012) distance between two sets of counts. With two levels it has a sign."""
    if not first.any() or not second.any():
        return np.nan
    a, b = first / first.sum(), second / second.sum()
    # Their covariance is a diagonal less two outer products, so its inverse has this closed form.
    squared = np.nansum((b - a) ** 2 / (a + b)) * 2
    distance = np.sqrt(squared / (1 - squared / 4)) if squared < 4 - TIE else np.nan
    return float(distance * (np.sign(b[1] - a[1]) if len(a) == 2 else 1))
