"""The one answer to “are there groups, and how many?”."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.impute import KNNImputer
from sklearn.utils import check_random_state

from intan.arrays import NOISE, Floats, Ints, Seed, mean_and_spread
from intan.messages import Message, phrase
from intan.methods.cluster_count.separation import FLAT, SeparationTests, column_cut
from intan.methods.clustering.space import Space, outlying
from intan.methods.taxonomy.borders import Borders
from intan.methods.taxonomy.fris_tax import Taxa, find_taxa
from intan.methods.taxonomy.partitions import stolp_limit

MOST_ROWS = 2000
FEWEST_ROWS = 10
MOST_GROUPS = 60
LEAST_SHARE = 0.03
ENOUGH_ROWS = 20  # For a group, however large the table.
FAR = 4  # An outlier's neighbours are so many times as far as those of three rows in four.
LENIENCY = 1.0  # Once there are groups, a further border may fall short of the margin by so much.
SURE = 1.0
FEW_ROWS = 200  # Below this, the tests often miss two blobs that touch.

ONLY_COMPACT_SEEN = phrase(
    "count_few_rows", "With so few rows, only compact groups that lie well apart would be seen."
)


@dataclass(frozen=True)
class Groups:
    count: int  # 1 stands for "no groups".
    sure: bool
    runner_up: int
    rows: Ints  # Those that were looked at.
    labels: Ints  # Of these rows; NOISE for an outlier.
    space: Space
    telling: Ints  # Its axes along which the groups were found.
    margin: float  # Of the clearest cut; above 0 if there are groups.

    @property
    def outliers(self) -> Ints:
        return np.sort(self.rows[self.labels == NOISE])


def find_groups(X: Floats, categorical: Sequence[int] = (), seed: Seed = 0) -> Groups | None:
    """In a table in its own units, where NaN is missing. ``None`` if it has too few rows or none differ.

    Examples
    --------
    >>> cloud = np.random.default_rng(0).normal(size=(300, 2))
    >>> find_groups(cloud).count, find_groups(np.vstack([cloud, cloud + 5])).count
    (1, 2)
    """
    random = check_random_state(seed)
    rows = random.permutation(len(X))[:MOST_ROWS]
    space = Space(X[rows], categorical)
    groups = _in_space(X, rows, space, random)
    # Logarithms bring out groups of small amounts, but blur a valley beside a group of large ones.
    if groups and groups.count == 1 and np.isfinite(space.offsets).any():
        unlogged = _in_space(X, rows, Space(X[rows], categorical, logarithms=False), random)
        return unlogged if unlogged and unlogged.count > 1 else groups
    return groups


def _in_space(X: Floats, rows: Ints, space: Space, random: np.random.RandomState) -> Groups | None:
    if not space.columns:
        return None
    rows, points = _complete(rows, space.place(X[rows], random))
    if len(points) < FEWEST_ROWS:
        return None
    usual = ~outlying(points, min(int(np.clip(LEAST_SHARE * len(points), 8, 25)), len(points) // 4), FAR)
    mean, spread = mean_and_spread(points[usual])
    points = (points[usual] - mean) / spread
    most = min(MOST_GROUPS, stolp_limit(len(points), MOST_GROUPS))
    taxa = find_taxa(points, np.ones(len(points), np.intp), range(2, most + 1))
    labels = np.full(len(rows), NOISE)
    labels[usual], margin, columns = _confirmed(points, taxa)
    count = int(labels.max()) + 1
    sure, runner_up = _certainty(count, margin, taxa)
    return Groups(count, sure, runner_up, rows, labels, space, columns, margin)


def caveats_on_no_groups(rows: int) -> list[Message]:
    return [ONLY_COMPACT_SEEN()] if rows < FEW_ROWS else []


def _complete(rows: Ints, points: Floats) -> tuple[Ints, Floats]:
    """Imputed values would pile up or fill valleys, so rows that lack one are left out while most remain."""
    whole = ~np.isnan(points).any(axis=1)
    if whole.mean() >= 0.7:
        return rows[whole], points[whole]
    mean, spread = mean_and_spread(points)
    filled = KNNImputer(n_neighbors=1).fit_transform((points - mean) / spread)
    return rows, filled + np.random.RandomState(0).normal(0, 0.25, filled.shape) * np.isnan(points)


def _confirmed(points: Floats, taxa: Taxa) -> tuple[Ints, float, Ints]:
    """The labels that the tests bear out, the widest margin of any cut, and the columns that show it."""
    least = max(5, int(np.ceil(LEAST_SHARE * len(points))))
    tests = SeparationTests(taxa.around, least)
    margins, labels = _margins(taxa.borders, tests), taxa.borders.labels

    def joined(level: float) -> Ints:
        return _without_specks(connected_components(margins <= level, directed=False)[1][labels], least)

    own = next((level for level in np.unique(margins)[::-1] if joined(level - 1e-9).max() > 0), -np.inf)
    in_all, side = tests.best_cut()
    in_one, column, column_side = column_cut(points, least)
    if taxa.around.dimension < FLAT:  # A ring has a valley in every column.
        in_one = -np.inf
    margin, everything = max(own, in_all, in_one), np.arange(points.shape[1])
    if margin <= 0:
        return joined(SURE), margin, everything  # One group, and any specks that are clearly apart.
    if own > -LENIENCY and (own > 0 or own > margin - SURE):
        return joined(-LENIENCY), margin, taxa.columns
    if in_all >= in_one:
        return _without_specks(side.astype(np.intp), least), margin, taxa.columns
    return _without_specks(column_side.astype(np.intp), least), margin, np.array([column])


def _margins(borders: Borders, tests: SeparationTests) -> Floats:
    """Between each two taxa. Those that not even wide links join are apart beyond doubt."""
    margins = np.full((borders.count, borders.count), 10.0)
    for (a, b), evidence in zip(borders.pairs, borders.evidence, strict=True):
        one, other = borders.labels == a, borders.labels == b
        margins[a, b] = margins[b, a] = min(
            max(tests.valley(one, other), tests.lane(one, other), (evidence - 1) / 2), 10
        )
    return margins


def _without_specks(labels: Ints, least: int) -> Ints:
    """Numbered by size. A small cluster is outliers, unless it is one of many alike."""
    sizes = np.bincount(labels)
    kept = sizes >= min(least, ENOUGH_ROWS, max(5, np.median(sizes[labels]) / 3))
    by_size = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(kept, by_size, NOISE)[labels]


def _certainty(count: int, margin: float, taxa: Taxa) -> tuple[bool, int]:
    """Whether the count is beyond reasonable doubt, and the next most likely one."""
    costs = dict(enumerate(taxa.costs.tolist(), 2))
    rival = min((other for other in costs if other != count), key=costs.__getitem__, default=1)
    if count == 1:
        return bool(margin < -SURE / 2 and len(taxa.around.points) >= FEW_ROWS), rival
    if margin < SURE or rival == 1:
        return bool(margin >= SURE), 1
    return costs.get(count, np.inf) + SURE < costs[rival], rival
