"""SPSA on a loss that the user measures in Python."""

from collections.abc import Callable

import numpy as np

from intan.arrays import Floats, Ints
from intan.methods.spsa.steps import Generator, draw_signs, move_for

Loss = Callable[[Floats, Floats], float]


def least_loss(loss: Loss, points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's best centre, and the loss measured there."""
    measured = np.array([loss(point, centre) for point in points for centre in centres], dtype=np.float64)
    measured = measured.reshape(len(points), len(centres))
    if not np.isfinite(measured).all():
        raise ValueError("The loss must give a finite number for every row and centre.")
    return measured.argmin(axis=1), measured.min(axis=1)


def unit_of(loss: Loss, points: Floats, length: float, random: np.random.RandomState) -> float:
    """How much of the loss equals one unit of squared distance, ``length`` away from a row.

    Dividing by it lets one step size serve any loss at any scale. The two measurements come in random order,
    so that noise which does not depend on the place cancels.
    """
    shifts = random.choice([-1.0, 1.0], points.shape) * length / np.sqrt(points.shape[1])
    rises = []
    for point, shift, side in zip(points, shifts, random.choice([-1, 1], len(points)), strict=True):
        first, second = (loss(point, centre) for centre in (point + shift, point)[::side])
        rises.append(side * (first - second))
    if not 0 < (rise := float(np.mean(rises))) < np.inf:
        raise ValueError("The loss must be finite and grow as a centre moves away from a row.")
    return rise / length**2


def own_loss_steps(
    loss: Loss,
    unit: float,
    points: Floats,
    order: Ints,
    centres: Floats,
    counts: Ints,
    beta: float,
    memory: int,
    noise: Floats,
    generator: Generator,
) -> tuple[Ints, Floats]:
    """``cluster_steps`` for any loss, which compiled code could not call."""
    features = points.shape[1]
    winners, losses, signs = np.empty(len(order), dtype=np.intp), np.empty(len(order)), np.empty(features)
    for step, row in enumerate(order):
        point = points[row]
        measured = [loss(point, centre) for centre in centres]
        winner = measured.index(min(measured))
        winners[step], losses[step] = winner, measured[winner]
        counts[winner] += 1
        draw_signs(signs, generator)
        centre, shift = centres[winner], beta * signs
        rise = (loss(point, centre + shift) - loss(point, centre - shift)) / unit
        if not np.isfinite(rise):
            raise ValueError("The loss must give a finite number for every row and centre.")
        centre -= signs * move_for(float(rise), beta, features, min(counts[winner], memory), noise, generator)
    return winners, losses
