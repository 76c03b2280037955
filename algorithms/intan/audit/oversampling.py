"""Rows made up by interpolating between two others of their class, as SMOTE does."""

from collections.abc import Callable

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.audit.neighbours import nearest
from intan.audit.sheet import Measurements, Sheet

FEWEST_COLUMNS = 3
MOST_COLUMNS = 30
NEIGHBOURS = 40
ROWS_TRIED = 100
ROWS_AT_ONCE = 500
ROWS_MEASURED = 20_000
MOST_CLASSES = 30
FEWEST_ROWS = 10


def made_up_rows(sheet: Sheet, measured: Measurements) -> Mask | None:
    columns = measured.columns[measured.continuous]
    columns = columns[np.argsort(measured.steps[measured.continuous], kind="stable")[:MOST_COLUMNS]]
    sizes = np.bincount(sheet.labels[sheet.labelled])
    if len(columns) < FEWEST_COLUMNS or not 2 <= sheet.classes <= MOST_CLASSES:
        return None
    whitened = _whitening(sheet.cells[:: len(sheet.cells) // ROWS_MEASURED + 1, columns])
    # Rounding moves a row off its line. The more columns, the less can chance bring one so near.
    tolerance = min(0.07, 0.35 * 1e-5 ** (1 / (len(columns) - 1)))
    classes = [np.flatnonzero(sheet.labels == label) for label in np.flatnonzero(sizes >= FEWEST_ROWS)]

    def on_a_line(rows: Ints, tried: Ints) -> Mask:
        X = sheet.cells[rows[:, None], columns]
        return _on_a_line(X, whitened(X), tried, tolerance)

    shares = [on_a_line(rows, _spread_over(rows)).mean() for rows in classes]
    if len(shares) < 2 or min(shares) > 0.04:  # Smooth curves and near-collinear columns do so everywhere.
        return None
    made_up = np.zeros(len(sheet.cells), dtype=bool)
    for rows, share in zip(classes, shares, strict=True):
        if share > 0.15:
            made_up[rows] = on_a_line(rows, np.arange(len(rows)))
            # Among the few that are left, a line's far end is a neighbour too.
            if len(left := rows[~made_up[rows]]) > 2:
                copies = _near_an_earlier(whitened(sheet.cells[left[:, None], columns]))
                made_up[left] = copies | on_a_line(left, np.arange(len(left)))
    return made_up if made_up.any() else None


def _near_an_earlier(Z: Floats) -> Mask:
    """A row made close to one end of its line is almost that end's copy, and hard to see on the line."""
    rows = np.arange(len(Z))
    others, squared = (each[:, 0] for each in nearest(Z, rows, 1))
    return (others < rows) & (squared < np.quantile(squared, 0.75) / 9)


def _spread_over(rows: Ints) -> Ints:
    return np.random.default_rng(0).permutation(len(rows))[:ROWS_TRIED]


def _whitening(sample: Floats) -> Callable[[Floats], Floats]:
    """A line stays a line, and one dominant direction would put all rows near one."""
    largest = np.fmax.reduce(np.abs(sample), axis=0)
    mean = largest * np.nanmean(sample / largest, axis=0)
    spread = largest * np.maximum(np.nanstd(sample / largest, axis=0), 1e-15)

    def standardised(X: Floats) -> Floats:
        Z = (X - mean) / spread
        return np.where(np.isfinite(Z), Z, 0)

    variances, axes = np.linalg.eigh(standardised(sample).T @ standardised(sample) / len(sample))
    return lambda X: standardised(X) @ (axes / np.sqrt(variances + 0.1))


def _on_a_line(X: Floats, Z: Floats, rows: Ints, tolerance: float) -> Mask:
    """Whether each of these rows lies between two of its neighbours."""
    found = []
    for batch in np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1):
        others = nearest(Z, batch, min(NEIGHBOURS, len(Z) - 1))[0]
        # Rows that differ in a column or two, as where gaps were filled, line up by nature.
        differing = (np.abs(X[others] - X[batch, None]) > 0).sum(axis=2, keepdims=True)
        arms = (Z[others] - Z[batch, None]) * (differing >= FEWEST_COLUMNS)
        products = arms @ arms.transpose(0, 2, 1)
        squares = np.einsum("ijj->ij", products)
        first, second = squares[:, :, None], squares[:, None, :]
        # The row's squared height over the chord is (|a|²|b|² − (a·b)²) / |a − b|².
        chords = first + second - 2 * products
        flat = first * second - products**2 < (tolerance * chords) ** 2
        found.append((flat & (products < -0.9 * np.sqrt(first * second)) & (products < 0)).any(axis=(1, 2)))
    return np.concatenate(found)
