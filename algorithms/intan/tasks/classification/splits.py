"""Which rows are tested when: stratified, with whole groups."""

from collections.abc import Iterable

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED, Data
from intan.evaluation.partitions import block_folds, past_and_future, stratified_folds, units_by_class
from intan.evaluation.plan import LEAVING_OUT, Plan
from intan.evaluation.splits import (
    FEWER_REPEATS,
    NEVER_TESTED,
    Split,
    Splits,
    crossed_apart,
    held_out_in_turn,
    left_out,
    trains_for_test_table,
)
from intan.messages import Message, Refusal, counted, phrase
from intan.tables.names import positive_of_two
from intan.tasks.classification.task import CLASS_TOO_SMALL

FEWER_FOLDS = counted(
    "fewer_folds",
    "Class {name:q} has only {count} row, so {folds} folds are used in place of {asked}.",
    "Class {name:q} has only {count} rows, so {folds} folds are used in place of {asked}.",
)
FEWER_FOLDS_FOR_GROUPS = counted(
    "fewer_folds_for_groups",
    "Class {name:q} occurs in only {count} group, so {folds} folds are used in place of {asked}.",
    "Class {name:q} occurs in only {count} groups, so {folds} folds are used in place of {asked}.",
)
FEWER_FOLDS_FOR_MIX = phrase(
    "fewer_folds_for_mix",
    "The groups could not be split into {asked} folds that each hold every class, so {folds} folds are used.",
)
CLASS_IN_ONE_GROUP = phrase(
    "class_in_one_group",
    "Class {name:q} occurs in only one group, so it cannot be both learnt and tested. "
    "Merge it with another class, drop it, or choose another group column.",
)
CROSSED_NOT_APART = phrase(
    "crossed_not_apart",
    "There are too few files to keep every part of their names apart, so only the group is. "
    "Check that it is the part that names the speaker or writer.",
)
CANNOT_SPLIT = phrase(
    "cannot_deal_groups",
    "The groups cannot be split into folds that each hold every class. "
    "Leave one group out at a time instead, or merge the rare classes.",
)
NO_PAST = phrase(
    "no_past",
    "Training on the past needs every class early in the table, and rows after that to test on. "
    "Mark the time column, or validate by blocks.",
)
NO_TEST_ROWS = phrase(
    "no_test_rows",
    "There are no test rows with a known class. Choose a test table that has the class column.",
)
NOT_IN_TRAINING = phrase(
    "class_not_in_training",
    "No training row has class {names:orq}, once those that recur in the test table are set aside. "
    "Use a test table with other objects of the same classes.",
)


def split(data: Data, plan: Plan) -> Splits:
    """``data`` has the groups and the order that are to be heeded."""
    notices: list[Message] = []
    rows = data.scored_rows
    splits: Iterable[Split]
    if plan.protocol == "time":
        splits = _forward(data, rows, plan.folds)
    elif plan.protocol == "test_table":
        splits = held_out_in_turn(data, _test_table(data, notices))
    else:
        splits = held_out_in_turn(data, _partitions(data, plan, rows, notices))
        if data.crossed_groups and data.groups is not None:
            splits = _crossed_apart(data, list(splits), plan.seed, notices)
    positive = [] if (label := positive_class(data, plan)) is None else [label]
    return Splits.of(data, splits, notices, positive=np.array(positive, np.intp))


def positive_class(data: Data, plan: Plan) -> int | None:
    """The chosen class, else of two the one that a person would mean, else the rarer in training."""
    if plan.positive_class is not None:
        return list(data.classes).index(plan.positive_class)
    labels = data.labels[np.intersect1d(data.scored_rows, data.training_rows(np.arange(0)))]
    present, sizes = np.unique(labels, return_counts=True)
    if len(present) != 2:
        return None
    return int(present[positive_of_two([data.classes[label] for label in present], sizes.tolist())])


def _crossed_apart(data: Data, splits: list[Split], seed: int, notices: list[Message]) -> list[Split]:
    apart, classes = crossed_apart(data, splits, seed), np.unique(data.labels[data.scored_rows])
    if all(np.isin(classes, data.labels[rows]).all() for each in apart for rows in (each.train, each.test)):
        return apart
    notices.append(CROSSED_NOT_APART())
    return splits


def _forward(data: Data, rows: Ints, folds: int) -> list[Split]:
    classes = np.unique(data.labels[rows])
    splits = [
        each for each in past_and_future(data, rows, folds) if np.isin(classes, data.labels[each.train]).all()
    ]
    if not splits or len(np.unique(np.concatenate([data.labels[each.test] for each in splits]))) < 2:
        raise Refusal(NO_PAST(), "protocol")
    return splits


def _partitions(data: Data, plan: Plan, rows: Ints, notices: list[Message]) -> Ints:
    labels, groups = data.labels[rows], None if data.groups is None else data.groups[rows]
    units = units_by_class(labels, groups)
    fewest = int(units[units > 0].min())
    rarest = data.classes[int(np.argmax(units == fewest))]
    if fewest < 2 and groups is None:
        raise Refusal(CLASS_TOO_SMALL(names=[rarest], count=1))
    if fewest < 2:
        raise Refusal(CLASS_IN_ONE_GROUP(name=rarest))

    if plan.protocol in LEAVING_OUT:
        return left_out(data, plan, notices)

    asked = 2 if plan.protocol == "halves" else plan.folds
    if data.order is None:
        partitions = stratified_folds(labels, groups, asked, plan.repeats, plan.seed)
    else:
        partitions = block_folds(labels, groups, data.order[rows], asked, plan.repeats)
    if partitions is None:
        raise Refusal(CANNOT_SPLIT())
    folds = int(partitions.max()) + 1
    if folds < min(asked, fewest):
        notices.append(FEWER_FOLDS_FOR_MIX(asked=asked, folds=folds))
    elif folds < asked:
        lowered = FEWER_FOLDS if groups is None else FEWER_FOLDS_FOR_GROUPS
        notices.append(lowered(name=rarest, count=fewest, folds=folds, asked=asked))
    if len(partitions) < plan.repeats:
        notices.append(FEWER_REPEATS(repeats=len(partitions), asked=plan.repeats))
    return partitions


def _test_table(data: Data, notices: list[Message]) -> Ints:
    labelled = data.labels != UNLABELLED
    if data.test is None or not (data.test & labelled).any():
        raise Refusal(NO_TEST_ROWS(), "protocol")
    training = trains_for_test_table(data, notices)
    if (unseen := np.setdiff1d(data.labels[labelled], data.labels[training])).size:
        raise Refusal(NOT_IN_TRAINING(names=[data.classes[label] for label in unseen]))
    return np.where(data.test[data.scored_rows], 0, NEVER_TESTED)[None, :]
