"""IntAn's own regressor by rival similarity."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from intan.arrays import Floats, Ints
from intan.methods.base import checked_new
from intan.methods.explanations import Explanation, weightiest
from intan.methods.regression.base import Regressor, best_variant
from intan.methods.similarity import rival_similarity
from intan.methods.threads import nearest_neighbours
from intan.methods.training import InnerSplits

NEIGHBOURS = (40, 20, 12, 7, 4, 2)
EMPHASES = (0.0, 0.5, 1.0)  # The powers of the features' relevance that are tried as their weights.
MOST_SHOWN = 3
MOST_BINS = 8


class FRiSRegressor(Regressor):
    """Average the nearest objects' targets, each weighed by its rival similarity to the new object.

    The rival is the rest of the table: it stands at the mean distance of the next ``n_neighbors`` objects.
    So a neighbour counts as far as it stands out from the crowd, however dense the table is there.
    Features are weighed by how much of the target each explains alone, if held-out rows gain by that.

    Parameters
    ----------
    n_neighbors : int, optional
        By default held-out rows choose from 2 to 40.
    log_target : bool, default=False
        Whether to average logarithms.

    Examples
    --------
    At 1 from the first object and 3 and 5 from the rivals, F is 0.6; at 2 from the second, a third.

    >>> model = FRiSRegressor(n_neighbors=2).fit([[1], [2], [3], [5]], [10, 24, 0, 0])
    >>> model.predict([[0]]).round(6)
    array([15.])
    """

    def __init__(self, *, n_neighbors: int | None = None, log_target: bool = False) -> None:
        self.n_neighbors = n_neighbors
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> "Neighbourhood":
        counts = (self.n_neighbors,) if self.n_neighbors else NEIGHBOURS

        def predicted(training: Floats, known: Floats, others: Floats) -> Floats:
            relevance, found = _relevance(training, known), []
            for weights in (relevance**emphasis for emphasis in EMPHASES):
                distances, rows = nearest_neighbours(training * weights, 2 * max(counts), others * weights)
                for shares in (_shares(distances, count) for count in counts):
                    found.append((shares * known[rows[:, : shares.shape[1]]]).sum(axis=1))
            return np.array(found)

        best = best_variant(predicted, points, scores, splits) or 0
        emphasis, count = list(product(EMPHASES, counts))[best]
        weights = _relevance(points, scores) ** emphasis
        return Neighbourhood(points * weights, scores, weights, count)

    def objects_behind(self, X: ArrayLike) -> tuple[Ints, Floats]:
        """For each row, the three training rows that weigh most in its answer, and their shares."""
        rows, shares = self.model_.voters(checked_new(self, X))
        lacking = ((0, 0), (0, max(MOST_SHOWN - rows.shape[1], 0)))
        return np.pad(rows[:, :MOST_SHOWN], lacking), np.pad(shares[:, :MOST_SHOWN], lacking)

    def explain(self) -> list[Explanation]:
        return [weightiest(self.model_.weights)] if np.ptp(self.model_.weights) else []


@dataclass(frozen=True)
class Neighbourhood:
    points: Floats  # Weighted.
    scores: Floats
    weights: Floats
    count: int

    def voters(self, points: Floats) -> tuple[Ints, Floats]:
        distances, rows = nearest_neighbours(self.points, 2 * self.count, points * self.weights)
        shares = _shares(distances, self.count)
        return rows[:, : shares.shape[1]], shares

    def predict(self, points: Floats) -> Floats:
        rows, shares = self.voters(points)
        return (shares * self.scores[rows]).sum(axis=1)


def _shares(distances: Floats, count: int) -> Floats:
    """From the distances to the neighbours, and then to as many rivals."""
    count = max(min(count, distances.shape[1] - 1), 1)
    rival = distances[:, min(count, distances.shape[1] - 1) : 2 * count].mean(axis=1, keepdims=True)
    similarity = rival_similarity(distances[:, :count], rival).clip(1e-9)  # Where all tie, all count alike.
    return similarity / similarity.sum(axis=1, keepdims=True)


def _relevance(points: Floats, scores: Floats) -> Floats:
    """Each feature's correlation ratio with the target beyond chance, over bins of its values."""
    bins, centred = int(np.clip(len(points) // 15, 2, MOST_BINS)), scores - scores.mean()
    cuts = np.sort(points, axis=0)[np.arange(1, bins) * len(points) // bins]
    codes = sum((points > cut).astype(np.uint8) + (points >= cut) for cut in cuts)  # A cut's ties stay apart.
    explained = np.zeros(points.shape[1])
    for code in range(2 * bins - 1):
        inside = np.asarray(codes == code)
        sizes = inside.sum(axis=0)
        explained += (centred @ inside) ** 2 / np.maximum(sizes, 1) - centred.var() * (sizes > 0)
    return np.sqrt(((explained + centred.var()) / (centred @ centred or 1)).clip(1e-3))
