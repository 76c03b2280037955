"""Generators of labelled tables on which clusterers differ. Each draws its own sizes and proportions."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from intan.arrays import Floats, Ints

NOISE = -1
Parts = list[Floats]


def centres(random: Generator, count: int, features: int, apart: float) -> Floats:
    """Random points at least ``apart`` from each other, in a box that is barely large enough."""
    found: Parts = []
    side = apart
    while len(found) < count:
        centre = random.uniform(0, side, features)
        if all(np.linalg.norm(centre - other) >= apart for other in found):
            found.append(centre)
        side *= 1.005
    return np.array(found)


def blobs(
    random: Generator,
    features: int = 2,
    apart: float = 7,
    count: tuple[int, int] = (3, 9),
    sizes: tuple[int, int] = (100, 250),
    narrowest: float = 1,
) -> Parts:
    return [
        centre + random.normal(size=(log_uniform(random, *sizes), features)) * narrowest ** random.random()
        for centre in centres(random, int(random.integers(*count)), features, apart)
    ]


def log_uniform(random: Generator, low: int, high: int) -> int:
    return int(low * (high / low) ** random.random())


def giant_and_dwarfs(random: Generator) -> Parts:
    giant, *dwarfs = centres(random, int(random.integers(3, 7)), 2, 8)
    small = [centre + 0.5 * random.normal(size=(random.integers(15, 50), 2)) for centre in dwarfs]
    return [giant + 1.3 * random.normal(size=(3000, 2)), *small]


def two_scales(random: Generator) -> Parts:
    """Wide blobs, and a huddle of tight ones."""
    huddle, *wide = centres(random, 4, 2, 10)
    tight = [huddle + 0.03 * part for part in blobs(random, count=(3, 5), apart=8)]
    return tight + [centre + random.normal(size=(300, 2)) for centre in wide]


def ellipsoids(random: Generator, features: int, apart: float) -> Parts:
    return [
        centre
        + random.normal(size=(log_uniform(random, 100, 400), features))
        * np.exp(random.uniform(-1.5, 0.6, features))
        @ rotation(random, features)
        for centre in centres(random, int(random.integers(3, 8)), features, apart)
    ]


def rotation(random: Generator, features: int) -> Floats:
    return np.linalg.qr(random.normal(size=(features, features)))[0]


def heavy_tails(random: Generator, features: int) -> Parts:
    return [
        centre + random.normal(size=(250, features)) / np.sqrt(random.chisquare(3, (250, 1)) / 3)
        for centre in centres(random, int(random.integers(3, 7)), features, 9)
    ]


def skewed(random: Generator) -> Parts:
    return [centre + random.lognormal(0, 0.7, (250, 4)) for centre in centres(random, 4, 4, 7)]


def curve(random: Generator, blur: float, *coordinates: Floats) -> Floats:
    return random.normal(np.column_stack(coordinates), blur)


def moons(random: Generator, blur: float = 0.07, ratio: int = 1) -> Parts:
    size = log_uniform(random, 100, 600)
    upper, lower = random.uniform(0, np.pi, size), random.uniform(0, np.pi, size * ratio)
    return [
        curve(random, blur, np.cos(upper), np.sin(upper)),
        curve(random, blur, 1 - np.cos(lower), 0.5 - np.sin(lower)),
    ]


def rings(random: Generator, count: tuple[int, int] = (2, 4), size: int = 400) -> Parts:
    angles = random.uniform(0, 2 * np.pi, (random.integers(*count), size))
    return [curve(random, 0.08, r * np.cos(t), r * np.sin(t)) for r, t in enumerate(angles, start=1)]


def spirals(random: Generator, turns: float, size: int) -> Parts:
    arms = int(random.integers(2, 4))
    radii = np.sqrt(random.uniform(0.3**2, (0.3 + turns) ** 2, (arms, size)))
    angles = 2 * np.pi * (radii + np.arange(arms)[:, None] / arms)
    return [
        curve(random, 0.06 / arms, r * np.cos(t), r * np.sin(t)) for r, t in zip(radii, angles, strict=True)
    ]


def stripes(random: Generator, wave: float, length: float) -> Parts:
    along = random.uniform(0, length, (random.integers(3, 7), 500))
    return [curve(random, 0.08, t, level + wave * np.sin(t)) for level, t in enumerate(along)]


def chain(random: Generator) -> Parts:
    angles = random.uniform(0, 2 * np.pi, (random.integers(3, 7), 300))
    return [
        curve(random, 0.07, 1.35 * link + np.cos(t), np.sin(t) * (link % 2), np.sin(t) * (1 - link % 2))
        for link, t in enumerate(angles)
    ]


def helices(random: Generator) -> Parts:
    angles = random.uniform(0, 2 * np.pi * random.uniform(3, 8), (2, 1000))
    return [
        curve(random, 0.06, s * np.cos(t), s * np.sin(t), t / 4) for s, t in zip((1, -1), angles, strict=True)
    ]


def shells(random: Generator, features: int) -> Parts:
    directions = random.normal(size=(3, 600, features))
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)
    return [random.normal(radius * unit, 0.08) for radius, unit in zip((1, 2.2, 4), directions, strict=True)]


def sheets(random: Generator) -> Parts:
    u, v = random.uniform(0, 6, (2, 3, 900))
    return [curve(random, 0.04, u[i], v[i], 0.8 * i + 0.5 * np.sin(u[i])) for i in range(3)]


def tiles(random: Generator) -> Parts:
    """Uniform squares of unlike density with narrow lanes between them."""
    corners = [(x, y) for x in range(random.integers(2, 4)) for y in range(2)]
    return [np.add(corner, random.uniform(0, 0.8, (log_uniform(random, 150, 900), 2))) for corner in corners]


def bridged(random: Generator) -> Parts:
    parts = blobs(random, apart=9, count=(3, 6), sizes=(250, 400))
    ends = np.array([part.mean(axis=0) for part in parts])
    along = random.random((len(parts) - 1, 30, 1))
    bridges = ends[:-1, None] * along + ends[1:, None] * (1 - along)
    return [*parts, random.normal(bridges, 0.1).reshape(-1, 2)]


def discs(random: Generator) -> Parts:
    """Uniform discs of unlike size in a winding row, some all but touching."""
    parts, centre, last = [], np.zeros(2), 0.0
    for radius in random.uniform(0.5, 1.3, random.integers(3, 8)):
        heading = random.uniform(-1, 1)
        centre = centre + (last + radius + random.uniform(0, 0.3)) * np.array(
            [np.cos(heading), np.sin(heading)]
        )
        size, last = int(150 * radius**2), radius
        r, t = radius * np.sqrt(random.random(size)), random.uniform(0, 2 * np.pi, size)
        parts.append(centre + curve(random, 0.01, r * np.cos(t), r * np.sin(t)))
    return parts


def bands(random: Generator) -> Parts:
    """Thick, evenly filled bent bands, one inside another."""
    along, across = random.random((2, random.integers(3, 6), 900))
    bend = random.uniform(0, 1.5)
    return [
        np.column_stack([6 * t, 1.5 * level + u + bend * np.abs(6 * t - 3) / 2])
        for level, (t, u) in enumerate(zip(along, across, strict=True))
    ]


def face(random: Generator) -> Parts:
    around, mouth = random.uniform(0, 2 * np.pi, 700), random.uniform(3.7, 5.7, 200)
    eyes = [random.normal((x, 1.5), 0.3, (log_uniform(random, 30, 300), 2)) for x in (-1.5, 1.5)]
    outline = curve(random, 0.12, 4.5 * np.cos(around), 4.5 * np.sin(around))
    return [outline, curve(random, 0.1, 2.5 * np.cos(mouth), 2.5 * np.sin(mouth)), *eyes]


def embedded(random: Generator, shape: Callable[[Generator], Parts], features: int, blur: float) -> Parts:
    parts, basis = shape(random), rotation(random, features)
    return [random.normal(part @ basis[: part.shape[1]], blur) for part in parts]


def noisy(random: Generator, shape: Callable[[Generator], Parts], share: float, reach: float = 0.1) -> Parts:
    parts = shape(random)
    points = np.vstack(parts)
    margin, size = reach * np.ptp(points, axis=0), (int(share * len(points)), points.shape[1])
    return [*parts, random.uniform(points.min(axis=0) - margin, points.max(axis=0) + margin, size)]


def rounded(random: Generator) -> Parts:
    return [part.round() for part in blobs(random, sizes=(300, 800))]


def beside_idle(random: Generator, shape: Callable[[Generator], Parts], columns: int) -> Parts:
    """With uniform and Gaussian columns that have nothing to do with the clusters."""
    return [
        np.hstack([part, random.random((len(part), columns // 2)), random.normal(size=(len(part), columns))])[
            :, : part.shape[1] + columns
        ]
        for part in shape(random)
    ]


def correlated(random: Generator, features: int, apart: float, sizes: tuple[int, int]) -> Parts:
    """Clusters of one long shape, which lie apart only across it."""
    stretch = np.exp(np.linspace(1.2, -0.3, features))[:, None] * rotation(random, features)
    return [part @ stretch for part in blobs(random, features, apart, (2, 5), sizes)]


def grades(random: Generator, features: int, size: int) -> Parts:
    """Skewed measurements that rise together from one class to the next, as in a laboratory's table."""
    mixing, shift = random.normal(size=(3, features)) * 0.5, random.uniform(0.5, 2.5, features)
    return [
        np.exp(
            0.25
            * (
                level * shift
                + random.normal(size=(rows, 3)) @ mixing
                + random.normal(0, 0.6, (rows, features))
            )
        )
        for level, rows in enumerate(random.integers(size // 2, size, random.integers(2, 4)))
    ]


def fenced(random: Generator) -> Parts:
    """Two blobs that all but touch the arc around them."""
    angles = random.uniform(-0.6, np.pi + 0.6, 130)
    inside = [random.normal((x, 0), 0.17, (100, 2)) for x in (-0.38, 0.38)]
    return [curve(random, 0.04, 1.1 * np.cos(angles), 1.1 * np.sin(angles)), *inside]


def necked(random: Generator) -> Parts:
    """Discs of unlike size, some of which are joined by a thin neck."""
    parts, left = [], 0.0
    for radius in random.uniform(0.6, 1.4, random.integers(4, 8)):
        size = int(130 * radius**2)
        r, t = radius * np.sqrt(random.random(size)), random.uniform(0, 2 * np.pi, size)
        neck = random.uniform((-radius - 0.4, -0.08), (-radius, 0.08), (6 * random.integers(2), 2))
        parts.append(
            np.vstack([curve(random, 0.01, r * np.cos(t), r * np.sin(t)), neck])
            + np.array([left + radius, 0])
        )
        left += 2 * radius + 0.4
    return [
        np.column_stack([(6 + y) * np.cos(x / 6), (6 + y) * np.sin(x / 6)]) for x, y in (p.T for p in parts)
    ]


def crossed(random: Generator) -> Parts:
    """Bands in noise, with a thin wave of noise that runs through them all."""
    *parts, noise = noisy(random, bands, 0.06)
    along = random.uniform(0, noise[:, 1].max(), len(noise))
    return [*parts, np.vstack([noise, curve(random, 0.04, 3 + 2 * np.sin(1.5 * along), along)])]


CLEAN: dict[str, Callable[[Generator], Parts]] = {
    "moons": moons,
    "blurred moons": partial(moons, blur=0.12),
    "moons 1:6": partial(moons, ratio=6),
    "rings": rings,
    "many rings": partial(rings, count=(5, 8), size=900),
    "spirals": partial(spirals, turns=1.5, size=500),
    "long spirals": partial(spirals, turns=4, size=2000),
    "long stripes": partial(stripes, wave=0, length=30),
    "waves": partial(stripes, wave=1, length=15),
    "chain, 3-D": chain,
    "helices, 3-D": helices,
    "sheets, 3-D": sheets,
    "shells, 3-D": partial(shells, features=3),
    "shells, 5-D": partial(shells, features=5),
    "face": face,
    "tiles": tiles,
    "touching discs": discs,
    "moons in 20-D": partial(embedded, shape=moons, features=20, blur=0.04),
    "rings in 10-D": partial(embedded, shape=rings, features=10, blur=0.05),
    "blobs": blobs,
    "small table": partial(blobs, features=3, count=(2, 5), sizes=(10, 25)),
    "tiny table": partial(blobs, apart=10, count=(2, 4), sizes=(5, 10)),
    "many blobs": partial(blobs, apart=5.5, count=(20, 36), sizes=(40, 90)),
    "many touching blobs": partial(blobs, apart=4, count=(12, 32), sizes=(80, 160)),
    "blobs, 20-D": partial(blobs, features=20, apart=8),
    "blobs, 300-D": partial(blobs, features=300, apart=9, count=(2, 5), sizes=(15, 50), narrowest=0.7),
    "unequal sizes": partial(blobs, sizes=(15, 1500), apart=8),
    "unequal sizes, 10-D": partial(blobs, features=10, sizes=(15, 1500), apart=8),
    "giant and dwarfs": giant_and_dwarfs,
    "unequal densities": partial(blobs, apart=5, narrowest=0.1),
    "unequal densities, 10-D": partial(blobs, features=10, apart=6, narrowest=0.2),
    "two scales": two_scales,
    "overlap": partial(blobs, apart=4),
    "overlap, 5-D": partial(blobs, features=5, apart=4.5),
    "overlap, 20-D": partial(blobs, features=20, apart=5),
    "overlap, large": partial(blobs, apart=3.5, count=(2, 4), sizes=(800, 2500)),
    "overlapping ellipsoids, 12-D": partial(ellipsoids, features=12, apart=4),
    "one column": partial(blobs, features=1, apart=4, count=(2, 5), sizes=(60, 1500)),
    "ellipses": partial(ellipsoids, features=2, apart=6),
    "ellipsoids, 8-D": partial(ellipsoids, features=8, apart=6),
    "heavy tails": partial(heavy_tails, features=2),
    "heavy tails, 10-D": partial(heavy_tails, features=10),
    "skewed, 4-D": skewed,
    "rounded values": rounded,
    "blobs and 8 idle columns": partial(beside_idle, shape=partial(blobs, apart=6), columns=8),
    "blobs and 45 idle columns": partial(
        beside_idle, shape=partial(blobs, features=5, apart=6, sizes=(40, 120)), columns=45
    ),
    "moons and 3 idle columns": partial(beside_idle, shape=moons, columns=3),
    "cigars": partial(correlated, features=2, apart=5, sizes=(60, 300)),
    "cigars, 4-D": partial(correlated, features=4, apart=4.5, sizes=(40, 70)),
    "cigars, 12-D": partial(correlated, features=12, apart=5, sizes=(100, 300)),
    "grades, 5-D": partial(grades, features=5, size=80),
    "grades, 30-D": partial(grades, features=30, size=300),
    "small overlap, 10-D": partial(blobs, features=10, apart=4, count=(2, 5), sizes=(25, 70)),
    "few rings": partial(rings, count=(2, 3), size=80),
    "fenced blobs": fenced,
    "necked discs": necked,
}
# The last part of each of these is noise.
NOISY: dict[str, Callable[[Generator], Parts]] = {
    "bridged blobs": bridged,
    "blobs in noise": partial(noisy, shape=blobs, share=0.3),
    "blobs in noise, 10-D": partial(noisy, shape=partial(blobs, features=10), share=0.3),
    "moons in noise": partial(noisy, shape=moons, share=0.2),
    "rings in noise": partial(noisy, shape=rings, share=0.15),
    "spirals in noise": partial(noisy, shape=partial(spirals, turns=1.5, size=700), share=0.1),
    "bands in noise": partial(noisy, shape=bands, share=0.1),
    "crossed bands": crossed,
    "far outliers": partial(noisy, shape=moons, share=0.02, reach=20),
}
SHAPES = CLEAN | NOISY


def draw(
    name: str, seed: int, shapes: Mapping[str, Callable[[Generator], Parts]] = SHAPES
) -> tuple[Floats, Ints]:
    parts = shapes[name](np.random.default_rng([seed, *name.encode()]))
    classes = np.arange(len(parts))
    if name in (*NOISY, "crosses in noise", "struck pinwheel"):
        classes[-1] = NOISE
    return np.vstack(parts), np.repeat(classes, [len(part) for part in parts])


def beside_cloud(random: Generator, columns: ArrayLike) -> Floats:
    values = np.asarray(columns, dtype=float)
    return np.column_stack([random.normal(size=(len(values), 2)), values])


STRUCTURELESS: dict[str, Callable[[Generator, int], Floats]] = {
    "uniform square": lambda random, size: random.random((size, 2)),
    "correlated Gaussian": lambda random, size: random.normal(size=(size, 2)) @ [[1, 0.8], [0, 0.6]],
    "correlated Gaussian, 10-D": lambda random, size: (
        random.normal(size=(size, 10)) @ random.random((10, 10))
    ),
    "uniform cube, 5-D": lambda random, size: random.random((size, 5)),
    "uniform cube, 10-D": lambda random, size: random.random((size, 10)),
    "Gaussian, 30-D": lambda random, size: random.normal(size=(size, 30)),
    "Gaussian, 500-D": lambda random, size: random.normal(size=(min(size, 200), 500)),
    "log-normal cloud": lambda random, size: random.lognormal(size=(size, 3)),
    "one ring": lambda random, size: rings(random, (1, 2), size)[0],
    "uniform column": lambda random, size: random.random((size, 1)),
    "Gaussian column": lambda random, size: random.normal(size=(size, 1)),
    "log-normal column": lambda random, size: random.lognormal(size=(size, 1)),
    "heavy tails": lambda random, size: random.normal(size=(size, 4)) / random.chisquare(3, (size, 1)) ** 0.5,
    "skewed factor": lambda random, size: np.exp(
        random.normal(random.normal(0, 0.6, (size, 1)), 0.4, (size, 12))
    ),
    "banana": lambda random, size: curve(random, 0.3, along := random.normal(size=size), along**2 / 2),
    "cloud and count": lambda random, size: beside_cloud(random, random.poisson(1.3, size)),
    "cloud and ratings": lambda random, size: beside_cloud(
        random, random.choice([1, 2, 3, 4, 5, 5, 5, 1], (size, 2))
    ),
    "cloud and flags": lambda random, size: beside_cloud(random, random.random((size, 2)) < (0.5, 0.15)),
    "many zeros": lambda random, size: random.lognormal(size=(size, 3)) * (random.random((size, 3)) < 0.6),
    "questionnaire": lambda random, size: (
        random.normal(random.normal(3, 1, (size, 1)), 1, (size, 8)).round().clip(1, 5)
    ),
    "seven outliers": lambda random, size: np.vstack(
        [random.normal(size=(size - 7, 3)), random.normal(0, 15, (7, 3))]
    ),
    "rounded column": lambda random, size: random.normal(40, 10, (size, 1)).round(),
}
