"""From one version's reading options to the next one's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pydantic import Field

from intan.messages import Refusal, phrase
from intan.tables.options import ColumnRole, ColumnType, ReadingOptions
from intan_app.core.web.schemas import Body

LAYOUT = ("encoding", "separator", "sheet", "header_row", "transposed")
BY_SHEET = ("header_row", "transposed", "skip_hidden_rows", "keep_all_rows")
BY_CLASS = ("rename_classes", "drop_classes")
BY_COLUMN = ("target", "group", "types", "roles", "answers", "column_gap_words", "filters", *BY_CLASS)

NOTHING_MATCHES = phrase("no_column_matches", "No column's name contains {search:q}.")


class ColumnChange(Body):
    names: list[str] = []
    search: str | None = Field(None, description="Also every column whose name contains this.")
    type: ColumnType | None = None
    role: ColumnRole | None = None
    gap_words: list[str] = Field([], description="Added to what marks a gap in these columns.")


class VersionRequest(Body, example={"options": {"target": "class"}}):
    options: ReadingOptions = Field(
        ReadingOptions(), description="Those given replace the current ones; null returns one to its guess."
    )
    columns: list[ColumnChange] = Field([], description="Added to the current types and roles.")
    remove_labels: bool = False


def changed(
    current: ReadingOptions, request: VersionRequest, search: Callable[[str], Iterable[str]]
) -> ReadingOptions:
    """``search`` gives the names of the current version's columns that contain a text."""
    old = current.model_dump()
    stated = request.options.model_dump(exclude_unset=True)
    given = {name: value for name, value in stated.items() if value != old[name]}
    # Another layout gives other names, and another target other classes.
    renames = request.remove_labels or not given.keys().isdisjoint(LAYOUT)
    options = old | dict.fromkeys(BY_COLUMN if renames else ()) | given
    if "sheet" in given:
        options |= {name: stated.get(name) for name in BY_SHEET}
    if request.remove_labels:
        options["labels_key"] = None
    for role in ("target", "group"):
        if role in given and "roles" not in given and options["roles"]:
            options["roles"] = {name: its for name, its in options["roles"].items() if its != role}
    for change in request.columns:
        found = [] if change.search is None else list(search(change.search))
        if change.search is not None and not found:
            raise Refusal(NOTHING_MATCHES(search=change.search), "columns")
        names = change.names + found
        if change.type:
            options["types"] = (options["types"] or {}) | dict.fromkeys(names, change.type)
        for name in names if change.gap_words else ():
            by_column = options["column_gap_words"] = options["column_gap_words"] or {}
            by_column[name] = list(dict.fromkeys(by_column.get(name, []) + change.gap_words))
        if change.role:
            _give_role(options, names, change.role)
    if options["target"] != old["target"]:
        options |= {name: given.get(name) for name in (*BY_CLASS, "answers")}
    return ReadingOptions(**options)


def _give_role(options: dict[str, Any], names: list[str], role: ColumnRole) -> None:
    roles = dict(options["roles"] or {})
    if role not in ("feature", "ignored"):
        roles = {name: its for name, its in roles.items() if its != role}
    for single in ("target", "group"):
        if role == single or options[single] in names:
            options[single] = None
    if role in ("target", "group") and len(names) == 1:
        options[role] = names[0]
        roles.pop(names[0], None)
    else:
        roles |= dict.fromkeys(names, role)
    options["roles"] = roles or None


def answered(current: ReadingOptions, key: str, columns: Sequence[str], answer: bool) -> ReadingOptions:
    """No also takes back the roles that were forced against the finding."""
    roles = {
        name: role for name, role in (current.roles or {}).items() if name not in columns or role != "feature"
    }
    changes: dict[str, Any] = {"answers": (current.answers or {}) | {key: answer}}
    if not answer:
        changes |= {"roles": roles or None, "group": current.group or None}
    return current.model_copy(update=changes)
