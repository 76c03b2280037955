"""What a map is, and which rows it shows. Light enough for pages to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Message, phrase
from intan.methods.sampling import stratified_rows

MapKind = Literal["features", "pca", "mds", "tsne"]

MOST_POINTS = 2000

ROW_NUMBER = phrase("map_row_number", "Row number")


@dataclass(frozen=True)
class Axis:
    title: Message
    levels: tuple[str, ...] = ()  # Of a categorical feature, whose coordinates are positions in this.


@dataclass(frozen=True)
class Map:
    kind: MapKind
    rows: list[int]  # Ascending.
    x: list[float]
    y: list[float]
    x_axis: Axis
    y_axis: Axis
    total_rows: int


def placed(kind: MapKind, points: Floats, axes: Sequence[Axis], rows: Ints, total_rows: int) -> Map:
    """The map of ``points``, which have a column for each axis. Rows with a gap are left out.

    A single coordinate is spread over the row numbers, or its points would hide one another.
    """
    if len(axes) == 1:
        points, axes = np.column_stack([points, rows + 1]), [*axes, Axis(ROW_NUMBER())]
    whole = ~np.isnan(points).any(axis=1)
    x, y = points[whole].T.tolist()
    return Map(kind, rows[whole].tolist(), x, y, axes[0], axes[1], total_rows)


def thinned(classes: Ints, limit: int = MOST_POINTS, keep: Sequence[int] = (), seed: int = 0) -> Ints:
    """At most ``limit`` rows besides ``keep``, ascending: classes in proportion, rare ones favoured."""
    spared = min(20, limit // (4 * len(np.unique(classes))))
    chosen = stratified_rows(classes, limit, spared, np.random.RandomState(seed))
    return np.union1d(chosen, np.asarray(keep, dtype=np.intp))
