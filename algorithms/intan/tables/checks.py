"""Warn of what in a table would spoil an experiment's answer, and leave out the columns that surely would."""

from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Message, counted, phrase
from intan.statistics.twins import FIRST_ROWS, twins
from intan.tables.grid import MOST_NAMES_KEPT
from intan.tables.roles import Roles, determines
from intan.tables.schema import spell_cells
from intan.tables.summary import level_sizes
from intan.tables.table import group_codes

RARE_CLASS = 5
ROWS_SCREENED = 200

ID_COLUMN = phrase(
    "table_id_column", "Left out of the features as an id, which could give the class away: {names:q}."
)
ID_AS_FEATURE = phrase(
    "table_id_as_feature",
    "Among the features, {names:q} may be an id. If the rows are sorted by class, scores will be too good.",
)
GROUP_COLUMN = counted(
    "table_group_column",
    "The column {name:q} ties the rows into {count} group, which is never split between training and test.",
    "The column {name:q} ties the rows into {count} groups. None is split between training and test.",
)
GROUP_UNUSED = phrase(
    "table_group_unused",
    "The column {name:q} seems to mark repeated measurements, but is not the group. With one object's "
    "rows in both training and test, even pure noise scores well. Make it the group.",
)
NEAR_DUPLICATES = counted(
    "table_near_duplicates",
    "At least {count} row is a near-duplicate of another, as row {row:d} is of row {twin:d}. Twins in "
    "training and test make scores too good. Remove the repeats, or name a group column that ties them.",
    "At least {count} rows are near-duplicates of others, as row {row:d} is of row {twin:d}. Twins in "
    "training and test make scores too good. Remove the repeats, or name a group column that ties them.",
)
TARGET_COPY = phrase(
    "table_target_copy",
    "A recoded copy of {target:q} gives the target away, so it is left out of the features: {names:q}.",
)
GIVES_TARGET_AWAY = phrase(
    "table_gives_target_away",
    "The class follows exactly from {names:q}, which gives the target away. "
    "Ignore such a column unless it is known before the class is.",
)
CONSTANT = phrase("table_constant", "Columns with the same value in every row are left out: {names:q}.")
CONTINUOUS_TARGET = phrase(
    "table_continuous_target",
    "The target {name:q} looks continuous, and IntAn does not offer regression. "
    "Cut it into classes, make it categorical, or choose another target.",
)
NO_FEATURES = phrase("table_no_features", "No column is left as a feature, so no method can run.")
IDS_REPEAT = phrase("table_ids_repeat", "The ids {ids:q} in {name:q} stand on more than one row.")
EMPTY = phrase("table_empty_columns", "Empty columns are left out: {names:q}.")
CLASS_SIZE = counted("table_class_size", "{name:q} ({count} row)", "{name:q} ({count} rows)")
RARE_CLASSES = phrase(
    "table_rare_classes", "Some classes are too rare to judge a method on: {classes}. Merge or drop them."
)
ONE_CLASS = phrase(
    "table_one_class", "The target {name:q} has only the class {only:q}. Classification needs at least two."
)
UNLABELLED = counted(
    "table_unlabelled",
    "{count} row has no class in {name:q} and is not scored in classification.",
    "{count} rows have no class in {name:q} and are not scored in classification.",
)


def check(roles: Roles) -> list[Message]:
    """The columns must have their summaries."""
    warnings = [*_identity(roles), *_dead_columns(roles), *_giveaways(roles)]
    warnings += [*_repeats(roles), *_classes(roles)]
    return warnings if _features(roles) else [*warnings, NO_FEATURES()]


def _features(roles: Roles) -> list[int]:
    return [at for at, column in enumerate(roles.columns) if column.role == "feature"]


def _names(roles: Roles, positions: list[int]) -> list[str]:
    return [roles.columns[at].name for at in positions[:MOST_NAMES_KEPT]]


def _identity(roles: Roles) -> Iterator[Message]:
    columns, cells = roles.columns, roles.grid.cells
    if guessed := [at for at in roles.ids if columns[at].name not in roles.chosen]:
        yield ID_COLUMN(names=_names(roles, guessed))
    if used := [at for at in roles.ids if columns[at].role == "feature"]:
        yield ID_AS_FEATURE(names=_names(roles, used))
    if (at := roles.holder("id")) is not None:
        ids, counts = np.unique(cells[:, at], return_counts=True, equal_nan=False)
        if (counts > 1).any():
            repeated = spell_cells(ids[counts > 1][:MOST_NAMES_KEPT], columns[at].type, columns[at].levels)
            yield IDS_REPEAT(name=columns[at].name, ids=repeated)
    if (at := roles.holder("group")) is not None:
        yield GROUP_COLUMN(name=columns[at].name, count=group_codes(cells[:, at]).max() + 1)
    elif roles.likely_group is not None:
        yield GROUP_UNUSED(name=columns[roles.likely_group].name)


def _dead_columns(roles: Roles) -> Iterator[Message]:
    columns, rows = roles.columns, len(roles.grid.cells)
    empty, constant = [], []
    for at in filter(roles.is_free, range(len(columns))):
        column = columns[at]
        if column.missing == rows:
            empty.append(at)
        elif rows > 1 and (len(column.levels) == 1 if column.levels else column.low == column.high):
            constant.append(at)
    for notice, dead in ((CONSTANT, constant), (EMPTY, empty)):
        for at in dead:
            columns[at].role = "ignored"
        if dead:
            yield notice(names=_names(roles, dead))


def _giveaways(roles: Roles) -> Iterator[Message]:
    target = roles.holder("target")
    if target is None or len(roles.columns[target].levels) < 2:
        return
    cells, features = roles.grid.cells, _features(roles)
    labelled = np.flatnonzero(~np.isnan(cells[:, target]))
    classes = cells[labelled, target]
    agreement = ((np.bincount(classes.astype(np.intp)) / len(classes)) ** 2).sum()
    found = []
    for at in _screen(cells, labelled, target, features):
        values = cells[labelled, at]
        known = values[~np.isnan(values)]
        repeats = len(known) - len(np.unique(known))
        # Each repeated value falls in the class of its first row by chance about ``agreement`` of the time.
        beyond_chance = repeats * np.log(agreement) + np.log(len(features)) < np.log(0.001)
        if beyond_chance and repeats >= 0.6 * len(classes) and determines(values, classes):
            found.append(at)
    copies = [at for at in found if roles.is_free(at) and determines(classes, cells[labelled, at])]
    if copies and len(copies) < len(features):
        for at in copies:
            roles.columns[at].role = "ignored"
        yield TARGET_COPY(target=roles.columns[target].name, names=_names(roles, copies))
    if found := [at for at in found if roles.columns[at].role == "feature"]:
        yield GIVES_TARGET_AWAY(names=_names(roles, found))


def _screen(cells: Floats, labelled: Ints, target: int, features: list[int]) -> Iterator[int]:
    """The features that, in a sample of rows, repeat values and never across classes."""
    rows = np.random.default_rng(0).choice(labelled, min(len(labelled), ROWS_SCREENED), replace=False)
    for start in range(0, len(features), 2_000):
        block = cells[rows[:, None], features[start : start + 2_000]]
        order = np.argsort(block, axis=0)
        ordered = np.take_along_axis(block, order, axis=0)
        same = ordered[1:] == ordered[:-1]
        crossing = same & (np.diff(cells[rows, target][order], axis=0) != 0)
        yield from (features[start + at] for at in np.flatnonzero(same.any(axis=0) & ~crossing.any(axis=0)))


def _repeats(roles: Roles) -> Iterator[Message]:
    cells, group = roles.grid.cells[:FIRST_ROWS], roles.holder("group")
    numeric = [at for at in _features(roles) if roles.columns[at].type == "numeric"]
    if len(pairs := twins(cells, numeric, None if group is None else cells[:, group])):
        yield NEAR_DUPLICATES(count=len(np.unique(pairs[:, 0])), row=pairs[0, 1] + 1, twin=pairs[0, 0] + 1)


def _classes(roles: Roles) -> Iterator[Message]:
    if (at := roles.holder("target")) is None:
        return
    column, cells = roles.columns[at], roles.grid.cells[:, at]
    if column.type != "categorical":
        yield CONTINUOUS_TARGET(name=column.name)
        return
    sizes = level_sizes(column, cells)
    rare = [CLASS_SIZE(name=name, count=size) for name, size in sizes.items() if size < RARE_CLASS]
    if len(sizes) == 1:
        yield ONE_CLASS(name=column.name, only=column.levels[0])
    elif rare:
        yield RARE_CLASSES(classes=rare[:MOST_NAMES_KEPT])
    if column.missing:
        yield UNLABELLED(name=column.name, count=column.missing)
