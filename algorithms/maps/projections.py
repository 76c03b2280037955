"""The four ways to put rows on a plane: two features, principal components, MDS and t-SNE."""

from collections.abc import Sequence

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, smacof
from sklearn.metrics import euclidean_distances

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.pipeline import fit_preparation
from algorithms.evaluation.plan import Candidate
from algorithms.evaluation.problem import Problem
from algorithms.maps import phrases
from algorithms.maps.plane import MOST_POINTS, Axis, Map, MapKind, placed, thinned
from algorithms.messages import VERBATIM, Refusal

FEWEST_TO_EMBED = 5
Plane = tuple[Floats, list[Axis]]  # Points, with a column for each axis.


def make_map(
    problem: Problem,
    kind: MapKind | None = None,
    *,
    features: Sequence[str] = (),
    rows: Ints | None = None,
    keep: Sequence[int] = (),
    seed: int = 0,
) -> Map:
    """A map of ``rows``, by default all of them thinned by class, with ``keep`` always among them.

    Without a ``kind``, one or two whole numeric features are shown as they are, and more by PCA.
    A map of two ``features`` leaves out the rows that have a gap in either.
    """
    if rows is None:
        rows = thinned(problem.labels, MOST_POINTS, keep, seed)
    shown = only_rows(problem, rows)
    if kind is None:
        plain = shown.X.shape[1] <= 2 and not shown.levels and not np.isnan(shown.X).any()
        kind, features = ("features", problem.feature_names) if plain else ("pca", ())
    if kind == "features":
        points, axes = _features(shown, features)
    elif kind == "pca":
        points, axes = _components(standardised(shown), seed)
    else:
        points, axes = _embedding(standardised(shown), kind, seed)
    return placed(kind, points, axes, rows, len(problem.X))


def only_rows(problem: Problem, rows: Ints) -> Problem:
    return Problem(problem.X[rows], problem.feature_names, problem.levels)


def standardised(problem: Problem) -> Floats:
    """The rows filled, encoded and standardised, as most methods see them by default."""
    plain = Candidate("kmeans", scaling="standard", categories=True)
    return fit_preparation(plain, problem, np.arange(len(problem.X)), 0)[1]


def _features(shown: Problem, features: Sequence[str]) -> Plane:
    names = list(shown.feature_names)
    if len(features) != min(2, len(names)):
        raise Refusal(phrases.NEEDS_TWO_FEATURES(), "features")
    for name in features:
        if name not in names:
            raise Refusal(phrases.UNKNOWN_FEATURE(name=name), "features")
    columns = [names.index(name) for name in features]
    axes = [Axis(VERBATIM(text=names[column]), tuple(shown.levels.get(column, ()))) for column in columns]
    return shown.X[:, columns], axes


def _components(X: Floats, seed: int) -> Plane:
    if not np.ptp(X, axis=0).any():
        points, shares = np.zeros((len(X), 1)), [0.0]
    else:
        pca = PCA(min(2, *X.shape), random_state=seed)
        points, shares = pca.fit_transform(X).round(5), pca.explained_variance_ratio_.tolist()
    axes = [Axis(phrases.COMPONENT(number=number, share=share)) for number, share in enumerate(shares, 1)]
    return points, axes


def _embedding(X: Floats, kind: MapKind, seed: int) -> Plane:
    if X.shape[1] < 2 or len(np.unique(X, axis=0)) < FEWEST_TO_EMBED:
        raise Refusal(phrases.TOO_PLAIN(limit=FEWEST_TO_EMBED), "kind")
    if kind == "mds":
        start = PCA(2, random_state=seed).fit_transform(X)
        points, _ = smacof(euclidean_distances(X), init=start, max_iter=60, eps=1e-5)
        title = phrases.MDS_AXIS
    else:
        tsne = TSNE(perplexity=min(30, (len(X) - 1) / 3), max_iter=500, random_state=seed)
        points, title = tsne.fit_transform(X).astype(np.float64), phrases.TSNE_AXIS
    return points.round(5), [Axis(title(number=1)), Axis(title(number=2))]
