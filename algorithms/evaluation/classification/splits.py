"""Which rows are tested when. ``Splits.arrays["fold"]`` (repeats × rows) holds each row's fold, or -1."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from algorithms.arrays import Ints
from algorithms.evaluation import phrases as refusals
from algorithms.evaluation.checks import MOST_LEFT_OUT
from algorithms.evaluation.classification import phrases
from algorithms.evaluation.classification.copies import groups_of_copies, groups_of_twins
from algorithms.evaluation.classification.design import NEVER_TESTED, positive_class
from algorithms.evaluation.plan import Plan
from algorithms.evaluation.problem import UNLABELLED, Problem
from algorithms.evaluation.results import Splits
from algorithms.messages import Message, Refusal

TRIES = 20
MANY_GROUPS = 300  # Past this, scikit-learn's careful balancing takes seconds and gains nothing.


def split(problem: Problem, plan: Plan) -> Splits:
    notices: list[Message] = []
    if problem.groups is None and (sets := groups_of_twins(problem)) is not None:
        problem = replace(problem, groups=sets)
        notices.append(phrases.TWINS_KEPT_TOGETHER(rows=len(sets), count=sets.max() + 1))
    if problem.groups is None and (copies := groups_of_copies(problem, plan.folds)) is not None:
        problem = replace(problem, groups=copies)
        notices.append(phrases.COPIES_KEPT_TOGETHER(count=len(copies) - len(np.unique(copies))))
    if plan.protocol == "test_table":
        fold = _test_table(problem, notices)
    else:
        rows = np.flatnonzero(problem.labels != UNLABELLED)
        dealt = _held_out_in_turn(problem, plan, rows, notices)
        fold = np.full((len(dealt), len(problem.X)), NEVER_TESTED)
        fold[:, rows] = dealt
    positive = positive_class(problem, plan)
    arrays = {"fold": fold, "positive": np.array([] if positive is None else [positive], dtype=np.intp)}
    return Splits(arrays if problem.groups is None else arrays | {"groups": problem.groups}, notices)


def units_by_class(labels: Ints, groups: Ints | None) -> Ints:
    """In how many groups, or rows, each class occurs."""
    return np.bincount(labels if groups is None else np.unique(np.c_[labels, groups], axis=0)[:, 0])


def deal(labels: Ints, groups: Ints | None, folds: int, repeats: int, seed: int) -> Ints | None:
    """Distinct stratified partitions (repeats × rows) whose every fold has every class and only whole groups.

    There are fewer folds if that takes it, and ``None`` comes back if two are too many. Without groups, these
    are the splits of scikit-learn's ``RepeatedStratifiedKFold`` with the same seed.
    """
    _, labels = np.unique(labels, return_inverse=True)
    for count in range(min(folds, units_by_class(labels, groups).min()), 1, -1):
        random = np.random.RandomState(seed)
        distinct: dict[bytes, Ints] = {}
        for _ in range(repeats + TRIES):
            fold = _partition(labels, groups, count, random)
            if len(np.unique(labels * count + fold)) == (labels.max() + 1) * count:
                first_rows = np.unique(fold, return_index=True)[1]
                distinct.setdefault(first_rows[fold].tobytes(), fold)
            if len(distinct) == repeats:
                break
        if distinct:
            return np.array(list(distinct.values()))
    return None


def _partition(labels: Ints, groups: Ints | None, folds: int, random: np.random.RandomState) -> Ints:
    fold = np.empty(len(labels), dtype=np.intp)
    if groups is None:
        parts = StratifiedKFold(folds, shuffle=True, random_state=random).split(labels, labels)
    else:
        _, first_rows, group = np.unique(groups, return_index=True, return_inverse=True)
        if (labels[first_rows][group] == labels).all():
            # Dealing groups like rows puts each class everywhere.
            return _partition(labels[first_rows], None, folds, random)[group]
        if len(first_rows) > MANY_GROUPS:
            return _dealt_in_turn(labels, group, folds, random)
        parts = StratifiedGroupKFold(folds, shuffle=True, random_state=random).split(labels, labels, groups)
    for number, (_, test) in enumerate(parts):
        fold[test] = number
    return fold


def _dealt_in_turn(labels: Ints, group: Ints, folds: int, random: np.random.RandomState) -> Ints:
    """Deal the groups round like cards, sorted by the rarest class that each holds."""
    commonness = np.argsort(np.argsort(np.bincount(labels)))
    rarest = np.full(group.max() + 1, len(commonness))
    np.minimum.at(rarest, group, commonness[labels])
    order = np.lexsort((random.random_sample(len(rarest)), rarest))
    return (np.argsort(order) % folds)[group]


def _held_out_in_turn(problem: Problem, plan: Plan, rows: Ints, notices: list[Message]) -> Ints:
    labels, groups = problem.labels[rows], None if problem.groups is None else problem.groups[rows]
    units = units_by_class(labels, groups)
    fewest = int(units[units > 0].min())
    rarest = problem.classes[int(np.argmax(units == fewest))]
    if fewest < 2 and groups is None:
        raise Refusal(refusals.CLASS_TOO_SMALL(names=[rarest], count=1))
    if fewest < 2:
        raise Refusal(phrases.CLASS_IN_ONE_GROUP(name=rarest))

    if plan.protocol in ("leave_one_out", "leave_one_group_out"):
        if plan.protocol == "leave_one_out" and groups is not None:
            notices.append(phrases.GROUPS_LEFT_OUT())
        names, fold = np.unique(rows if groups is None else groups, return_inverse=True)
        if len(names) > MOST_LEFT_OUT:
            raise Refusal(refusals.TOO_MANY_FITS(fits=len(names), limit=MOST_LEFT_OUT), "protocol")
        return fold[None, :]

    asked = 2 if plan.protocol == "halves" else plan.folds
    dealt = deal(labels, groups, asked, plan.repeats, plan.seed)
    if dealt is None:
        raise Refusal(phrases.CANNOT_DEAL())
    folds = int(dealt.max()) + 1
    if folds < min(asked, fewest):
        notices.append(phrases.FEWER_FOLDS_FOR_MIX(asked=asked, folds=folds))
    elif folds < asked:
        lowered = phrases.FEWER_FOLDS if groups is None else phrases.FEWER_FOLDS_FOR_GROUPS
        notices.append(lowered(name=rarest, count=fewest, folds=folds, asked=asked))
    if len(dealt) < plan.repeats:
        notices.append(phrases.FEWER_REPEATS(repeats=len(dealt), asked=plan.repeats))
    return dealt


def _test_table(problem: Problem, notices: list[Message]) -> Ints:
    labelled = problem.labels != UNLABELLED
    if problem.test is None or not (problem.test & labelled).any():
        raise Refusal(phrases.NO_TEST_ROWS(), "protocol")
    tested, training = problem.test & labelled, ~problem.test & labelled
    if problem.groups is not None:
        shared = training & np.isin(problem.groups, problem.groups[tested])
        training &= ~shared
        if shared.any():
            notices.append(phrases.SHARED_WITH_TEST(count=shared.sum()))
    if (unseen := np.setdiff1d(problem.labels[labelled], problem.labels[training])).size:
        raise Refusal(phrases.NOT_IN_TRAINING(names=[problem.classes[label] for label in unseen]))
    return np.where(tested, 0, NEVER_TESTED)[None, :]
