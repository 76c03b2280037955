"""FOREL and SKAT: taxa are balls that have rolled to where the objects are dense."""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.neighbors import radius_neighbors_graph
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Mask, Seed
from intan.messages import Refusal, phrase
from intan.methods.clustering.geometry import means
from intan.methods.explanations import Curve, Explanation
from intan.methods.taxonomy.base import COUNT, SAMPLE_SIZE, PrototypeClusterer, plain_sample
from intan.methods.taxonomy.nearest import nearest_and_rival

SHRINK = 0.9
STEPS = 60
RUNS = 5
MOST_MOVES = 300

NEEDS_RADIUS = phrase("taxonomy_needs_radius", "Give either the number of clusters or the radius.")
CHOICE_OF_RADIUS = phrase("taxonomy_choice_of_radius", "How the radius was chosen")
RADIUS = phrase("taxonomy_radius", "Radius of the balls")


@dataclass(frozen=True)
class Balls:
    radius: float
    centres: Floats
    taxa: Ints  # For each ball.
    spread: float  # The summed distance from the objects to their taxon's mean.

    @property
    def count(self) -> int:
        return int(self.taxa.max()) + 1


class Forel(PrototypeClusterer):
    """Roll a ball to the mean of the objects inside until it stops, take them away, and repeat.

    An object belongs to the first ball that holds it or, if none does, to the nearest.

    Parameters
    ----------
    n_clusters : int or None, default=3
        The radius shrinks until about so many taxa appear; the exact number may be out of reach.
    radius : float or None, default=None
        If given, it decides the number of taxa, and ``n_clusters`` is not used.

    Examples
    --------
    >>> Forel(radius=2.0).fit([[0], [1], [2], [10], [11], [20]]).n_clusters_
    3
    """

    def __init__(
        self, n_clusters: int | None = 3, *, radius: float | None = None, random_state: Seed = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.radius = radius
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        points, random = self._training_rows(X), check_random_state(self.random_state)
        sample = points[plain_sample(points, SAMPLE_SIZE, random)]
        if self.radius is not None:
            check_scalar(self.radius, "radius", Real, min_val=0)
            steps = [self._runs(sample, self.radius, random)]
        elif self.n_clusters is not None:
            steps = self._shrinking(sample, self.n_clusters, random)
        else:
            raise Refusal(NEEDS_RADIUS(), "n_clusters")
        # With a radius given, the fewest balls that cover the data are the best.
        wanted = self._wanted() or 1
        best = min(
            (run for runs in steps for run in runs), key=lambda run: (abs(run.count - wanted), run.spread)
        )
        self.radius_ = best.radius
        self.counts_by_radius_ = np.array(
            [(runs[0].radius, np.mean([r.count for r in runs])) for runs in steps]
        )
        self._adopt(points, best.centres, best.taxa)
        return self

    def explain(self) -> list[Explanation]:
        radii, counts = self.counts_by_radius_[::-1].T.tolist()
        titles = CHOICE_OF_RADIUS(), RADIUS(), COUNT()
        return [Curve(*titles, radii, counts, self.radius_)] if len(radii) > 1 else []

    def _wanted(self) -> int | None:
        return self.n_clusters if self.radius is None else None

    def _shrinking(self, points: Floats, wanted: int, random: np.random.RandomState) -> list[list[Balls]]:
        widest = float(cdist(points, points.mean(axis=0, keepdims=True)).max())
        steps = []
        widest *= 2 if wanted == 1 else 1  # Such a ball holds everything wherever it starts.
        for step in range(STEPS):
            steps.append(self._runs(points, widest * SHRINK**step, random))
            if min(run.count for run in steps[-1]) > wanted:
                break
        return steps

    def _runs(self, points: Floats, radius: float, random: np.random.RandomState) -> list[Balls]:
        runs = []
        for _ in range(RUNS):
            centres, ball = cover_with_balls(points, radius, random)
            taxa = self._taxa(points, centres, radius)
            spread = np.linalg.norm(points - means(points, taxa[ball])[taxa[ball]], axis=1).sum()
            runs.append(Balls(radius, centres, taxa, float(spread)))
        return runs

    def _taxa(self, points: Floats, centres: Floats, radius: float) -> Ints:
        return np.arange(len(centres))

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        ball, own, rival = nearest_and_rival(points, self.prototypes_, self.prototype_labels_)
        nearest_taxon, free = self.prototype_labels_[ball], np.flatnonzero(own <= self.radius_)
        for position, centre in enumerate(self.prototypes_):
            inside = cdist(points[free], centre[None])[:, 0] <= self.radius_
            ball[free[inside]], free = position, free[~inside]
        # A row that lies nearer to another taxon than to its own has no confidence.
        return ball, own, np.where(self.prototype_labels_[ball] == nearest_taxon, rival, own)


class Skat(Forel):
    """FOREL whose balls roll once more among all the objects; those that stop together make one taxon."""

    def _taxa(self, points: Floats, centres: Floats, radius: float) -> Ints:
        stops = np.array([roll(points, centre, radius)[0] for centre in centres])
        together = radius_neighbors_graph(stops - stops[0], radius / 2)
        return connected_components(together, directed=False)[1].astype(np.intp)


def cover_with_balls(points: Floats, radius: float, random: np.random.RandomState) -> tuple[Floats, Ints]:
    """The balls' centres in the order they were placed, and each object's ball."""
    free, ball = np.arange(len(points)), np.empty(len(points), dtype=np.intp)
    centres: list[Floats] = []
    while free.size:
        centre, inside = roll(points[free], points[random.choice(free)], radius)
        ball[free[inside]], free = len(centres), free[~inside]
        centres.append(centre)
    return np.array(centres), ball


def roll(points: Floats, centre: Floats, radius: float) -> tuple[Floats, Mask]:
    """Where a ball stops, and the objects that it then holds."""
    held = np.zeros(len(points), dtype=bool)
    for _ in range(MOST_MOVES):
        distances = cdist(centre[None], points)[0]
        inside = distances <= max(radius, distances.min())  # Rounding must not empty a tiny ball.
        if np.array_equal(inside, held):
            break
        held, centre = inside, inside @ points / inside.sum()
    return centre, held
