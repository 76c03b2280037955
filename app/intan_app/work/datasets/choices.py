"""The Table page's controls: each reading option, with its guess and what else it could be."""

from dataclasses import dataclass
from typing import Any

from intan.i18n import _
from intan.tables.options import NO_COLUMN, NO_HEADER, ReadingOptions
from intan.tables.schema import TableProfile

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1251": "Windows-1251",
    "cp866": "DOS 866",
    "koi8-r": "KOI8-R",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "mac-cyrillic": "Mac Cyrillic",
}
HEADER_LINES_OFFERED = 30


@dataclass(frozen=True)
class Menu:
    name: str
    title: str
    value: Any  # None while the option is left to its guess.
    choices: dict[Any, str]
    help: str = ""


def type_names() -> dict[str, str]:
    return {"numeric": _("Number"), "categorical": _("Category"), "text": _("Text"), "date": _("Date")}


def role_names() -> dict[str, str]:
    return {
        "feature": _("Feature"),
        "target": _("Target"),
        "id": _("Id"),
        "group": _("Group"),
        "time": _("Time"),
        "ignored": _("Ignored"),
    }


def reading(given: ReadingOptions, profile: TableProfile | None) -> list[Menu]:
    """The options that bear on this file; all of them for a file that could not be read."""
    lines = {line: _("Line {line}", line=line) for line in range(1, HEADER_LINES_OFFERED + 1)}
    separators = {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), " ": _("Spaces"), "|": _("Bar")}
    orders = {"day_first": _("Day first"), "month_first": _("Month first")}
    offered: list[tuple[str, str, dict[Any, str]]] = [
        ("sheet", _("Sheet"), {name: name for name in profile.sheets} if profile else {}),
        ("encoding", _("Encoding"), ENCODINGS),
        ("separator", _("Separator"), separators),
        ("decimal", _("Decimal mark"), {".": _("Point"), ",": _("Comma")}),
        ("header_row", _("Header"), {NO_HEADER: _("None")} | lines),
        ("transposed", _("Objects are in"), {False: _("Rows"), True: _("Columns")}),
        ("date_order", _("Dates"), orders),
        ("keep_case", _("Letter case"), {True: _("Matters"), False: _("Does not matter")}),
    ]
    if profile and profile.shape.source != "table":
        kinds = {"pixels": _("Scaled pixels"), "shapes": _("Holes, concavities, corners and dots")}
        of_zip = [("picture_features", _("Features"), kinds), ("encoding", _("Encoding of names"), ENCODINGS)]
        offered = [*of_zip, *(each for each in offered if each[0] == "keep_case")]
    menus = []
    for name, title, choices in offered:
        used = getattr(profile.options, name) if profile else getattr(given, name)
        if used is not None or name == "decimal" or (profile is None and choices):
            menus.append(_menu(name, title, getattr(given, name), used, choices))
    return menus


def roles(given: ReadingOptions, profile: TableProfile) -> list[Menu]:
    """Any column that is not offered here gets its role in the list of columns."""
    names = {NO_COLUMN: _("None")} | {column.name: column.name for column in profile.preview.columns}
    target_help = _("The column of classes that methods learn to predict.")
    group_help = _("Rows of one patient or object, never split between training and test.")
    return [
        _menu("target", _("Target"), given.target, profile.target or NO_COLUMN, names, target_help),
        _menu("group", _("Group"), given.group, profile.group or NO_COLUMN, names, group_help),
    ]


def _menu(name: str, title: str, given: Any, used: Any, choices: dict[Any, str], help: str = "") -> Menu:
    text = choices.get(used, str(used).upper())
    if given is not None:
        return Menu(name, title, given, {None: _("Automatic")} | choices | {given: text}, help)
    guess = _("Automatic") if used is None else _("{value} (auto)", value=text)
    return Menu(name, title, None, {None: guess} | choices, help)
