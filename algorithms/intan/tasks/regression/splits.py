"""Which rows are tested when: balanced over the target's range, with whole groups."""

import numpy as np
from sklearn.model_selection import RepeatedKFold

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.partitions import TRIES, block_folds, distinct, past_and_future
from intan.evaluation.plan import LEAVING_OUT, Plan
from intan.evaluation.splits import (
    FEWER_REPEATS,
    NEVER_TESTED,
    ONE_GROUP,
    Splits,
    held_out_in_turn,
    left_out,
    trains_for_test_table,
)
from intan.messages import Message, Refusal, phrase
from intan.tasks.regression.task import CONSTANT_TARGET, FEWEST_ROWS, TOO_FEW_VALUES

FEWER_FOLDS = phrase(
    "fewer_folds_for_values",
    "There are few objects or groups, so {folds} folds are used in place of {asked}.",
)
NO_PAST = phrase(
    "no_past_values",
    "Training on the past needs rows from several moments. Mark the time column, or validate by blocks.",
)
NO_TEST_VALUES = phrase(
    "no_test_values", "There are no test rows with a known target. Choose a test table that has that column."
)


def split(data: Data, plan: Plan) -> Splits:
    """``data`` has the groups and the order that are to be heeded."""
    rows = data.scored_rows
    notices: list[Message] = []
    if len(rows) < FEWEST_ROWS:
        raise Refusal(TOO_FEW_VALUES(limit=FEWEST_ROWS, rows=len(rows)), "dataset_ids")
    if len(np.unique(data.targets[rows])) == 1:
        raise Refusal(CONSTANT_TARGET(), "dataset_ids")
    if plan.protocol == "time":
        if not (forward := [each for each in past_and_future(data, rows, plan.folds) if len(each.train) > 1]):
            raise Refusal(NO_PAST(), "protocol")
        return Splits.of(data, forward, truth=data.targets)
    partitions = _partitions(data, plan, rows, notices)
    return Splits.of(data, held_out_in_turn(data, partitions), notices, truth=data.targets)


def _partitions(data: Data, plan: Plan, rows: Ints, notices: list[Message]) -> Ints:
    if plan.protocol == "test_table":
        if data.test is None or not data.test[rows].any():
            raise Refusal(NO_TEST_VALUES(), "protocol")
        if (training := trains_for_test_table(data, notices).sum()) < FEWEST_ROWS:
            raise Refusal(TOO_FEW_VALUES(limit=FEWEST_ROWS, rows=training), "dataset_ids")
        return np.where(data.test[rows], 0, NEVER_TESTED)[None, :]
    units = np.unique(rows if data.groups is None else data.groups[rows], return_inverse=True)[1]
    if not units.any():
        raise Refusal(ONE_GROUP(), "dataset_ids")
    if plan.protocol in LEAVING_OUT:
        return left_out(data, plan, notices)

    values, asked = data.targets[rows], 2 if plan.protocol == "halves" else plan.folds
    measured = len(np.unique(np.column_stack([units, values]), axis=0))
    folds = max(min(asked, units.max() + 1, measured // 2), 2)  # R² needs two values in a fold.
    if plan.protocol == "plain_kfold":
        partitions = _shuffled(len(rows), folds, plan)
    elif data.order is None:
        partitions = balanced_folds(values, units, folds, plan.repeats, plan.seed)
    else:
        blocks = block_folds(data.labels[rows], units, data.order[rows], folds, plan.repeats)
        assert blocks is not None
        partitions = blocks
    if folds < asked:
        notices.append(FEWER_FOLDS(folds=folds, asked=asked))
    if len(partitions) < plan.repeats:
        notices.append(FEWER_REPEATS(repeats=len(partitions), asked=plan.repeats))
    return partitions


def _shuffled(rows: int, folds: int, plan: Plan) -> Ints:
    partitions = np.empty((plan.repeats, rows), dtype=np.intp)
    splitter = RepeatedKFold(n_splits=folds, n_repeats=plan.repeats, random_state=plan.seed)
    for number, (_, test) in enumerate(splitter.split(np.arange(rows))):
        partitions[number // folds, test] = number % folds
    return partitions


def balanced_folds(values: Floats, units: Ints, folds: int, repeats: int, seed: int) -> Ints:
    """Distinct partitions. Units are sorted by their mean, and each run of ``folds`` goes to all folds."""
    random, means = np.random.default_rng(seed), np.bincount(units, values) / np.bincount(units)

    def drawn() -> Ints:
        turns = random.permuted(np.tile(np.arange(folds), (-(-len(means) // folds), 1)), axis=1)
        return turns.ravel()[np.lexsort((random.random(len(means)), -means)).argsort()]

    return distinct((drawn() for _ in range(repeats + TRIES)), repeats)[:, units]
