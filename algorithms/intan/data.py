"""A table as the methods see it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Ints, Mask

UNLABELLED = -1
# How rows are prepared for a method. The first revision filled a missing category with the commonest level,
# and left columns in extreme units as they were. An experiment keeps the revision that it began with.
PREPARATION = 2
FEW_CODES = 10


def as_numbers(names: Iterable[str]) -> Floats | None:
    """The classes' names as numbers, if all are: ratings and counts are read as classes."""
    try:
        numbers = np.array([float(name.replace(",", ".")) for name in names])
    except ValueError:
        return None
    return numbers if len(numbers) and np.isfinite(numbers).all() else None


def are_amounts(class_sizes: Mapping[str, int]) -> bool:
    """Many numbers, some too rare to be classes, are counts or prices rather than codes."""
    count, rarest = len(class_sizes), min(class_sizes.values(), default=0)
    many = (count > FEW_CODES and rarest == 1) or (count > 2 * FEW_CODES and rarest < 5)
    return many and as_numbers(class_sizes) is not None


def binned(values: Floats, bins: int) -> Ints:
    """Numbers as about equally large classes, from the lowest. Equal numbers share one."""
    known, labels = ~np.isnan(values), np.full(len(values), UNLABELLED)
    _, codes, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    of_value = (np.cumsum(sizes) - sizes / 2) * bins // max(known.sum(), 1)
    labels[known] = np.unique(of_value, return_inverse=True)[1][codes]
    return labels


@dataclass(frozen=True)
class MetaFeatures:
    """What advice and size checks may know about a table."""

    rows: int
    features: int
    class_sizes: Mapping[str, int] = field(default_factory=dict)
    categorical: int = 0
    gaps: int = 0
    unlabelled: int = 0
    groups: int | None = None
    source: Literal["table", "recordings", "pictures"] = "table"
    timed: bool = False  # It has a time column.
    pixels: bool = False  # Every feature is a picture's pixel, so all share one unit.
    indicators: int = 0  # The columns that its categories become.
    continuous: bool = False  # The target was read as numbers, not as classes.

    @property
    def has_amounts(self) -> bool:
        return self.continuous or are_amounts(self.class_sizes)

    @property
    def wide(self) -> bool:
        return self.features > max(self.rows, 100)


FindingCode = Literal[
    "id", "numbering", "group", "site", "batch",  # Who or where.
    "copy", "marks", "cut", "joint", "follow_up", "encoded", "preselected",  # Give-aways.
    "copies", "repeats", "local", "oversampled", "order", "sequence",  # In the rows.
]  # fmt: skip
ROW_KEYS = {
    "copies": "repeated_rows",
    "repeats": "repeated_rows",
    "local": "near_rows",
    "preselected": "chosen_columns",
    "oversampled": "made_up_rows",
    "order": "row_order",
    "sequence": "class_order",
}


@dataclass(frozen=True)
class Finding:
    code: FindingCode
    columns: Sequence[str] = ()
    heeded: bool = True  # Not if the user gave the columns another role.
    confirmed: bool = False  # The user has answered no to its question.

    @property
    def key(self) -> str:
        """What it goes by among the reading option ``answers``."""
        return ROW_KEYS.get(self.code) or self.columns[0]


@dataclass(frozen=True)
class Audit:
    """What ``intan.audit`` found in a table."""

    findings: Sequence[Finding] = ()
    repeats: Ints | None = None  # One number for each set of rows that belong together.
    order: Floats | None = None  # Each row's rank in time, if a column and not the file gives it.
    made_up: Mask | None = None
    suspects: Mapping[str, Floats] = field(default_factory=dict)  # The cells of the findings' columns.

    def found(self, *codes: FindingCode) -> Finding | None:
        return next((finding for finding in self.findings if finding.code in codes), None)


@dataclass(frozen=True)
class Data:
    X: Floats  # NaN marks a gap; a categorical feature holds positions in its ``levels``.
    feature_names: Sequence[str]
    levels: Mapping[int, Sequence[str]] = field(default_factory=dict)
    y: Ints | None = None  # Positions in ``classes``, or UNLABELLED.
    classes: Sequence[str] = ()
    groups: Ints | None = None  # Rows of one group are never split between training and test.
    crossed_groups: Sequence[Ints] = ()  # Others that cut across those, as days across speakers; likewise.
    times: Floats | None = None  # With ``groups`` as the objects, this makes a long table a cube.
    sequences: Sequence[Floats] | None = None  # Each row's recording as frames × coefficients.
    test: Mask | None = None  # The rows of a separate test table, on which nothing is ever fitted.
    sites: Ints | None = None  # Each row's site, batch or plate: a position in ``site_names``, or -1.
    site_names: Sequence[str] = ()
    site_column: str = ""
    order: Floats | None = None  # Each row's rank in time, where the splits must heed it.
    excluded: Mask | None = None  # Made-up rows, which are neither trained on nor tested.
    audit: Audit | None = None  # ``None`` until the table has been audited.
    guessed_target: str | None = None  # The target's column, if neither the user nor its name said so.
    preparation: int = PREPARATION
    values: Floats | None = None  # The target as numbers, if it can be read so; NaN where it is missing.
    target_name: str = ""

    @property
    def numeric(self) -> bool:
        """Whether ``values`` are to be learnt. Then ``y`` only tells the rows that have one, by a 0."""
        return self.values is not None and self.y is not None and not self.classes

    @property
    def targets(self) -> NDArray[Any]:
        """What a method learns."""
        return self.values if self.values is not None and self.numeric else self.labels

    @cached_property
    def incomplete(self) -> list[int]:
        """The categories in which a missing value is a level of its own."""
        categories = sorted(self.levels) if self.preparation > 1 else []
        return [feature for feature in categories if np.isnan(self.X[:, feature]).any()]

    @property
    def labels(self) -> Ints:
        """``y``, or UNLABELLED in every row of a table without classes."""
        return np.full(len(self.X), UNLABELLED) if self.y is None else self.y

    @property
    def scored_rows(self) -> Ints:
        """Those that have a class and are not made up."""
        known = self.labels != UNLABELLED
        return np.flatnonzero(known if self.excluded is None else known & ~self.excluded)

    @property
    def holds_sites_out(self) -> bool:
        """Whether no site is divided between groups."""
        if self.sites is None or self.groups is None:
            return False
        return len(np.unique(np.c_[self.sites, self.groups], axis=0)) == len(np.unique(self.sites))

    def akin_to(self, rows: Ints) -> Mask:
        """These rows and all others of their groups, none of which may train a method tested on them."""
        units = np.arange(len(self.X)) if self.groups is None else self.groups
        return np.isin(units, units[rows])

    def training_rows(self, test: Ints) -> Ints:
        """All that may train a method tested on these rows: none of their groups, none of a test table."""
        barred = self.akin_to(test)
        for never in (self.test, self.excluded):
            barred = barred if never is None else barred | never
        return np.flatnonzero(~barred)

    @property
    def meta(self) -> MetaFeatures:
        labels = np.empty(0, dtype=np.intp) if self.y is None else self.y
        sizes = np.bincount(labels[labels != UNLABELLED], minlength=len(self.classes))
        return MetaFeatures(
            rows=len(self.X),
            features=self.X.shape[1],
            class_sizes=dict(zip(self.classes, sizes.tolist(), strict=True)),
            categorical=len(self.levels),
            gaps=int(np.isnan(self.X).sum()),
            unlabelled=int((labels == UNLABELLED).sum()),
            groups=None if self.groups is None else len(np.unique(self.groups)),
            source="table" if self.sequences is None else "recordings",
            timed=self.times is not None,
            continuous=self.values is not None and not self.classes,
            indicators=sum(len(names) if len(names) > 2 else 1 for names in self.levels.values()),
        )
