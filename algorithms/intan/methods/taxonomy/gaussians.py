"""Taxa seen as Gaussian clouds, for those that overlap too much for links to tell them apart."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints, Mask

MOST_ROWS = 2000
MOST_AXES = 20
ROUNDS = 12
WINDOW = 0.11
ROOT_NOISE = 0.6  # Of the difference between the roots of two counts in Gaussian windows.
SETTLED = 1e-3  # The mean change in a row's shares at which the rounds stop.
FLOOR = 1e-6  # Of the table's variance, so that a flat taxon is not infinitely likely.


@dataclass(frozen=True)
class Valley:
    significance: float  # The fall from the lower peak, in standard deviations of the counting noise.
    places: Floats  # Of the rows, from its bottom, in distances between the two sides' medians.


def lower_peaks(counts: Floats) -> Floats:
    """At each place along the last axis, the lower of the highest counts on its two sides."""
    from_right = np.maximum.accumulate(counts[..., ::-1], axis=-1)[..., ::-1]
    return np.minimum(np.maximum.accumulate(counts, axis=-1), from_right)


def valley_along(places: Floats, second: Mask) -> Valley:
    """The deepest fall in the smoothed count of rows between the medians of two sides."""
    start, end = np.median(places[~second]), np.median(places[second])
    if end <= start:
        return Valley(0.0, places)
    shares, grid = (places - start) / (end - start), np.linspace(0, 1, 21)
    counts = np.exp(-0.5 * ((shares[:, None] - grid) / WINDOW) ** 2).sum(axis=0)
    falls = (np.sqrt(lower_peaks(counts)) - np.sqrt(counts)) / ROOT_NOISE
    at = falls.argmax()
    return Valley(float(falls[at]), shares - grid[at])


class Gaussians:
    """A table on its leading principal axes. The objects must come in random order."""

    def __init__(self, points: Floats, most_axes: int = MOST_AXES) -> None:
        centred = points - points.mean(axis=0)
        variances, axes = np.linalg.eigh(centred[:MOST_ROWS].T @ centred[:MOST_ROWS])
        kept = (variances > FLOOR * variances[-1])[-most_axes:]
        self.points = centred @ axes[:, -most_axes:][:, kept]
        self.points /= np.sqrt(self.points.var(axis=0).mean())
        self.sample = self.points[:MOST_ROWS]
        self.products = (self.sample[:, :, None] * self.sample[:, None, :]).reshape(len(self.sample), -1)

    def refitted(self, labels: Ints, *, shared: bool) -> Ints:
        """The labels after a few rounds of EM, with one covariance for all taxa or one for each."""
        shares = np.eye(labels.max() + 1)[:, labels[:MOST_ROWS]]
        for _ in range(ROUNDS):
            model = self._estimate(shares, shared)
            scores = _log_densities(self.sample, *model)
            before, shares = shares, np.exp(np.maximum(scores - scores.max(axis=0), -30))
            shares /= shares.sum(axis=0)
            if np.abs(shares - before).sum() < SETTLED * len(self.sample):
                break
        return _log_densities(self.points, *model).argmax(axis=0)

    def misfit(self, labels: Ints) -> float:
        """Minus the log-likelihood of rows and labels, with BIC's penalty, in the shapes that suit best."""
        sizes, _, scatters = self._moments(np.eye(labels.max() + 1)[:, labels[:MOST_ROWS]])
        (rows, axes), count = self.sample.shape, len(sizes)
        pooled, whole = scatters.sum(axis=0) / rows, axes * (axes + 1) / 2
        round_ones = (np.einsum("kii->k", scatters) + np.trace(pooled)) / (sizes + 1) / axes
        own = (scatters + axes * pooled) / (sizes + axes)[:, None, None]
        ridge = FLOOR * np.eye(axes)
        models = (  # Summed log-determinants, and parameters.
            (rows * axes * np.log(np.trace(pooled) / axes + FLOOR), 1),
            (axes * sizes @ np.log(round_ones + FLOOR), count),
            (rows * np.linalg.slogdet(pooled + ridge)[1], whole),
            (sizes @ np.linalg.slogdet(own + ridge)[1], count * whole),
        )
        best = min(volume + (free + count * (axes + 1)) * np.log(rows) for volume, free in models)
        return float(best / 2 - sizes @ np.log(sizes / rows))

    def valley(self, one: Mask, other: Mask) -> Valley:
        """Between two taxa, along their discriminant."""
        second = other[one | other]
        return valley_along(_discriminant_places(self.points[one | other], second), second)

    def _moments(self, shares: Floats) -> tuple[Floats, Floats, Floats]:
        sizes, axes = shares.sum(axis=1) + 1e-9, self.sample.shape[1]
        sums = shares @ self.sample
        centres = sums / sizes[:, None]
        scatters = (shares @ self.products).reshape(-1, axes, axes) - sums[:, :, None] * centres[:, None]
        return sizes, centres, scatters

    def _estimate(self, shares: Floats, shared: bool) -> tuple[Floats, Floats, Floats]:
        """Few rows pull a taxon's covariance towards the pooled one, and that towards a round one."""
        sizes, centres, scatters = self._moments(shares)
        (rows, axes), pooled = self.sample.shape, scatters.sum(axis=0)
        pooled = (pooled + (np.trace(pooled) / rows + FLOOR * rows) * np.eye(axes)) / (rows + axes)
        covariances = pooled if shared else (scatters + axes * pooled) / (sizes + axes)[:, None, None]
        return sizes, centres, covariances


def _discriminant_places(points: Floats, second: Mask) -> Floats:
    """By ridge regression of the side, with each row left out of its own."""
    centred, sides = points - points.mean(axis=0), second - second.mean()
    within = centred - np.where(second[:, None], centred[second].mean(axis=0), centred[~second].mean(axis=0))
    ridge = ((within**2).sum() / len(points) + FLOOR) * np.eye(points.shape[1])
    solved = np.linalg.solve(centred.T @ centred + ridge, centred.T)
    leverage = np.einsum("ij,ji->i", centred, solved)
    return (centred @ (solved @ sides) - leverage * sides) / (1 - leverage)


def _log_densities(points: Floats, sizes: Floats, centres: Floats, covariances: Floats) -> Floats:
    """Shape (n_taxa, n_rows), up to a term that is the same for all taxa."""
    if covariances.ndim == 2:
        weights = centres @ np.linalg.inv(covariances)
        return weights @ points.T + (np.log(sizes) - (weights * centres).sum(axis=1) / 2)[:, None]
    scores = []
    for size, centre, root in zip(sizes, centres, np.linalg.cholesky(covariances), strict=True):
        whitened = np.linalg.inv(root) @ (points - centre).T
        scores.append(np.log(size) - np.log(root.diagonal()).sum() - (whitened**2).sum(axis=0) / 2)
    return np.array(scores)
