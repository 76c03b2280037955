"""Generators kept out of the fitting of FRiS-Tax's weights, to show whether those carry over."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from sklearn.datasets import load_digits, make_classification, make_swiss_roll

from benchmarks.taxonomy_shapes import Parts, centres, curve, log_uniform, noisy, rotation


def pinwheel(random: Generator) -> Parts:
    arms = int(random.integers(3, 8))
    radii = random.normal(1.2, 0.28, (arms, 200))
    angles = 2 * np.pi * np.arange(arms)[:, None] / arms + 0.25 * np.exp(radii)
    return [curve(random, 0.05, r * np.cos(t), r * np.sin(t)) for r, t in zip(radii, angles, strict=True)]


def crosses(random: Generator) -> Parts:
    parts = []
    for centre in centres(random, int(random.integers(3, 7)), 2, 2.6):
        along, upright = random.uniform(-1, 1, 300), random.random(300) < 0.5
        parts.append(centre + curve(random, 0.06, along * upright, along * ~upright))
    return parts


def frames(random: Generator) -> Parts:
    square = random.uniform(-5, 5, (log_uniform(random, 2000, 5000), 2))
    reach = np.abs(square).max(axis=1)
    return [square[(low < reach) & (reach < low + 1)] for low in (0, 2, 4)]


def walks(random: Generator) -> Parts:
    starts = centres(random, int(random.integers(3, 6)), 6, 4)
    return [random.normal(start + random.normal(0, 0.08, (300, 6)).cumsum(axis=0), 0.15) for start in starts]


def rolls(random: Generator) -> Parts:
    roll = make_swiss_roll(2400, noise=0.15, random_state=random.integers(1000))[0] * [1, 0.5, 1]
    return [roll[:1200], roll[1200:] * [-1, 1, -1]]


def sheared(random: Generator) -> Parts:
    seed = random.integers(1000)
    X, y = make_classification(
        800,
        8,
        n_informative=6,
        n_classes=4,
        n_clusters_per_class=1,
        class_sep=2.5,
        flip_y=0,
        random_state=seed,
    )
    return [X[y == label] for label in range(4)]


def laplace(random: Generator) -> Parts:
    found = centres(random, int(random.integers(3, 9)), 3, 8)
    return [random.laplace(centre, 1, (log_uniform(random, 40, 600), 3)) for centre in found]


def answers(random: Generator) -> Parts:
    """Yes or no to twenty questions, from a few kinds of respondent."""
    kinds = np.where(random.random((random.integers(2, 6), 20)) < 0.5, 0.12, 0.88)
    return [(random.random((log_uniform(random, 60, 200), 20)) < chances).astype(float) for chances in kinds]


def counts(random: Generator) -> Parts:
    return [
        np.sqrt(random.poisson(rates, (150, 12))) for rates in random.gamma(2, 3, (random.integers(3, 7), 12))
    ]


def idle_features(random: Generator) -> Parts:
    """Blobs in two features, beside ten of noise."""
    return [random.normal(np.pad(centre, (0, 10)), 1, (150, 12)) for centre in centres(random, 4, 2, 6)]


def digits(random: Generator) -> Parts:
    X, y = load_digits(return_X_y=True)
    return [X[y == digit] for digit in random.choice(10, 5, replace=False)]


def dumbbells(random: Generator) -> Parts:
    """Pairs of balls in 3-D, each with half of the rod between them."""
    parts = []
    for centre in centres(random, int(random.integers(2, 4)), 3, 16):
        axis = rotation(random, 3)[0]
        for side in (-4, 4):
            rod = random.normal(side * random.random((25, 1)) * axis, 0.15)
            parts.append(
                centre + np.vstack([random.normal(side * axis, 1, (log_uniform(random, 80, 300), 3)), rod])
            )
    return parts


def wedges(random: Generator) -> Parts:
    """Evenly filled slices of a pie, pulled a little apart, whose tips nearly meet."""
    count = int(random.integers(3, 7))
    turns = 2 * np.pi * (np.arange(count)[:, None] + random.uniform(-0.5, 0.5, (count, 250))) / count
    slices = np.sqrt(random.random((count, 250))) * np.exp(1j * turns)
    slices += 0.16 * np.exp(2j * np.pi * np.arange(count) / count)[:, None]
    return [np.column_stack([part.real, part.imag]) for part in slices]


def crosses_in_noise(random: Generator) -> Parts:
    return noisy(random, crosses, 0.25)


def struck_pinwheel(random: Generator) -> Parts:
    """With a circle of stray points through every arm."""
    angles = random.uniform(0, 2 * np.pi, 120)
    return [*pinwheel(random), curve(random, 0.03, 1.3 * np.cos(angles), 1.3 * np.sin(angles))]


def comets(random: Generator) -> Parts:
    """Dense heads with thinning tails, of unlike size and density, in 5-D."""
    parts = []
    for centre in centres(random, int(random.integers(3, 7)), 5, 5):
        size, width = log_uniform(random, 40, 400), random.uniform(0.3, 1)
        parts.append(
            random.normal(centre + random.exponential(1.5, (size, 1)) * rotation(random, 5)[0], width)
        )
    return parts


def modules(random: Generator) -> Parts:
    """Fifty genes of a few dozen patients; each subtype raises four of them."""
    count = int(random.integers(3, 6))
    raised = 2.5 * (np.arange(50) // 4 == np.arange(count)[:, None])
    return [random.normal(means, 1, (random.integers(20, 50), 50)) for means in raised]


def amounts(random: Generator) -> Parts:
    """Three skewed amounts that differ by group, and six that do not."""
    scales = np.pad(centres(random, int(random.integers(3, 6)), 3, 1.3), ((0, 0), (0, 6)))
    return [random.gamma(16, np.exp(scale), (log_uniform(random, 60, 250), 9)) for scale in scales]


def idle_pinwheel(random: Generator) -> Parts:
    return [np.hstack([part, random.laplace(size=(len(part), 4))]) for part in pinwheel(random)]


def species(random: Generator) -> Parts:
    """Six lengths of a few dozen animals of each species, all of which grow with the animal."""
    builds = 2 + centres(random, int(random.integers(2, 5)), 6, 0.35)
    sizes = random.normal(1, 0.07, (len(builds), 40, 1))
    return [random.normal(size * build, 0.06) for size, build in zip(sizes, builds, strict=True)]


def factors(random: Generator) -> Parts:
    """In 25-D, each group varies along two directions of its own."""
    return [
        random.normal(
            centre + random.normal(size=(log_uniform(random, 50, 200), 2)) @ random.normal(0, 0.6, (2, 25)), 1
        )
        for centre in centres(random, int(random.integers(3, 6)), 25, 5)
    ]


def handful(random: Generator) -> Parts:
    found = centres(random, int(random.integers(2, 5)), 4, 3.2)
    return [centre + random.uniform(-1, 1, (random.integers(10, 20), 4)) for centre in found]


UNSEEN: dict[str, Callable[[Generator], Parts]] = {
    shape.__name__.replace("_", " "): shape
    for shape in (
        pinwheel,
        crosses,
        frames,
        walks,
        rolls,
        sheared,
        laplace,
        answers,
        counts,
        idle_features,
        digits,
        dumbbells,
        wedges,
        crosses_in_noise,
        struck_pinwheel,
        comets,
        modules,
        amounts,
        idle_pinwheel,
        species,
        factors,
        handful,
    )
}
