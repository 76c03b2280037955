"""The figures about a table that pages show without opening its cells."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Floats
from intan.catalogue import MetaFeatures
from intan.tables.grid import Grid
from intan.tables.schema import Column, ColumnView, Preview, spell_cells
from intan.tables.table import group_codes

BINS = 12
BLOCK_CELLS = 1_000_000
PREVIEW_ROWS = 8
PREVIEW_COLUMNS = 30
PREVIEW_CELL_LENGTH = 80


def summarise(columns: Sequence[Column], cells: Floats) -> None:
    """Fill in each column's missing values, range and histogram."""
    step = max(BLOCK_CELLS // len(cells), 1)
    for start in range(0, len(columns), step):
        block, part = cells[:, start : start + step], columns[start : start + step]
        empty = np.isnan(block)
        block[empty] = np.nan  # Clears what was left of words.
        low, high = np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)
        worded = np.array([column.type in ("categorical", "text") for column in part])
        width = np.where(worded, 1, np.where(high > low, high / BINS - low / BINS, 1))
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            bins = np.fmin((block - low) / width, np.where(worded, BINS, BINS - 1))
        bins[empty] = BINS  # One more bin takes the missing values and the later levels, and is not kept.
        bins = bins.astype(np.intp) + np.arange(len(part)) * (BINS + 1)
        counts = np.bincount(bins.ravel(order="K"), minlength=len(part) * (BINS + 1)).reshape(len(part), -1)
        figures = zip(
            part, empty.sum(axis=0).tolist(), low.tolist(), high.tolist(), counts.tolist(), strict=True
        )
        for column, missing, least, most, histogram in figures:
            column.missing = missing
            if column.type == "categorical":
                column.histogram = histogram[: min(len(column.levels), BINS)]
            elif column.type != "text" and missing < len(cells):
                column.low, column.high, column.histogram = least, most, histogram[:BINS]


def level_sizes(column: Column, codes: Floats) -> dict[str, int]:
    if column.type != "categorical":
        return {}
    sizes = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(column.levels))
    return dict(zip(column.levels, sizes.tolist(), strict=True))


def meta_features(grid: Grid, columns: Sequence[Column]) -> MetaFeatures:
    features = [column for column in columns if column.role == "feature"]
    class_sizes: dict[str, int] = {}
    unlabelled, groups = 0, None
    for at, column in enumerate(columns):
        if column.role == "target":
            class_sizes, unlabelled = level_sizes(column, grid.cells[:, at]), column.missing
        elif column.role == "group" and groups is None:
            groups = int(group_codes(grid.cells[:, at]).max()) + 1
    return MetaFeatures(
        rows=len(grid.cells),
        features=len(features),
        class_sizes=class_sizes,
        categorical=sum(column.type == "categorical" for column in features),
        gaps=sum(column.missing for column in features),
        unlabelled=unlabelled,
        groups=groups,
        source=grid.source,
        timed=any(column.role == "time" for column in columns),
        pixels=grid.source == "pictures" and all(column.name.startswith("pixel ") for column in features),
        indicators=sum(
            len(column.levels) if len(column.levels) > 2 else 1
            for column in features
            if column.type == "categorical"
        ),
    )


def preview_of(cells: Floats, columns: Sequence[Column]) -> Preview:
    shown = [
        at
        for at, column in enumerate(columns)
        if not PREVIEW_COLUMNS <= at < len(columns) - 2 or column.role not in ("feature", "ignored")
    ]
    texts = [spell_cells(cells[:PREVIEW_ROWS, at], columns[at].type, columns[at].levels) for at in shown]
    rows = [[text[:PREVIEW_CELL_LENGTH] for text in row] for row in zip(*texts, strict=True)]
    heads = [ColumnView(c.name, c.type, c.role, c.missing) for c in map(columns.__getitem__, shown)]
    return Preview(columns=heads, rows=rows)
