"""The user's changes to a table's rows and classes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

import numpy as np

from algorithms.arrays import Floats, Mask
from algorithms.messages import Refusal
from app.tables import phrases, reading_phrases
from app.tables.categories import relabel
from app.tables.dates import read_date
from app.tables.grid import Grid
from app.tables.numbers import read_number
from app.tables.options import ReadingOptions, RowFilter
from app.tables.schema import Column


def check_names(options: ReadingOptions, known: Collection[str]) -> None:
    mentioned: dict[str, Iterable[str | None]] = {
        "target": [options.target or None],
        "group": [options.group or None],
        "types": options.types or (),
        "roles": options.roles or (),
        "filters": [rule.column for rule in options.filters or ()],
    }
    for field, names in mentioned.items():
        for name in names:
            if name is not None and name not in known:
                nearest = get_close_matches(name[:100], known, cutoff=0)
                raise Refusal(phrases.NO_SUCH_COLUMN(name=name, nearest=nearest), field)


def edit_rows(grid: Grid, columns: Sequence[Column], target: int | None, options: ReadingOptions) -> None:
    """Filters first, then dropped classes, then renaming; all speak of values as the file has them."""
    kept = np.ones(len(grid.cells), dtype=bool)
    for rule in options.filters or ():
        at = grid.names.index(rule.column)
        passing = _passing(rule, columns[at], grid.cells[:, at])
        grid.notices.append(reading_phrases.ROWS_FILTERED(name=rule.column, count=(kept & ~passing).sum()))
        kept &= passing
    if options.drop_classes or options.rename_classes:
        if target is None or columns[target].type != "categorical":
            raise Refusal(phrases.NO_CLASSES(), "target")
        kept &= _edit_classes(grid, columns[target], grid.cells[:, target], options)
    if not kept.any():
        raise Refusal(phrases.NOTHING_LEFT(), "filters")
    if not kept.all():
        grid.keep_rows(kept)
        for at, column in enumerate(columns):
            if column.levels:
                relabel(column, grid.cells[:, at], column.levels)


def _passing(rule: RowFilter, column: Column, cells: Floats) -> Mask:
    position = {level: float(code) for code, level in enumerate(column.levels)}
    matching = np.zeros(len(cells), dtype=bool)
    for value in map(str.strip, rule.values):
        if column.levels:
            wanted = position.get(value)
        else:
            wanted = read_date(value) if column.type == "date" else read_number(value)
        found = cells == wanted if value else np.isnan(cells)
        if value and not found.any():
            raise Refusal(phrases.NO_SUCH_VALUE(column=column.name, value=value), "filters")
        matching |= found
    return matching if rule.action == "keep" else ~matching


def _edit_classes(grid: Grid, column: Column, cells: Floats, options: ReadingOptions) -> Mask:
    dropped, renamed = options.drop_classes or [], options.rename_classes or {}
    for field, names in (("drop_classes", dropped), ("rename_classes", list(renamed))):
        for name in names:
            if name not in column.levels:
                raise Refusal(phrases.NO_SUCH_CLASS(name=name, classes=list(column.levels[:100])), field)
    leaving = np.isin(cells, [column.levels.index(name) for name in dropped])
    if dropped:
        grid.notices.append(reading_phrases.CLASSES_DROPPED(classes=dropped, count=leaving.sum()))
    new_names = [renamed.get(level, "").strip() or level for level in column.levels]
    sources = defaultdict(list)
    for old, new in zip(column.levels, new_names, strict=True):
        if old != new and old not in dropped:
            sources[new].append(old)
    grid.notices += [reading_phrases.CLASSES_RENAMED(old=old, new=new) for new, old in sources.items()]
    relabel(column, cells, new_names)
    return ~leaving
