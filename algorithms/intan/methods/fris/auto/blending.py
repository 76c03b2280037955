"""Learning from held-out rows how far to trust each member."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from intan.arrays import Floats, Ints, Mask

FOLDS = 5
ENOUGH_HELD_OUT = 1000
DECISIVENESS = 2.0
LEAST_SHARE = 0.02
_PULL = 0.05  # Towards a slope of 1, which is the answer when no row can be held out.


@dataclass(frozen=True)
class Trust:
    variant: int
    slope: float  # Turns the variant's scores into log odds.
    share: float


def held_out_rows(codes: Ints, units: Ints) -> Iterator[Mask]:
    """Deal units, which are rows or whole groups, into folds by class, until enough rows are held out.

    Whatever training would need in order to see every class stays in training.
    """
    _, firsts, unit = np.unique(units, return_index=True, return_inverse=True)
    folds = (codes[firsts].argsort(kind="stable").argsort() % FOLDS)[unit]
    total = 0
    for fold in range(FOLDS):
        held = folds == fold
        held &= ~np.isin(unit, unit[~np.isin(codes, codes[~held])])
        if held.any() and total < ENOUGH_HELD_OUT:
            total += int(held.sum())
            yield held


def evidence(weights: Floats, codes: Ints, units: Ints) -> Floats:
    """How many independent objects each row is worth, in proportion to its weight.

    Rows of one class in one group are worth between one object and their number; this takes the middle.
    """
    distinct = len(np.unique(units * (codes.max() + 1) + codes))
    return weights / weights.mean() * np.sqrt(distinct / len(codes))


def trust(scores: Mapping[str, Floats], codes: Ints, prior: Floats, counts: Floats) -> dict[str, Trust]:
    """Each member's best variant and share, from held-out scores of shape (n_variants, n_rows, n_classes).

    ``prior`` is added to all log odds, and ``counts`` is each row's ``evidence``.
    """
    rows, classes = counts.sum(), len(prior)
    # Softened, so that a few right answers never promise certainty.
    targets = (np.eye(classes)[codes] * rows + 2 / classes) / (rows + 2)
    fits = {name: _calibrated(each, targets, prior, counts) for name, each in scores.items()}
    # Chance differences between summed losses grow as √rows: only a lead beyond that moves the shares far.
    losses = np.array([loss.min() for _, loss in fits.values()]) / np.sqrt(max(rows, 1))
    shares = softmax(-DECISIVENESS * losses)
    shares[shares < LEAST_SHARE] = 0
    return {
        name: Trust(int(loss.argmin()), float(slopes[loss.argmin()]), float(share / shares.sum()))
        for (name, (slopes, loss)), share in zip(fits.items(), shares, strict=True)
        if share
    }


def _calibrated(scores: Floats, targets: Floats, prior: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """For each variant, the slope with the least log loss, by Newton's method, and that loss."""
    spread = np.sqrt((scores**2).sum(axis=(1, 2)) / max(targets.size, 1))
    spread[spread < 1e-9] = 1
    scores = scores / spread[:, None, None]
    slopes = np.zeros(len(scores))
    for _ in range(12):
        chances = softmax(slopes[:, None, None] * scores + prior, axis=2)
        expected = (chances * scores).sum(axis=2)
        gradient = ((targets * scores).sum(axis=2) - expected) @ counts + _PULL * (1 - slopes)
        curvature = ((chances * scores**2).sum(axis=2) - expected**2) @ counts + _PULL
        slopes = np.maximum(slopes + gradient / curvature, 0.01)
    losses = -(targets * log_softmax(slopes[:, None, None] * scores + prior, axis=2)).sum(axis=2) @ counts
    return slopes / spread, losses
