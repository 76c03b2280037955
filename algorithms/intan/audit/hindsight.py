"""Columns that were computed or chosen with every row's target in view, the test rows' included."""

import numpy as np
from scipy.special import chdtr

from intan.arrays import Floats
from intan.audit.giveaways import BY_CHANCE
from intan.audit.sheet import Measurements, Sheet, means_by, unexplained

MOST_TRIED = 200
TOP_ROWS = 2_000
MOST_CLASSES = 10
ROUNDING = 0.003
FEWEST_COLUMNS = 8
# In standard errors: what choosing among tens, and among a million, columns of noise reaches.
LEAST_CHOSEN, MOST_BY_LUCK = 1.5, 6.0


def encoded_columns(sheet: Sheet) -> list[int]:
    """Those that hold the target's mean in some category, as target encoding writes it."""
    rows = sheet.labelled
    numeric = np.array([at for at in sheet.having("feature") if sheet.types[at] == "numeric"], dtype=np.intp)
    fractional = numeric[(sheet.cells[rows[:50, None], numeric] % 1 > 0).any(axis=0)][:MOST_TRIED]
    top = np.sort(sheet.cells[rows[:TOP_ROWS, None], fractional], axis=0)
    recurring = fractional[(np.diff(top, axis=0) == 0).mean(axis=0) >= 0.3]
    if sheet.values is None:
        targets = 1.0 * (sheet.labels[rows, None] == np.unique(sheet.labels[rows])[:MOST_CLASSES])
    else:
        targets = sheet.values[rows, None]
    surprise = np.log(max(len(recurring), 1) / BY_CHANCE)
    return [at for at in recurring.tolist() if _encoding_evidence(sheet.cells[rows, at], targets) > surprise]


def _encoding_evidence(column: Floats, targets: Floats) -> float:
    """How unlikely it is, as a logarithm, that the rows of each value would bear it out so well.

    Even a true probability is missed by its own rows, on either side. An encoding is their mean, drawn
    towards that of all rows, and equally far for categories of equal size.
    """
    known = ~np.isnan(column)
    values, codes = np.unique(column[known], return_inverse=True)
    evidence = 0.0
    for target, means in zip(targets[known].T, means_by(codes, targets[known]).T, strict=True):
        apart = np.abs(means - target.mean()) > 10 * ROUNDING * target.std()
        # Where each value has one target, the column is a copy or a cut.
        mixed = (np.bincount(codes, (target - means[codes]) ** 2) > 1e-9 * target.var())[apart]
        for unit in (1, 100) if mixed.sum() >= 2 else ():
            kept = (values[apart] / unit - target.mean()) / (means[apart] - target.mean())
            if (np.abs(kept - 0.5) <= 0.5 + 10 * ROUNDING).all():
                order = np.argsort(kept)
                equal = (np.diff(kept[order]) < ROUNDING) & (mixed[order][1:] | mixed[order][:-1])
                coincidence = min(2 * ROUNDING * len(kept), 1)
                evidence = max(evidence, len(kept) * np.log(2) - equal.sum() * np.log(coincidence))
    return evidence


def are_preselected(sheet: Sheet, measured: Measurements) -> bool:
    """Whether the columns look like the luckiest of many more.

    Estimates even of equal effects scatter by one standard error. Those that just passed a bar hardly do.
    """
    rows = sheet.labelled
    if len(measured.columns) < FEWEST_COLUMNS or len(rows) < 4 * sheet.classes + 8:
        return False
    X, target = measured.X[rows], sheet.centred_target(rows)
    if sheet.values is None:
        target = target[:, 1:]  # The others determine the first.
    X -= X.mean(axis=0)
    contrasts = np.linalg.qr(target)[0].T @ X
    lengths = np.linalg.norm(contrasts, axis=0)
    spreads = np.sqrt(np.einsum("ij,ij->j", X, X) - lengths**2 + 1e-9)
    effects = np.arcsinh(lengths / spreads) * np.sqrt(len(rows) - 3)  # Fisher's z.
    chosen = effects > LEAST_CHOSEN
    if chosen.sum() < max(0.8 * len(effects), FEWEST_COLUMNS) or np.median(effects) > MOST_BY_LUCK:
        return False
    residuals, directions = (unexplained(target, X) / spreads)[:, chosen], (contrasts / lengths)[:, chosen]
    # The estimates of related columns scatter together, and so less about their mean.
    covariance = (residuals.T @ residuals) * (directions.T @ directions)
    covariance -= covariance.mean(axis=0)
    covariance -= covariance.mean(axis=1, keepdims=True)
    expected = np.trace(covariance)
    freedom = expected**2 / (covariance**2).sum()
    scatter = effects[chosen].var() * chosen.sum() / expected
    return bool(scatter < 0.35 and chdtr(freedom, freedom * scatter) < 2 * BY_CHANCE)
