"""A separate test table, as further rows of the training table. Columns and classes are matched by name."""

from dataclasses import replace
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import UNLABELLED, Data
from intan.messages import Message, Refusal, counted, phrase
from intan.tables import checks
from intan.tables.categories import as_known, coded, counterparts
from intan.tables.codes import MISSING_CODE
from intan.tables.numbers import MissingMarks, read_number
from intan.tables.quantities import conversion
from intan.tables.roles import TARGET_GUESSED, TARGET_POSSIBLE, TARGET_RIVALS
from intan.tables.table import Table, numbers_in

MOST_NAMED = 50

TEST_LACKS_COLUMNS = counted(
    "test_lacks_columns",
    "The test table lacks the column {names:q}. Add it there, or leave it out of the training table.",
    "The test table lacks the columns {names:q}. Add them there, or leave them out of the training table.",
)
TEST_LACKS_RECORDINGS = phrase(
    "test_lacks_recordings", "The training table is made from recordings, so the test table must be too."
)
TEST_COLUMN_NOT_NUMBERS = phrase(
    "test_column_not_numbers",
    "Column {name:q} holds numbers in the training table but not in the test table. Make it numeric there.",
)
TEST_HAS_OTHER_CLASSES = counted(
    "test_has_other_classes",
    "The test table has the class {names:q}, but the training table has only {known:q}. Rename or drop it.",
    "The test table has the classes {names:q}, but the training table has only {known:q}. "
    "Rename or drop them.",
)
TEST_HAS_OTHER_LEVELS = phrase(
    "test_has_other_levels",
    "In the test table, column {name:q} has values not seen in training, which count as gaps: {values:q}.",
)

# Roles and splits are the training table's, so these would be untrue of a test table.
ABOUT_TRAINING = {
    warning.code
    for warning in (
        TARGET_GUESSED,
        TARGET_POSSIBLE,
        TARGET_RIVALS,
        checks.ID_COLUMN,
        checks.ID_AS_FEATURE,
        checks.GROUP_COLUMN,
        checks.GROUP_UNUSED,
        checks.NEAR_DUPLICATES,
        checks.TARGET_COPY,
        *checks.ABOUT_FINDINGS.values(),
        *checks.ABOUT_NUMBERS.values(),
        checks.CONSTANT,
        checks.CONTINUOUS_TARGET,
        checks.NO_FEATURES,
    )
}


IN_TABLE = phrase("in_table", "Table {name:q}: {cause}")


def data_with_notices(
    table: Table, test: Table | None, test_name: str, *, numeric: bool = False
) -> tuple[Data, list[Message]]:
    """The table's rows, followed by those of its test table, whose target may be read as ``numeric``."""
    if test is None:
        return table.data(), []
    data, notices = joined(table, test, numeric=numeric)
    return data, [IN_TABLE(name=test_name, cause=warning) for warning in warnings_of(table, test)] + notices


def joined(training: Table, test: Table, *, numeric: bool = False) -> tuple[Data, list[Message]]:
    data, rows = training.data(), test.profile.rows
    notices: list[Message] = []
    X = _features(data, training, test, notices)
    both = replace(
        data,
        X=np.vstack([data.X, X]),
        y=None if numeric else np.r_[data.labels, labels_of(training, test)],
        values=np.r_[data.values, _values_of(training, test)] if numeric else None,
        groups=_groups(training, test),
        times=None,
        **_sites(data, training, test),
        test=np.arange(len(data.X) + rows) >= len(data.X),
    )
    if data.sequences is not None:
        if (recordings := test.data().sequences) is None:
            raise Refusal(TEST_LACKS_RECORDINGS())
        both = replace(both, sequences=[*data.sequences, *recordings])
    return both, notices


def labels_of(training: Table, test: Table) -> Ints:
    """The test rows' classes, numbered as the training table's are."""
    target, classes = _position(test, training.profile.target), list(training.profile.classes)
    if target is None and not test.profile.classes:
        raise Refusal(TEST_LACKS_COLUMNS(names=[training.profile.target], count=1))
    renamed = training.profile.options.rename_classes or {}
    at = test.having("target")[0] if target is None else target
    cells = _cells(test, at, _marks(training, training.profile.target))
    labels, unknown = coded([renamed.get(name, name) for name in cells], classes)
    if unknown:
        raise Refusal(TEST_HAS_OTHER_CLASSES(names=unknown[:MOST_NAMED], count=len(unknown), known=classes))
    return np.nan_to_num(labels, nan=UNLABELLED).astype(np.intp)


def _values_of(training: Table, test: Table) -> Floats:
    name = training.profile.target
    if (at := _position(test, name)) is None:
        raise Refusal(TEST_LACKS_COLUMNS(names=[name], count=1))
    if (values := numbers_in(test.columns[at], test.values[:, at])) is None:
        raise Refusal(TEST_COLUMN_NOT_NUMBERS(name=name))
    columns = test.columns[at], training.columns[training.having("target")[0]]
    factor = conversion(*((column.notation or {}).get("unit", "") for column in columns)) or 1
    return np.where(np.isin(values, _marks(training, name).numbers), np.nan, values) * factor


def warnings_of(training: Table, test: Table) -> list[Message]:
    """The test table's own warnings that still hold once it is read as the training table was."""
    return [
        warning
        for warning in test.profile.warnings
        if warning.code not in ABOUT_TRAINING
        and not (
            warning.code == MISSING_CODE.code
            and all(
                warning.params["value"] in _marks(training, name).numbers for name in warning.params["names"]
            )
        )
    ]


def _marks(training: Table, name: str | None) -> MissingMarks:
    by_column = training.profile.options.column_gap_words or {}
    return MissingMarks.of(training.profile.gap_words or (), by_column.get(name or "", ()))


def _cells(test: Table, at: int, marks: MissingMarks) -> list[str]:
    cells, numbers = test.cells(at), marks.numbers
    if not (marks.chosen or marks.added):
        return cells
    marked = {cell for cell in set(cells) if marks.among_words(cell) or read_number(cell) in numbers}
    return ["" if cell in marked else cell for cell in cells]


def _position(table: Table, name: str | None) -> int | None:
    return counterparts([column.name for column in table.columns], [name]).get(name) if name else None


def _features(data: Data, training: Table, test: Table, notices: list[Message]) -> Floats:
    found = counterparts([column.name for column in test.columns], data.feature_names)
    if missing := [name for name in data.feature_names if name not in found]:
        raise Refusal(TEST_LACKS_COLUMNS(names=missing[:MOST_NAMED], count=len(missing)))
    X = np.array(test.values[:, list(found.values())])
    notations = {column.name: column.notation or {} for column in training.columns}
    for feature, (name, at) in enumerate(found.items()):
        marks, notation, cells = _marks(training, name), notations[name], X[:, feature]
        # Columns of positions, not numbers, are rewritten below.
        cells[np.isin(cells, marks.numbers)] = np.nan
        unit = (test.columns[at].notation or {}).get("unit", "")
        cells *= conversion(unit, notation.get("unit", "")) or 1
        if notation.get("blank") == "0":
            cells[np.isnan(cells)] = 0
        if feature in data.levels:
            texts = [text or notation.get("blank", "") for text in _cells(test, at, marks)]
            X[:, feature], unseen = coded(texts, data.levels[feature])
            if unseen:
                notices.append(TEST_HAS_OTHER_LEVELS(name=name, values=unseen[:MOST_NAMED]))
        elif test.columns[at].type != "numeric":
            try:  # A few distinct numbers may have been read as categories.
                X[:, feature] = [float(cell or "nan") for cell in _cells(test, at, marks)]
            except ValueError:
                raise Refusal(TEST_COLUMN_NOT_NUMBERS(name=name)) from None
    return X


def _named_cells(training: Table, test: Table, name: str | None) -> list[str]:
    """Empty if the test table lacks the column."""
    at = _position(test, name)
    return [""] * test.profile.rows if at is None else _cells(test, at, _marks(training, name))


def _groups(training: Table, test: Table) -> Ints | None:
    """A name in both tables is one group. A row without a name stands alone."""
    if not (column := training.having("group")):
        return None
    names = training.cells(column[0])
    names += as_known(_named_cells(training, test, training.profile.group), dict.fromkeys(names))
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(name or row, len(numbers)) for row, name in enumerate(names)])


def _sites(data: Data, training: Table, test: Table) -> dict[str, Any]:
    """The sites of both tables' rows, with those that only the test table has."""
    if data.sites is None:
        return {}
    name = training.columns[training.having("site")[0]].name
    cells = as_known(_named_cells(training, test, name), dict.fromkeys(data.site_names))
    names = list(dict.fromkeys([*data.site_names, *filter(None, cells)]))
    codes = {name: code for code, name in enumerate(names)}
    return {"sites": np.r_[data.sites, [codes.get(cell, -1) for cell in cells]], "site_names": names}
