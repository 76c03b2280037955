"""Audit a table, settle the roles that follow, and say what bears on an experiment's answer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from intan.arrays import Floats
from intan.audit.sheet import BINS, Hint, Sheet, is_whole
from intan.data import UNLABELLED as NO_CLASS
from intan.data import Finding, are_amounts, binned
from intan.messages import Message, counted, phrase
from intan.tables import names
from intan.tables.grid import MOST_NAMES_KEPT
from intan.tables.options import NO_COLUMN, ColumnRole
from intan.tables.roles import Roles, determines
from intan.tables.schema import spell_cells
from intan.tables.summary import level_sizes
from intan.tables.table import group_codes, numbers_in

RARE_CLASS = 5
MOST_NAMES_READ = 5_000  # In a wider table, only those of columns of words or whole numbers.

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
    "training and test would make scores too good, so they are kept in one fold.",
    "At least {count} rows are near-duplicates of others, as row {row:d} is of row {twin:d}. Twins in "
    "training and test would make scores too good, so they are kept in one fold.",
)
SITE_COLUMN = phrase(
    "table_site_column",
    "The column {name:q} is taken for the site or batch: it is scored by, not learnt from.",
)
CONFOUNDED = phrase("table_site_confounded", "The classes are spread unevenly over the values of {names:q}.")
MADE_UP = counted(
    "table_made_up_rows",
    "{count} row seems to be made up by oversampling (SMOTE), and is neither trained on nor tested.",
    "{count} rows seem to be made up by oversampling (SMOTE), and are neither trained on nor tested.",
)
IN_ORDER = phrase("table_in_order", "Neighbouring rows are alike, as in a series over time.")
TARGET_COPY = phrase(
    "table_target_copy",
    "A recoded copy of {target:q} gives the target away, so it is left out of the features: {names:q}.",
)
GIVES_TARGET_AWAY = phrase("table_gives_target_away", "The class may be given away by {names:q}.")
ABOUT_FINDINGS = {
    **dict.fromkeys(("copy", "marks", "cut", "joint", "follow_up", "encoded"), GIVES_TARGET_AWAY),
    **dict.fromkeys(("site", "batch"), CONFOUNDED),
    "order": IN_ORDER,
    "oversampled": MADE_UP,
}
ABOUT_NUMBERS = {
    GIVES_TARGET_AWAY.code: phrase(
        "table_gives_value_away",
        "The target may be given away by {names:q}. Is that known before the target is?",
    ),
    CONFOUNDED.code: phrase("table_site_differs", "The target differs between the values of {names:q}."),
}
CONSTANT = phrase("table_constant", "Columns with the same value in every row are left out: {names:q}.")
CONTINUOUS_TARGET = phrase(
    "table_continuous_target",
    "The target {name:q} holds amounts, so it is predicted as a number. "
    "To predict classes, make it categorical.",
)
NO_VALUE = counted(
    "table_no_value",
    "{count} row has no value in {name:q} and is not scored in regression.",
    "{count} rows have no value in {name:q} and are not scored in regression.",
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
    dead, audited = list(_dead_columns(roles)), list(_audited(roles))
    warnings = [*_identity(roles), *dead, *audited, *_classes(roles)]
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


def _sheet(roles: Roles) -> Sheet:
    columns, cells = roles.columns, roles.grid.cells
    target, group = roles.holder("target"), roles.holder("group")
    labels = np.full(len(cells), NO_CLASS)
    if (values := _amounts(roles)) is not None:
        labels = binned(values, BINS)
    elif target is not None:
        labels = np.nan_to_num(cells[:, target], nan=NO_CLASS).astype(np.intp)
    hints: dict[int, Hint] = {}
    for at in _features(roles) if len(columns) <= MOST_NAMES_READ else roles.discrete:
        column = columns[at]
        if names.is_follow_up(column.name) and column.type == "numeric":
            hints[at] = "follow_up"
        elif column.notation:  # Written with a unit.
            hints[at] = "quantity"
        elif names.is_site(column.name) and is_whole(cells[:, at]) and _repeats(cells[:, at]):
            hints[at] = "site"
    hints |= dict.fromkeys(roles.ids, "id")
    if roles.likely_group is not None:
        hints.setdefault(roles.likely_group, "group")
    return Sheet(
        cells,
        names=[column.name for column in columns],
        types=[column.type for column in columns],
        roles=[column.role for column in columns],
        labels=labels,
        groups=None if group is None else group_codes(cells[:, group]),
        fixed={at for at, column in enumerate(columns) if column.name in roles.chosen},
        hints=hints,
        ungrouped=roles.grid.options.group == NO_COLUMN,
        derived=roles.grid.source != "table",
        values=values,
    )


def _amounts(roles: Roles) -> Floats | None:
    if (at := roles.holder("target")) is None:
        return None
    column, cells = roles.columns[at], roles.grid.cells[:, at]
    amounts = column.type == "numeric" or are_amounts(level_sizes(column, cells))
    return numbers_in(column, cells) if amounts else None


def _repeats(cells: Floats) -> bool:
    return len(np.unique(cells)) <= len(cells) / 3


def _audited(roles: Roles) -> Iterator[Message]:
    """Audit the table, take the roles that follow, and say what was found."""
    from intan.audit.findings import audit  # It needs SciPy, which the web process does without.

    sheet, target = _sheet(roles), roles.holder("target")
    found = audit(sheet, roles.grid.options.answers)
    for column, role in zip(roles.columns, sheet.roles, strict=True):
        column.role = cast(ColumnRole, role)
    copies = [
        each for each in found.findings if each.code == "copy" and each.heeded and _recodes(sheet, each)
    ]
    found = roles.audit = replace(found, findings=[each for each in found.findings if each not in copies])
    if copies and target is not None:
        yield TARGET_COPY(target=sheet.names[target], names=[each.columns[0] for each in copies])
    if (site := roles.holder("site")) is not None:
        yield SITE_COLUMN(name=sheet.names[site])
    for finding in found.findings:
        if finding.code in ("id", "numbering"):
            roles.ids = sorted({*roles.ids, sheet.names.index(finding.columns[0])})
        elif finding.code == "group":
            roles.likely_group = sheet.names.index(finding.columns[0])
        elif finding.code == "oversampled" and found.made_up is not None:
            yield MADE_UP(count=found.made_up.sum())
        elif notice := ABOUT_FINDINGS.get(finding.code):
            notice = notice if sheet.values is None else ABOUT_NUMBERS.get(notice.code, notice)
            yield notice(names=list(finding.columns))
    if found.repeats is not None and not found.found("local"):
        first_rows = np.unique(found.repeats, return_index=True)[1][found.repeats]
        later = np.flatnonzero(first_rows != np.arange(len(first_rows)))
        yield NEAR_DUPLICATES(count=len(later), row=first_rows[later[0]] + 1, twin=later[0] + 1)


def _recodes(sheet: Sheet, finding: Finding) -> bool:
    """Whether the column is the class under other names, which leaves nothing to ask."""
    values = sheet.cells[sheet.labelled, sheet.names.index(finding.columns[0])]
    if sheet.values is not None:  # Any measurement that never repeats would pass for a recoding.
        return np.array_equal(values, sheet.values[sheet.labelled])
    classes = sheet.labels[sheet.labelled].astype(np.float64)
    return determines(values, classes) and determines(classes, values)


def _classes(roles: Roles) -> Iterator[Message]:
    if (at := roles.holder("target")) is None:
        return
    column, cells = roles.columns[at], roles.grid.cells[:, at]
    if column.type != "categorical":
        roles.grid.notices.append(CONTINUOUS_TARGET(name=column.name))
    if _amounts(roles) is not None:
        yield from [NO_VALUE(name=column.name, count=column.missing)] if column.missing else []
        return
    sizes = level_sizes(column, cells)
    rare = [CLASS_SIZE(name=name, count=size) for name, size in sizes.items() if size < RARE_CLASS]
    if len(sizes) == 1:
        yield ONE_CLASS(name=column.name, only=column.levels[0])
    elif rare:
        yield RARE_CLASSES(classes=rare[:MOST_NAMES_KEPT])
    if column.missing:
        yield UNLABELLED(name=column.name, count=column.missing)
