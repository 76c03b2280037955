"""Indices that judge each number of clusters, from a sweep over the table or over resampled ones."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.spatial.distance import squareform
from sklearn import metrics
from sklearn.metrics import pair_confusion_matrix

from intan.arrays import Floats, Ints, Mask
from intan.messages import phrase
from intan.methods.cluster_count.report import Vote
from intan.methods.cluster_count.search import Trials, jumps, search_limit
from intan.methods.threads import nearest_neighbours
from intan.statistics.agreement import draw_subsamples, pairwise_agreements

HARTIGAN_LIMIT = 10
Values = Mapping[int, float | None]  # By number of clusters.

INDICES = {
    "silhouette": (
        phrase("count_silhouette", "Silhouette"),
        phrase("count_silhouette_rule", "How much nearer rows are to their own cluster. The highest wins."),
    ),
    "calinski_harabasz": (
        phrase("count_calinski_harabasz", "Calinski–Harabasz"),
        phrase("count_calinski_harabasz_rule", "Spread between clusters over that within. The highest wins."),
    ),
    "davies_bouldin": (
        phrase("count_davies_bouldin", "Davies–Bouldin"),
        phrase("count_davies_bouldin_rule", "How much neighbouring clusters overlap. The lowest wins."),
    ),
    "dunn": (
        phrase("count_dunn", "Dunn"),
        phrase("count_dunn_rule", "The least separation over the widest cluster. The highest wins."),
    ),
    "c_index": (
        phrase("count_c_index", "C-index"),
        phrase("count_c_index_rule", "0 if the closest pairs of rows share clusters. The lowest wins."),
    ),
    "sugar_james": (
        phrase("count_sugar_james", "Sugar–James"),
        phrase("count_sugar_james_rule", "The jump in tightness from one more cluster. The highest wins."),
    ),
    "krzanowski_lai": (
        phrase("count_krzanowski_lai", "Krzanowski–Lai"),
        phrase("count_krzanowski_lai_rule", "The gain from this cluster over the next. The highest wins."),
    ),
    "hartigan": (
        phrase("count_hartigan", "Hartigan"),
        phrase("count_hartigan_rule", "The gain from one more cluster. The first of 10 or less wins."),
    ),
    "gap": (
        phrase("count_gap", "Gap statistic"),
        phrase(
            "count_gap_rule", "Tightness beyond that of uniform data. It wins where the rise first stops."
        ),
    ),
    "ben_hur": (
        phrase("count_ben_hur", "Ben-Hur stability"),
        phrase("count_ben_hur_rule", "How well subsamples agree. The last of 0.95 or more wins."),
    ),
    "levine_domany": (
        phrase("count_levine_domany", "Levine–Domany stability"),
        phrase("count_levine_domany_rule", "How often neighbours stay together. The last highest wins."),
    ),
    "narrowing_search": (
        phrase("count_narrowing_search", "Randomized search"),
        phrase("count_narrowing_search_rule", "Tightness per cluster, tried at random. The highest wins."),
    ),
    "chebyshev_search": (
        phrase("count_chebyshev_search", "Randomized search, Chebyshev form"),
        phrase("count_chebyshev_search_rule", "Tightness per cluster, smoothed. The highest wins."),
    ),
}

REFERENCES = 20
SUBSAMPLES = 5
NEIGHBOURS = 10
NEAR_ONE = 0.95


def vote(key: str, values: Values, choice: int | None) -> Vote:
    title, rule = INDICES[key]
    return Vote(key, title(), rule(), list(values), list(values.values()), choice)


def highest(values: Values, sign: int = 1) -> int | None:
    """Ties go to the fewer clusters."""
    defined = {k: sign * value for k, value in values.items() if value is not None}
    return max(defined, key=defined.__getitem__, default=None)


def lowest(values: Values) -> int | None:
    return highest(values, sign=-1)


class PairDistances:
    """All distances within a sample, and the indices that need them."""

    def __init__(self, X: Floats) -> None:
        self.square = metrics.euclidean_distances(X - X.mean(axis=0))
        self.pairs = squareform(self.square, checks=False)
        self.ascending_sums = np.concatenate([[0], np.cumsum(np.sort(self.pairs))])

    def silhouette(self, labels: Ints) -> float:
        return float(metrics.silhouette_score(self.square, labels, metric="precomputed"))

    def dunn(self, labels: Ints) -> float | None:
        together = self._together(labels)
        diameter = self.pairs.max(where=together, initial=0)
        return float(self.pairs.min(where=~together, initial=np.inf) / diameter) if diameter else None

    def c_index(self, labels: Ints) -> float | None:
        together = self._together(labels)
        sums, count = self.ascending_sums, int(together.sum())
        least, most = sums[count], sums[-1] - sums[-1 - count]
        if np.isclose(most, least, atol=0):
            return None
        return max(0.0, round(float((self.pairs.sum(where=together) - least) / (most - least)), 9))

    @staticmethod
    def _together(labels: Ints) -> Mask:
        return squareform(labels[:, None] == labels, checks=False)


def geometric_votes(trials: Trials, limit: int) -> list[Vote]:
    distances = PairDistances(trials.X)

    def curve(index: Callable[[Ints], float | None]) -> Values:
        return {k: index(trials.labels(k)) if trials.labels(k).any() else None for k in range(2, limit + 1)}

    silhouette, dunn, c_index = map(curve, (distances.silhouette, distances.dunn, distances.c_index))
    davies_bouldin = curve(lambda labels: float(metrics.davies_bouldin_score(trials.X, labels)))
    return [
        vote("silhouette", silhouette, highest(silhouette)),
        vote("davies_bouldin", davies_bouldin, lowest(davies_bouldin)),
        vote("dunn", dunn, highest(dunn)),
        vote("c_index", c_index, lowest(c_index)),
    ]


def calinski_harabasz(trials: Trials, limit: int) -> Vote:
    def ratio(k: int) -> float | None:
        made = int(trials.labels(k).max()) + 1
        explained = trials.inertia(1) / trials.inertia(k) - 1
        return explained * (len(trials.X) - made) / (made - 1) if made > 1 else None

    values = {k: ratio(k) for k in range(2, limit + 1)}
    return vote("calinski_harabasz", values, highest(values))


def sugar_james(trials: Trials, limit: int) -> Vote:
    values = dict(enumerate(jumps(trials, 1, search_limit(len(trials.X), limit)).tolist(), 1))
    return vote("sugar_james", values, highest(values))


def krzanowski_lai(trials: Trials, limit: int) -> Vote:
    power = 2 / trials.X.shape[1]

    def fall(k: int) -> float:
        return (k - 1) ** power * trials.inertia(k - 1) - k**power * trials.inertia(k)

    values = {k: abs(fall(k) / fall(k + 1)) if fall(k + 1) else None for k in range(2, limit + 1)}
    return vote("krzanowski_lai", values, highest(values))


def hartigan(trials: Trials, limit: int) -> Vote:
    rows = len(trials.X)
    values = {
        k: (trials.inertia(k) / trials.inertia(k + 1) - 1) * (rows - k - 1) for k in range(1, limit + 1)
    }
    return vote("hartigan", values, next((k for k in values if values[k] <= HARTIGAN_LIMIT), None))


FROM_INERTIA = (calinski_harabasz, sugar_james, krzanowski_lai, hartigan)


def gap(trials: Trials, limit: int, random: np.random.Generator) -> Vote:
    """Tibshirani's gap. Each number of clusters costs twenty clusterings, so the curve ends at its choice."""
    X = trials.X
    tables = [random.uniform(X.min(axis=0), X.max(axis=0), X.shape) for _ in range(REFERENCES)]
    references = [Trials(table, trials.clusterer) for table in tables]
    values: dict[int, float] = {}
    for k in range(1, limit + 2):
        logs = np.log([reference.inertia(k) for reference in references])
        values[k] = float(logs.mean() - np.log(trials.inertia(k)))
        if k > 1 and values[k - 1] >= values[k] - logs.std() * np.sqrt(1 + 1 / REFERENCES):
            return vote("gap", values, k - 1)
    return vote("gap", values, None)


def stability_votes(trials: Trials, limit: int, random: np.random.Generator) -> list[Vote]:
    """Ben-Hur's and Levine and Domany's, from the same clusterings of subsamples."""
    subsamples = draw_subsamples(np.arange(len(trials.X)), SUBSAMPLES, random)
    parts = [Trials(trials.X[rows], trials.clusterer) for rows in subsamples]
    _, neighbours = nearest_neighbours(trials.X, NEIGHBOURS)
    ben_hur: dict[int, float | None] = {}
    levine_domany: dict[int, float | None] = {}
    for k in range(2, limit + 1):
        partitions = [part.labels(k) for part in parts]
        similarities = pairwise_agreements(subsamples, partitions, jaccard)
        ben_hur[k] = float(np.mean(similarities)) if similarities else None
        shares = [
            neighbours_kept(neighbours, trials.labels(k), rows, labels)
            for rows, labels in zip(subsamples, partitions, strict=True)
        ]
        levine_domany[k] = float(np.mean(shares)) if similarities else None
    steady = [k for k, value in ben_hur.items() if value is not None and value >= NEAR_ONE]
    return [
        vote("ben_hur", ben_hur, max(steady, default=None)),
        vote("levine_domany", levine_domany, _last_highest_peak(levine_domany)),
    ]


def jaccard(first: Ints, second: Ints) -> float:
    """Of the pairs of rows that either partition puts together, the share that both do."""
    (_, only_second), (only_first, both) = pair_confusion_matrix(first, second)
    either = both + only_first + only_second
    return float(both / either) if either else 1.0


def neighbours_kept(neighbours: Ints, whole: Ints, rows: Ints, part: Ints) -> float:
    """Of the neighbours in ``rows`` that share a cluster in ``whole``, the share that do in ``part`` too."""
    labels = np.full(len(whole), -1)
    labels[rows] = part
    counted = (whole[:, None] == whole[neighbours]) & (labels[:, None] >= 0) & (labels[neighbours] >= 0)
    return float((labels[:, None] == labels[neighbours])[counted].mean()) if counted.any() else 1.0


def _last_highest_peak(values: Values) -> int | None:
    """Joining whole groups parts no neighbours either, so among equal peaks the last is the finest."""
    return highest({k: round(value, 3) for k, value in reversed(list(values.items())) if value is not None})
