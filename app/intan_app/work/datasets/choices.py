"""The Table page's controls: each reading option, with its guess and what else it could be."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from intan.i18n import _
from intan.tables.options import NO_COLUMN, ReadingOptions
from intan.tables.schema import Column, ColumnView, TableProfile

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1251": "Windows-1251",
    "cp866": "DOS 866",
    "koi8-r": "KOI8-R",
    **{f"cp{page}": f"Windows-{page}" for page in (1252, 1250, *range(1253, 1258))},
    "mac-cyrillic": "Mac Cyrillic",
    "gb18030": "GB 18030 (GBK)",
    "big5hkscs": "Big5",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
}
MOST_COLUMNS_OFFERED = 1_000  # The page fetches the rest when a menu is opened.
OF_ROWS = ("skip_hidden_rows", "keep_all_rows")  # Offered only where there are such rows.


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
        "site": _("Site or batch"),
        "time": _("Time"),
        "ignored": _("Ignored"),
    }


def reading(given: ReadingOptions, profile: TableProfile | None) -> list[Menu]:
    """The options that bear on this file; all of them for a file that could not be read."""
    separators = {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), " ": _("Spaces"), "|": _("Bar")}
    orders = {"day_first": _("Day first"), "month_first": _("Month first")}
    offered: list[tuple[str, str, dict[Any, str]]] = [
        ("sheet", _("Sheet"), {name: name for name in profile.sheets} if profile else {}),
        ("encoding", _("Encoding"), ENCODINGS),
        ("separator", _("Separator"), separators),
        ("decimal", _("Decimal mark"), {".": _("Point"), ",": _("Comma")}),
        ("transposed", _("Objects are in"), {False: _("Rows"), True: _("Columns")}),
        ("date_order", _("Dates"), orders),
        ("keep_case", _("Letter case"), {True: _("Matters"), False: _("Does not matter")}),
        ("skip_hidden_rows", _("Hidden rows"), {False: _("Kept"), True: _("Left out")}),
        ("keep_all_rows", _("Totals and notes"), {False: _("Left out"), True: _("Kept")}),
    ]
    if profile and profile.shape.source != "table":
        kinds = {"pixels": _("Scaled pixels"), "shapes": _("Holes, concavities, corners and dots")}
        of_zip = [("picture_features", _("Features"), kinds), ("encoding", _("Encoding of names"), ENCODINGS)]
        offered = [*of_zip, *(each for each in offered if each[0] == "keep_case")]
    menus = []
    for name, title, choices in offered:
        used = getattr(profile.options, name) if profile else getattr(given, name)
        always = name == "decimal" or (profile is None and choices and name not in OF_ROWS)
        if used is not None or always:
            menus.append(_menu(name, title, getattr(given, name), used, choices))
    return menus


def labels_key(given: ReadingOptions, profile: TableProfile) -> Menu:
    names = {name: name for name in profile.labels_columns}
    return _menu("labels_key", _("Joined by"), given.labels_key, profile.options.labels_key, names)


def roles(given: ReadingOptions, profile: TableProfile, columns: Iterable[Column]) -> list[Menu]:
    offered: Iterable[Column | ColumnView] = chain(
        islice(columns, MOST_COLUMNS_OFFERED), profile.preview.columns
    )
    names = {NO_COLUMN: _("None")} | {column.name: column.name for column in offered}
    target_help = _("The class or the number that methods learn to predict.")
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
