"""The user's changes to a table's rows and classes."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import get_close_matches

import numpy as np

from intan.arrays import Floats, Mask
from intan.messages import Refusal, counted, phrase
from intan.tables.categories import relabel
from intan.tables.dates import read_date
from intan.tables.grid import Grid
from intan.tables.numbers import read_number, spell_number
from intan.tables.options import ReadingOptions, RowFilter
from intan.tables.roles import Roles
from intan.tables.schema import Column

NO_SUCH_COLUMN = phrase(
    "table_no_such_column", "There is no column {name:q}. The nearest names are {nearest:q}."
)
NO_SUCH_CLASS = phrase("table_no_such_class", "There is no class {name:q}. The classes are {classes:q}.")
NO_SUCH_VALUE = phrase("table_no_such_value", "The column {column:q} has no value {value:q} to filter by.")
NO_CLASSES = phrase("table_no_classes", "The table has no classes to rename or drop. Choose a target first.")
NOTHING_LEFT = phrase("table_nothing_left", "No rows are left after the filters and dropped classes.")
ROWS_FILTERED = counted(
    "table_rows_filtered",
    "The filter on {name:q} left out {count} row.",
    "The filter on {name:q} left out {count} rows.",
)
CLASSES_DROPPED = counted(
    "table_classes_dropped",
    "Dropping {classes:q} left out {count} row.",
    "Dropping {classes:q} left out {count} rows.",
)
CLASSES_RENAMED = phrase("table_classes_renamed", "Rows of {old:q} now have the class {new:q}.")


def check_names(options: ReadingOptions, known: Collection[str]) -> None:
    mentioned: dict[str, Iterable[str | None]] = {
        "target": [options.target or None],
        "group": [options.group or None],
        "types": options.types or (),
        "roles": options.roles or (),
        "column_gap_words": options.column_gap_words or (),
        "filters": [rule.column for rule in options.filters or ()],
    }
    for field, names in mentioned.items():
        for name in names:
            if name is not None and name not in known:
                nearest = get_close_matches(name[:100], known, cutoff=0)
                raise Refusal(NO_SUCH_COLUMN(name=name, nearest=nearest), field)


def edit_rows(roles: Roles) -> None:
    """Filters first, then dropped classes, then renaming; all speak of values as the file has them."""
    grid, columns, target, options = roles.grid, roles.columns, roles.holder("target"), roles.grid.options
    kept = np.ones(len(grid.cells), dtype=bool)
    for rule in options.filters or ():
        at = grid.names.index(rule.column)
        passing = _passing(
            rule, columns[at], grid.cells[:, at], options.rename_classes if at == target else None
        )
        grid.notices.append(ROWS_FILTERED(name=rule.column, count=(kept & ~passing).sum()))
        kept &= passing
    if options.drop_classes or options.rename_classes:
        if target is None or columns[target].type != "categorical":
            raise Refusal(NO_CLASSES(), "target")
        kept &= _edit_classes(grid, columns[target], grid.cells[:, target], options)
    if not kept.any():
        raise Refusal(NOTHING_LEFT(), "filters")
    if not kept.all():
        grid.keep_rows(kept)
        for at, column in enumerate(columns):
            if column.levels:
                relabel(column, grid.cells[:, at], column.levels)


def _passing(rule: RowFilter, column: Column, cells: Floats, renamed: dict[str, str] | None) -> Mask:
    """A value that the file does not have may be one that pages show: renamed, or rounded."""
    matching = np.zeros(len(cells), dtype=bool)
    for value in map(str.strip, rule.values):
        if not value:
            found = np.isnan(cells)
        elif column.levels:
            names = (
                column.levels
                if value in column.levels
                else [(renamed or {}).get(n, n) for n in column.levels]
            )
            found = np.isin(cells, [code for code, name in enumerate(names) if name == value])
        else:
            found = cells == read_date(value) if column.type == "date" else _shown_as(value, cells)
        if value and not found.any():
            raise Refusal(NO_SUCH_VALUE(column=column.name, value=value), "filters")
        matching |= found
    return matching if rule.action == "keep" else ~matching


def _shown_as(text: str, cells: Floats) -> Mask:
    numbers = [number for number in (read_number(text, "."), read_number(text, ",")) if number is not None]
    for number in numbers:
        if (cells == number).any():
            return cells == number
    for number in numbers:
        decimals = len(spell_number(number).partition(".")[2])
        if (
            found := np.isclose(cells, number, rtol=5e-7, atol=0.5 * 10.0**-decimals * (decimals >= 3))
        ).any():
            return found
    return np.zeros(len(cells), dtype=bool)


def _edit_classes(grid: Grid, column: Column, cells: Floats, options: ReadingOptions) -> Mask:
    dropped, renamed = options.drop_classes or [], options.rename_classes or {}
    for field, names in (("drop_classes", dropped), ("rename_classes", list(renamed))):
        for name in names:
            if name not in column.levels:
                raise Refusal(NO_SUCH_CLASS(name=name, classes=list(column.levels[:100])), field)
    leaving = np.isin(cells, [column.levels.index(name) for name in dropped])
    if dropped:
        grid.notices.append(CLASSES_DROPPED(classes=dropped, count=leaving.sum()))
    new_names = [renamed.get(level, "").strip() or level for level in column.levels]
    sources = defaultdict(list)
    for old, new in zip(column.levels, new_names, strict=True):
        if old != new and old not in dropped:
            sources[new].append(old)
    grid.notices += [CLASSES_RENAMED(old=old, new=new) for new, old in sources.items()]
    relabel(column, cells, new_names)
    return ~leaving
