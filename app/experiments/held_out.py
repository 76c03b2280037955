"""A separate test table, as further rows of the training table. Columns and classes are matched by name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.problem import UNLABELLED, Problem
from algorithms.messages import Message, Refusal
from app.experiments import phrases
from app.tables.table import Table

MOST_NAMED = 50


def joined(training: Table, test: Table) -> tuple[Problem, list[Message]]:
    problem, rows = training.problem(), test.profile.rows
    notices: list[Message] = []
    X = _features(problem, test, notices)

    target = _position(test, training.profile.target)
    if target is None and not test.profile.classes:
        raise Refusal(phrases.TEST_LACKS_COLUMNS(names=[training.profile.target], count=1))
    renamed = training.profile.options.rename_classes or {}
    names = [
        renamed.get(name, name) for name in test.cells(test.having("target")[0] if target is None else target)
    ]
    labels, unknown = _coded(names, problem.classes)
    if unknown:
        raise Refusal(
            phrases.TEST_HAS_OTHER_CLASSES(names=unknown, count=len(unknown), known=list(problem.classes))
        )

    both = replace(
        problem,
        X=np.vstack([problem.X, X]),
        y=np.r_[problem.labels, np.nan_to_num(labels, nan=UNLABELLED).astype(np.intp)],
        groups=_groups(training, test),
        times=None,
        test=np.arange(len(problem.X) + rows) >= len(problem.X),
    )
    if problem.sequences is not None:
        if (recordings := test.problem().sequences) is None:
            raise Refusal(phrases.TEST_LACKS_RECORDINGS())
        both = replace(both, sequences=[*problem.sequences, *recordings])
    return both, notices


def _position(table: Table, name: str | None) -> int | None:
    return next((at for at, column in enumerate(table.columns) if column.name == name), None)


def _features(problem: Problem, test: Table, notices: list[Message]) -> Floats:
    positions = {column.name.casefold(): at for at, column in enumerate(test.columns)}
    positions |= {column.name: at for at, column in enumerate(test.columns)}
    found = {name: positions.get(name, positions.get(name.casefold(), -1)) for name in problem.feature_names}
    if missing := [name for name, at in found.items() if at < 0]:
        raise Refusal(phrases.TEST_LACKS_COLUMNS(names=missing[:MOST_NAMED], count=len(missing)))
    X = np.array(test.values[:, list(found.values())])
    for feature, (name, at) in enumerate(found.items()):
        if feature in problem.levels:
            X[:, feature], unseen = _coded(test.cells(at), problem.levels[feature])
            if unseen:
                notices.append(phrases.TEST_HAS_OTHER_LEVELS(name=name, values=unseen))
        elif test.columns[at].type != "numeric":
            try:  # A few distinct numbers may have been read as categories.
                X[:, feature] = [float(cell or "nan") for cell in test.cells(at)]
            except ValueError:
                raise Refusal(phrases.TEST_COLUMN_NOT_NUMBERS(name=name)) from None
    return X


def _coded(cells: Sequence[str], names: Sequence[str]) -> tuple[Floats, list[str]]:
    """Each cell's position among ``names``, in any letter case, or NaN; and the cells that are not there."""
    codes = {name.casefold(): code for code, name in enumerate(names)}
    codes |= {name: code for code, name in enumerate(names)}
    found = {cell: codes.get(cell, codes.get(cell.casefold(), np.nan)) for cell in dict.fromkeys(cells)}
    unknown = [cell for cell, code in found.items() if cell and np.isnan(code)]
    return np.array([found[cell] for cell in cells], dtype=np.float64), unknown[:MOST_NAMED]


def _groups(training: Table, test: Table) -> Ints | None:
    """A name in both tables is one group. A row without a name stands alone."""
    if not (column := training.having("group")):
        return None
    at = _position(test, training.profile.group)
    names = training.cells(column[0]) + ([""] * test.profile.rows if at is None else test.cells(at))
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(name or row, len(numbers)) for row, name in enumerate(names)])
