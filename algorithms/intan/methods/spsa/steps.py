"""SPSA's inner loops. Their random generator is one integer, so that a stream can store it."""

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from intan.arrays import Floats, Ints
from intan.methods.clustering.geometry import squared_distance

Generator = NDArray[np.uint64]  # One element, advanced in place.

NEVER_FORGET = 2**62
PATIENCE = 2000

Loss = Callable[[Floats, Floats], float]


def new_generator(random: np.random.RandomState) -> Generator:
    return random.randint(2**63, size=1, dtype=np.uint64)


@njit(cache=True)
def random_bits(generator: Generator) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    generator[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = generator[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@njit(cache=True)
def draw_signs(signs: Floats, generator: Generator) -> None:
    """Fill ``signs`` with independent ±1."""
    for start in range(0, len(signs), 64):
        bits = random_bits(generator)
        for position in range(start, min(start + 64, len(signs))):
            signs[position] = 1.0 - 2.0 * float(bits & np.uint64(1))
            bits >>= np.uint64(1)


@njit(cache=True)
def draw_noise(low: float, high: float, generator: Generator) -> float:
    return low if low == high else low + (high - low) * (float(random_bits(generator)) / 2.0**64)


@njit(cache=True)
def move_for(
    rise: float, beta: float, features: int, wins: int, noise: Floats, generator: Generator
) -> float:
    """How far a centre moves against its signs. ``rise`` is y⁺ − y⁻; ``noise`` bounds the noise on each."""
    rise += draw_noise(noise[0, 0], noise[0, 1], generator) - draw_noise(noise[1, 0], noise[1, 1], generator)
    return rise / (2 * beta * (2 * features + wins))


@njit(cache=True)
def measured_rise(point: Floats, centre: Floats, signs: Floats, beta: float) -> float:
    """y⁺ − y⁻ for the squared distance, measured at centre ± β·signs."""
    above = below = 0.0
    for feature in range(len(point)):
        error, shift = point[feature] - centre[feature], beta * signs[feature]
        above += (error - shift) ** 2
        below += (error + shift) ** 2
    return above - below


@njit(cache=True)
def _is_wild(loss: float, winner: int, usual: Floats) -> bool:
    """``usual`` follows each centre's median loss and, last, the 90th percentile of all, by small factors.

    So rare wild rows cannot stretch it, while rows that have moved for good soon cease to be wild.
    """
    wild = loss > max(16 * usual[winner], 6.25 * usual[-1])  # Four times as far, and two and a half.
    usual[winner] = max(usual[winner] * (1.02 if loss > usual[winner] else 1 / 1.02), 1e-300)
    usual[-1] = max(usual[-1] * (1.045 if loss > usual[-1] else 1.045 ** (-1 / 9)), 1e-300)
    return wild


@njit(cache=True)
def _forsaken(idle: Ints, counts: Ints) -> int:
    """A centre that has won nothing for twenty times its usual wait, and for ``PATIENCE`` rows; or -1."""
    centre = int(np.argmax(idle))
    if idle[centre] < PATIENCE:
        return -1
    wait = (counts.sum() - idle[centre]) / max(counts[centre], 1)
    return centre if idle[centre] > min(20 * wait, 10 * PATIENCE) else -1


@njit(cache=True)
def cluster_steps(
    points: Floats,
    order: Ints,
    centres: Floats,
    counts: Ints,
    beta: float,
    memory: int,
    noise: Floats,
    generator: Generator,
    usual: Floats,
    idle: Ints,
) -> tuple[Ints, Floats]:
    """One step for each row in ``order``. Gives each step's winner and its loss before it moved.

    A stream also gives ``usual`` and ``idle``, which are otherwise empty. Then a wild row moves nothing and
    has the loss NaN, and a centre that has long been idle moves to the next row that lies far out.
    """
    features = points.shape[1]
    winners, losses = np.empty(len(order), dtype=np.intp), np.empty(len(order))
    signs, distances, by_feature = np.empty(features), np.empty(len(centres)), centres.T.copy()
    for step in range(len(order)):
        point = points[order[step]]
        # The longer of the two loops goes inside, where the processor runs several turns at once.
        if len(centres) > 2 * features:
            distances[:] = 0.0
            for feature in range(features):
                value = point[feature]
                for centre in range(len(centres)):
                    distances[centre] += (value - by_feature[feature, centre]) ** 2
        else:
            for centre in range(len(centres)):
                distances[centre] = squared_distance(point, centres[centre])
        winner, least = 0, np.inf
        for centre in range(len(centres)):
            if distances[centre] < least:
                winner, least = centre, distances[centre]
        winners[step], losses[step] = winner, least
        if len(usual):
            if _is_wild(least, winner, usual):
                losses[step] = np.nan
                continue
            idle += 1
            idle[winner] = min(idle[winner], 0)  # Below zero, it is a term of grace.
            forsaken = _forsaken(idle, counts) if least > usual[-1] else -1
            if forsaken >= 0:
                centres[forsaken], by_feature[:, forsaken] = point, point
                winners[step], counts[forsaken], idle[forsaken] = forsaken, 1, 0
                usual[forsaken] = usual[winner]
                continue
        counts[winner] += 1
        draw_signs(signs, generator)
        rise = measured_rise(point, centres[winner], signs, beta)
        move = move_for(rise, beta, features, min(counts[winner], memory), noise, generator)
        for feature in range(features):
            centres[winner, feature] -= move * signs[feature]
            by_feature[feature, winner] = centres[winner, feature]
    return winners, losses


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
