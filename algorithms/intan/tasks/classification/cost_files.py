"""A file of costs, in any format that a table may have."""

import re
from math import isnan
from pathlib import Path

from intan import catalogue
from intan.catalogue.costs import Cost
from intan.messages import Refusal, phrase
from intan.tables.limits import Limits
from intan.tables.names import plain
from intan.tables.numbers import read_number
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_plain
from intan.tables.table import Table

COST_COLUMNS = phrase(
    "cost_columns",
    "A list of costs needs the columns “feature” and “cost” and, for shared fees, “group” and “group_cost”. "
    "This file has {names:q}.",
)
COST_MISSING = phrase("cost_missing", "The cost of {feature:q} is empty or is not a number.")


HEADINGS = {  # In the order in which the columns of a file without such headings are taken.
    "feature": r"(feature|test|column|variable)( name)?|name|признак|показатель|тест|анализ|название",
    "cost": r"(cost|price|цена|стоимость)( ?[,(].*)?",
    "group": r"group|группа",
    "group_cost": r"(group (cost|fee)|shared (cost|fee)|fee|(цена|стоимость) группы|общая плата)( ?[,(].*)?",
}


def read_costs(path: Path, filename: str, limits: Limits) -> list[Cost]:
    """The value of a costs parameter, or a refusal that names the fault."""
    table = read_plain(path, filename, limits)
    at = _columns(table)
    # A feature may be called "Na" or "007", so the names are read again, letter for letter.
    verbatim = ReadingOptions(types={table.columns[at["feature"]].name: "text"}, gap_words=[], keep_case=True)
    features = read_plain(path, filename, limits, verbatim).cells(at["feature"])
    costs, fees = (_amounts(table, at.get(name)) for name in ("cost", "group_cost"))
    groups = table.cells(at["group"]) if "group" in at else [""] * len(features)
    listed = []
    for feature, cost, group, fee in zip(features, costs, groups, fees, strict=True):
        if cost is None:
            raise Refusal(COST_MISSING(feature=feature), "file")
        listed.append({"feature": feature, "cost": cost, "group": group, "group_cost": fee})
    return catalogue.get("budget").parameter("costs").checked(listed)


def _columns(table: Table) -> dict[str, int]:
    """Notes may stand beside the costs, but not numbers of unknown meaning: they could be fees."""
    names = [column.name for column in table.columns]
    at = {
        field: position
        for field, pattern in HEADINGS.items()
        for position, name in enumerate(names)
        if re.fullmatch(pattern, plain(name))
    }
    if not at and len(names) in (2, 4):
        return dict(zip(HEADINGS, range(len(names)), strict=False))
    if len(names) == 2 and len(at) == 1:
        at.setdefault("cost" if "feature" in at else "feature", 1 - min(at.values()))
    others = [column for position, column in enumerate(table.columns) if position not in at.values()]
    unknown_numbers = any(each.type == "numeric" and each.missing < table.profile.rows for each in others)
    if not {"feature", "cost"} <= at.keys() or unknown_numbers:
        raise Refusal(COST_COLUMNS(names=names), "file")
    return at


def _amounts(table: Table, position: int | None) -> list[float | str | None]:
    """Numbers where they are numbers, and otherwise the text, for the refusal to quote."""
    if position is None:
        return [None] * table.profile.rows
    if table.columns[position].type == "numeric":
        return [None if isnan(value) else value for value in table.values[:, position].tolist()]
    return [
        text or None if (number := read_number(text)) is None else number for text in table.cells(position)
    ]
