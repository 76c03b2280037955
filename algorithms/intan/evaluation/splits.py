"""Splits: a list of training and test rows, made once for a table and met by every candidate."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from intan.arrays import Ints, Mask
from intan.data import UNLABELLED, Data, MetaFeatures
from intan.evaluation.plan import LEAVING_OUT, Plan
from intan.evaluation.results import Arrays
from intan.messages import Message, Refusal, counted, phrase

NEVER_TESTED = -1
EMBARGO = 1 / 50  # The share of the rows, on each side of a tested stretch, that is kept out of training.
SETTLED = ("groups", "order", "excluded")  # The fields of ``Data`` that are kept with the splits.
MOST_LEFT_OUT = 2000

NO_GROUPS = phrase(
    "protocol_needs_groups",
    "Leaving one group out needs a group column. Mark one in the table, or choose another way to validate.",
)
ONE_GROUP = phrase(
    "only_one_group",
    "All rows belong to one group, so none can be held out. Choose another group column, or none.",
)
TOO_MANY_FITS = phrase(
    "too_many_left_out",
    "Leaving one out would fit each method {fits} times, and the limit is {limit}. Use k-fold validation.",
)
FEWER_REPEATS = phrase(
    "fewer_repeats",
    "There are few ways to split these rows, and equal splits count once. "
    "Repeats used: {repeats} of {asked}.",
)
GROUPS_LEFT_OUT = phrase(
    "groups_left_out", "The rows come in groups, so a whole group is left out at a time, not one row."
)
SHARED_WITH_TEST = counted(
    "shared_with_test",
    "{count} training row is not used, because the test table holds its group or its exact copy.",
    "{count} training rows are not used, because the test table holds their groups or their exact copies.",
)


def splits_digest(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].astype("<f8").tobytes())
    return digest.hexdigest()


@dataclass(frozen=True)
class Split:
    repeat: int
    train: Ints  # Some may lack a class.
    test: Ints


@dataclass(frozen=True)
class Splits:
    """The list, packed for storing. Every repeat has as many splits, and tests a row at most once.

    ``arrays["fold"]`` (repeats × rows) is the split that tests each row. A split trains on every row that
    it may, except those set in its row of the bit matrix ``arrays["withheld"]``, such as the future.
    A task that holds no rows out has one split of them all, and keeps what it samples in other arrays.
    """

    arrays: Arrays = field(default_factory=dict)
    notices: Sequence[Message] = ()

    @classmethod
    def of(cls, data: Data, splits: Iterable[Split], notices: Sequence[Message] = (), **arrays: Any) -> Self:
        folds: dict[int, Ints] = {}
        withheld = []
        for split in splits:
            fold = folds.setdefault(split.repeat, np.full(len(data.X), NEVER_TESTED))
            fold[split.test] = fold.max() + 1
            unused = np.zeros(len(data.X), dtype=bool)
            unused[data.training_rows(split.test)] = True
            unused[split.train] = False
            withheld.append(np.packbits(unused))
        if np.any(withheld):
            arrays["withheld"] = np.array(withheld)
        arrays |= {name: value for name in SETTLED if (value := getattr(data, name)) is not None}
        return cls({"fold": np.array(list(folds.values())), **arrays}, notices)

    def __len__(self) -> int:
        fold = self.arrays.get("fold")
        return 1 if fold is None else len(fold) * (int(fold.max()) + 1)

    def split(self, data: Data, number: int) -> Split:
        """``data`` has the groups that the splits were made with."""
        if "fold" not in self.arrays:
            return Split(0, np.arange(len(data.X)), np.arange(len(data.X)))
        repeat, fold = divmod(number, len(self) // len(self.arrays["fold"]))
        test = np.flatnonzero(self.arrays["fold"][repeat] == fold)
        train = data.training_rows(test)
        if "withheld" in self.arrays:
            train = train[np.unpackbits(self.arrays["withheld"][number])[train] == 0]
        return Split(repeat, train, test)


def check_protocol(plan: Plan, meta: MetaFeatures) -> None:
    if meta.groups == 1 and plan.protocol not in ("plain_kfold", "test_table"):
        raise Refusal(ONE_GROUP(), "dataset_ids")
    if plan.protocol == "leave_one_group_out" and meta.groups is None:
        raise Refusal(NO_GROUPS(), "protocol")
    fits = meta.groups or sum(meta.class_sizes.values()) or meta.rows - meta.unlabelled
    if plan.protocol in LEAVING_OUT and fits > MOST_LEFT_OUT:
        raise Refusal(TOO_MANY_FITS(fits=fits, limit=MOST_LEFT_OUT), "protocol")


def left_out(data: Data, plan: Plan, notices: list[Message]) -> Ints:
    """The one partition of the scored rows in which each group, or else each row, is a part."""
    rows = data.scored_rows
    if plan.protocol == "leave_one_out" and data.groups is not None:
        notices.append(GROUPS_LEFT_OUT())
    names, fold = np.unique(rows if data.groups is None else data.groups[rows], return_inverse=True)
    if len(names) > MOST_LEFT_OUT:
        raise Refusal(TOO_MANY_FITS(fits=len(names), limit=MOST_LEFT_OUT), "protocol")
    return fold[None, :]


def trains_for_test_table(data: Data, notices: list[Message]) -> Mask:
    """The training table's rows that have a target, and no group that is tested."""
    assert data.test is not None
    known = data.labels != UNLABELLED
    shared = ~data.test & known & data.akin_to(np.flatnonzero(data.test & known))
    if shared.any():
        notices.append(SHARED_WITH_TEST(count=shared.sum()))
    return ~data.test & known & ~shared


def held_out_in_turn(data: Data, partitions: Ints) -> Iterator[Split]:
    """Test each part of each partition (repeats × scored rows), and train on the rest."""
    rows = data.scored_rows
    for repeat, fold in enumerate(partitions):
        for number in range(fold.max() + 1):
            test = rows[fold == number]
            yield Split(repeat, away_from(data, data.training_rows(test), test), test)


def away_from(data: Data, train: Ints, test: Ints) -> Ints:
    """The training rows that are not next to a test row in ``data.order``.

    The embargo narrows until every class keeps a third of its rows.
    """
    if data.order is None:
        return train
    tested, moments = np.r_[-np.inf, np.sort(data.order[test]), np.inf], data.order[train]
    after = np.searchsorted(tested, moments)
    distance = np.minimum(tested[after] - moments, moments - tested[after - 1])
    labels = np.unique(data.labels[train], return_inverse=True)[1]
    embargo = EMBARGO * len(data.order)
    while embargo >= 0.5:
        if (np.bincount(labels, distance > embargo) >= np.bincount(labels) / 3).all():
            return train[distance > embargo]
        embargo /= 2
    return train


def crossed_apart(data: Data, splits: Iterable[Split], seed: int) -> list[Split]:
    """Test on half the values of each crossed group in turn, and train on the other half.

    Every row is still tested once in a repeat. Groups that no split divides are left alone.
    """
    found = list(splits)
    for groups in data.crossed_groups:
        if not any(np.isin(groups[each.test], groups[each.train]).any() for each in found):
            continue
        halved = []
        for each in found:
            order = np.random.default_rng([seed, each.repeat]).permutation(groups.max() + 1)
            for tested in (order[groups] % 2 == 1, order[groups] % 2 == 0):
                train, test = each.train[~tested[each.train]], each.test[tested[each.test]]
                halved.append(Split(each.repeat, train, test))
        found = halved
    return found
