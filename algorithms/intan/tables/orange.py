"""Orange's ways of declaring types and roles: two more header rows, or prefixes as in ``cD#name``."""

import re

import numpy as np

from intan.tables.grid import Grid
from intan.tables.options import ColumnRole, ColumnType

_TYPES: dict[str, ColumnType] = {
    "c": "numeric",
    "continuous": "numeric",
    "d": "categorical",
    "discrete": "categorical",
    "s": "text",
    "string": "text",
    "text": "text",
    "t": "date",
    "time": "date",
}
_ROLES: dict[str, ColumnRole] = {
    "c": "target",
    "class": "target",
    "m": "ignored",
    "meta": "ignored",
    "i": "ignored",
    "ignore": "ignored",
    "w": "ignored",
    "weight": "ignored",
}
_PREFIXED = re.compile(r"([cmiw]?)([CDST]?)([cmiw]?)#(.+)")


def take_declarations(grid: Grid) -> None:
    if not grid.free_layout:
        return
    if _has_three_rows(grid):
        kinds = grid.row(0)
        # An empty row of roles has gone with the other empty lines.
        has_flags = len(grid.cells) > 1 and _are_flags(grid.row(1))
        flags = grid.row(1) if has_flags else [""] * len(kinds)
        for name, kind, flag in zip(grid.names, kinds, flags, strict=True):
            _declare(grid, name, "d" if " " in kind else kind, flag.partition(" ")[0])
        grid.keep_rows(np.arange(len(grid.cells)) > has_flags)
    prefixed = [
        found if (found := _PREFIXED.fullmatch(name)) and any(found.groups()[:3]) else None
        for name in grid.names
    ]
    if any(found and not found[4].isdigit() for found in prefixed):
        for at, found in enumerate(prefixed):
            if found:
                grid.names[at] = found[4]
                _declare(grid, found[4], found[2].lower(), found[1] or found[3])


def _has_three_rows(grid: Grid) -> bool:
    kinds = grid.row(0)
    if not all(kind in _TYPES or not kind or " " in kind for kind in kinds):
        return False
    spelled_out = any(kind in ("continuous", "discrete") for kind in kinds)
    flagged = len(grid.cells) > 1 and _are_flags(grid.row(1)) and any(kind in _TYPES for kind in kinds)
    numbers_follow = any(kind == "c" and not np.isnan(grid.cells[-1, at]) for at, kind in enumerate(kinds))
    return spelled_out or numbers_follow or (flagged and not all(grid.row(1)))


def _are_flags(texts: list[str]) -> bool:
    return all(word in _ROLES or "=" in word for text in texts for word in text.split())


def _declare(grid: Grid, name: str, kind: str, flag: str) -> None:
    if kind in _TYPES:
        grid.types[name] = _TYPES[kind]
    if flag in _ROLES and not (flag.startswith("m") and kind in ("s", "string", "text")):  # It may be the id.
        taken = _ROLES[flag] == "target" and "target" in grid.roles.values()
        grid.roles[name] = "ignored" if taken else _ROLES[flag]
