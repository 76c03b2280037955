"""The four ways to put rows on a plane: two features, principal components, MDS and t-SNE."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, smacof
from sklearn.metrics import euclidean_distances

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.pipeline import fit_preparation
from intan.evaluation.plan import Candidate
from intan.messages import VERBATIM, Refusal, phrase
from intan.methods.explanations import ChosenFeatures, Explanation, Prototypes, selection
from intan.methods.maps import MOST_POINTS, Axis, Map, MapKind, placed, thinned

FEWEST_TO_EMBED = 5
Plane = tuple[Floats, list[Axis]]  # Points, with a column for each axis.

COMPONENT = phrase("map_component", "Component {number} ({share:%} of the spread)")
MDS_AXIS = phrase("map_mds_axis", "MDS axis {number}")
TSNE_AXIS = phrase("map_tsne_axis", "t-SNE axis {number}")
NEEDS_TWO_FEATURES = phrase("map_needs_two_features", "Name two features, one for each axis of the map.")
UNKNOWN_FEATURE = phrase("map_unknown_feature", "The table has no feature {name:q}. Check the spelling.")
TOO_PLAIN = phrase(
    "map_too_plain",
    "This map needs at least {limit} different rows and two features. Choose principal components instead.",
)


def make_map(
    data: Data,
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
        rows = thinned(data.labels, MOST_POINTS, keep, seed)
    shown = only_rows(data, rows)
    if kind is None:
        plain = shown.X.shape[1] <= 2 and not shown.levels and not np.isnan(shown.X).any()
        kind, features = ("features", data.feature_names) if plain else ("pca", ())
    if kind == "features":
        points, axes = _features(shown, features)
    elif kind == "pca":
        points, axes = _components(standardised(shown), seed)
    else:
        points, axes = _embedding(standardised(shown), kind, seed)
    return placed(kind, points, axes, rows, len(data.X))


def only_rows(data: Data, rows: Ints) -> Data:
    return Data(data.X[rows], data.feature_names, data.levels)


def standardised(data: Data) -> Floats:
    """The rows filled, encoded and standardised, as most methods see them by default."""
    plain = Candidate("kmeans", scaling="standard", categories=True)
    return fit_preparation(plain, data, np.arange(len(data.X)), 0)[1]


def _features(shown: Data, features: Sequence[str]) -> Plane:
    names = list(shown.feature_names)
    if len(features) != min(2, len(names)):
        raise Refusal(NEEDS_TWO_FEATURES(), "features")
    for name in features:
        if name not in names:
            raise Refusal(UNKNOWN_FEATURE(name=name), "features")
    columns = [names.index(name) for name in features]
    axes = [Axis(VERBATIM(text=names[column]), tuple(shown.levels.get(column, ()))) for column in columns]
    return shown.X[:, columns], axes


def _components(X: Floats, seed: int) -> Plane:
    if not np.ptp(X, axis=0).any():
        points, shares = np.zeros((len(X), 1)), [0.0]
    else:
        pca = PCA(min(2, *X.shape), random_state=seed)
        points, shares = pca.fit_transform(X).round(5), pca.explained_variance_ratio_.tolist()
    axes = [Axis(COMPONENT(number=number, share=share)) for number, share in enumerate(shares, 1)]
    return points, axes


def _embedding(X: Floats, kind: MapKind, seed: int) -> Plane:
    if X.shape[1] < 2 or len(np.unique(X, axis=0)) < FEWEST_TO_EMBED:
        raise Refusal(TOO_PLAIN(limit=FEWEST_TO_EMBED), "kind")
    if kind == "mds":
        start = PCA(2, random_state=seed).fit_transform(X)
        points, _ = smacof(euclidean_distances(X), init=start, max_iter=60, eps=1e-5)
        title = MDS_AXIS
    else:
        tsne = TSNE(perplexity=min(30, (len(X) - 1) / 3), max_iter=500, random_state=seed)
        points, title = tsne.fit_transform(X).astype(np.float64), TSNE_AXIS
    return points.round(5), [Axis(title(number=1)), Axis(title(number=2))]


def with_maps(explained: Sequence[Explanation], data: Data, seed: int) -> list[Explanation]:
    def mapped(prototypes: Prototypes) -> Prototypes:
        seen = _as_learnt(data, selection(explained))
        return replace(prototypes, map=make_map(seen, keep=prototypes.rows[:MOST_POINTS], seed=seed))

    return [mapped(each) if isinstance(each, Prototypes) else each for each in explained]


def _as_learnt(data: Data, chosen: ChosenFeatures | None) -> Data:
    """Only the chosen features, and without a test table's rows, which come last."""
    rows = slice(None if data.test is None else np.count_nonzero(~data.test))
    if chosen is None:
        return Data(data.X[rows], data.feature_names, data.levels, data.labels[rows])
    return Data(
        data.X[rows, chosen.features],
        [data.feature_names[feature] for feature in chosen.features],
        {at: data.levels[each] for at, each in enumerate(chosen.features) if each in data.levels},
        data.labels[rows],
    )
