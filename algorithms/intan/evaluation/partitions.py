"""Split rows into folds: at random, in stretches of their order, or past against future.

``strata`` are the classes, or one value throughout for a numeric target. Groups always stay whole.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from intan.arrays import Floats, Ints
from intan.audit.sheet import crossed
from intan.data import UNLABELLED, Data
from intan.evaluation.splits import Split, away_from

TRIES = 20
LEAST_SHARE = 0.15  # Of its due, that a stretch must have of each class.
MANY_GROUPS = 300  # Past this, scikit-learn's careful balancing takes seconds and gains nothing.


def inner_splits(data: Data, rows: Ints, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and test rows among ``rows``, for tuning, calibrating or blending inside a fold.

    Groups and order hold as in the outer splits. There are none if a class is too small to split again.
    """
    known = rows[data.labels[rows] != UNLABELLED]
    strata, groups = data.labels[known], None if data.groups is None else data.groups[known]
    if data.order is None:
        partitions = stratified_folds(strata, groups, folds, 1, seed)
    else:
        partitions = block_folds(strata, groups, data.order[known], folds, 1)
    tests = [] if partitions is None else [known[partitions[0] == at] for at in range(partitions.max() + 1)]
    return [(away_from(data, rows[~data.akin_to(test)[rows]], test), test) for test in tests]


def units_by_class(labels: Ints, groups: Ints | None) -> Ints:
    """In how many groups, or rows, each class occurs."""
    return np.bincount(labels if groups is None else np.unique(np.c_[labels, groups], axis=0)[:, 0])


def stratified_folds(labels: Ints, groups: Ints | None, folds: int, repeats: int, seed: int) -> Ints | None:
    """Distinct stratified partitions (repeats × rows) whose every fold has every class and only whole groups.

    There are fewer folds if that takes it, and ``None`` comes back if two are too many. Without groups, these
    are the splits of scikit-learn's ``RepeatedStratifiedKFold`` with the same seed.
    """
    _, labels = np.unique(labels, return_inverse=True)
    for count in range(min(folds, units_by_class(labels, groups).min()), 1, -1):
        random = np.random.RandomState(seed)
        tries = (_partition(labels, groups, count, random) for _ in range(repeats + TRIES))
        if len(found := distinct(_complete(tries, labels, count), repeats)):
            return found
    return None


def _partition(labels: Ints, groups: Ints | None, folds: int, random: np.random.RandomState) -> Ints:
    fold = np.empty(len(labels), dtype=np.intp)
    if groups is None:
        parts = StratifiedKFold(folds, shuffle=True, random_state=random).split(labels, labels)
    else:
        _, first_rows, group = np.unique(groups, return_index=True, return_inverse=True)
        if (labels[first_rows][group] == labels).all():
            # Splitting groups like rows puts each class everywhere.
            return _partition(labels[first_rows], None, folds, random)[group]
        if len(first_rows) > MANY_GROUPS:
            return _round_robin(labels, group, folds, random)
        parts = StratifiedGroupKFold(folds, shuffle=True, random_state=random).split(labels, labels, groups)
    for number, (_, test) in enumerate(parts):
        fold[test] = number
    return fold


def _complete(partitions: Iterable[Ints], labels: Ints, count: int) -> Iterator[Ints]:
    """Those whose every fold has every class."""
    return (
        fold for fold in partitions if len(np.unique(labels * count + fold)) >= (labels.max() + 1) * count
    )


def distinct(partitions: Iterable[Ints], most: int) -> Ints:
    """The first that differ in more than how their folds are numbered."""
    found: dict[bytes, Ints] = {}
    for fold in partitions:
        found.setdefault(np.unique(fold, return_index=True)[1][fold].tobytes(), fold)
        if len(found) == most:
            break
    return np.array(list(found.values()))


def _round_robin(labels: Ints, group: Ints, folds: int, random: np.random.RandomState) -> Ints:
    """Give the groups to the folds in turn, sorted by the rarest class that each holds."""
    rarest = _rarest_class(labels, group)
    order = np.lexsort((random.random_sample(len(rarest)), rarest))
    return (np.argsort(order) % folds)[group]


def _rarest_class(labels: Ints, group: Ints) -> Ints:
    commonness = np.argsort(np.argsort(np.bincount(labels)))
    rarest = np.full(group.max() + 1, len(commonness))
    np.minimum.at(rarest, group, commonness[labels])
    return rarest


def block_folds(labels: Ints, groups: Ints | None, order: Floats, folds: int, repeats: int) -> Ints | None:
    """As ``stratified_folds``, but a fold is a stretch, and each repeat moves the cuts on.

    Within one stretch, a drift cannot tell the classes apart. Where some stretch would nearly lack a class,
    a fold is one stretch of each class instead.
    """
    _, labels = np.unique(labels, return_inverse=True)
    unit = np.arange(len(labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
    strata, moments = _rarest_class(labels, unit), np.bincount(unit, order) / np.bincount(unit)
    for count in range(min(folds, units_by_class(labels, groups).min()), 1, -1):
        cuts = _stretches(moments, 0 * strata, count, repeats)[:, unit]
        tables = [crossed(fold, labels) for fold in cuts]
        if any(len(each) < count or (each < LEAST_SHARE * each.mean(axis=0)).any() for each in tables):
            cuts = _stretches(moments, strata, count, repeats)[:, unit]
        if len(found := distinct(_complete(cuts, labels, count), repeats)):
            return found
    return None


def _stretches(moments: Floats, strata: Ints, count: int, repeats: int) -> Ints:
    """Each unit's stretch within its stratum, for each repeat."""
    sizes = np.bincount(strata)
    rank, size = np.argsort(np.lexsort((moments, strata))) - (np.cumsum(sizes) - sizes)[strata], sizes[strata]
    return (rank + size * np.arange(repeats)[:, None] // (count * repeats)) % size * count // size


def past_and_future(data: Data, rows: Ints, folds: int) -> Iterator[Split]:
    """Test the stretches of ``rows`` in turn, each after training on what came before it.

    Testing begins once the past holds every class twice, and a moment is never divided.
    """
    assert data.order is not None
    rows = rows[np.argsort(data.order[rows], kind="stable")]
    moments, labels = data.order[rows], data.labels[rows]
    seen = max(np.flatnonzero(labels == label)[:2][-1] for label in np.unique(labels))
    start = np.searchsorted(moments, moments[max(seen, len(rows) // (folds + 1) - 1)], side="right")
    starts = np.linspace(start, len(rows), folds, endpoint=False).astype(np.intp)
    cuts = np.unique(np.searchsorted(moments, moments[starts[starts < len(rows)]]))
    for test in map(np.sort, np.split(rows, cuts)[1:]):
        train = data.training_rows(test)
        yield Split(0, away_from(data, train[data.order[train] < data.order[test].min()], test), test)
