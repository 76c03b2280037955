"""The command-line options that say how to read FILE, shared by the commands that take one."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from intan.messages import Refusal, phrase
from intan.tables.options import ReadingOptions
from intan.tables.table import Table
from intan_app.core.settings import settings
from intan_app.core.validation import cause_of

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}

BAD_OPTION = phrase("bad_reading_option", "The reading option {name:q} cannot be {value:q}: {cause}.")
NOT_A_PAIR = phrase("not_a_pair", "Write {text:q} as a name, an equals sign and a value.")


@dataclass(frozen=True)
class TableSource:
    path: Path
    options: ReadingOptions
    labels: Path | None

    def read(self) -> Table:
        from intan.tables.reader import read_table

        return read_table(self.path, labels=self.labels, limits=settings().limits, **dict(self.options))


def _option(help_text: str, *flags: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=help_text, metavar=metavar, rich_help_panel="Reading the file")


def _source(
    file: Annotated[Path, typer.Argument(help="The table.", metavar="FILE")],
    target: Annotated[str | None, _option('The column to predict; "" for none.', metavar="COL")] = None,
    group: Annotated[str | None, _option('Its rows are never split; "" for none.', metavar="COL")] = None,
    labels: Annotated[Path | None, _option("A second file with each id's class.", metavar="FILE")] = None,
    encoding: Annotated[str | None, _option("Such as utf-8 or cp1251.")] = None,
    separator: Annotated[str | None, _option("One character, tab or space.")] = None,
    decimal: Annotated[str | None, _option("The decimal mark: . or ,")] = None,
    sheet: Annotated[str | None, _option("A workbook's sheet.", metavar="NAME")] = None,
    header_row: Annotated[int | None, _option("The line of names; 0 for none.", metavar="LINE")] = None,
    transposed: Annotated[bool | None, _option("Objects are in columns.")] = None,
    gap_words: Annotated[list[str] | None, _option("Marks a gap. Repeatable.", "--gap-word")] = None,
    column_gap_words: Annotated[
        list[str] | None, _option("Marks a gap in one column.", "--gap-in", metavar="COL=WORD")
    ] = None,
    date_order: Annotated[str | None, _option("day_first or month_first.")] = None,
    keep_case: Annotated[bool | None, _option("Tell Yes from yes.", "--keep-case/--merge-case")] = None,
    skip_bad_rows: Annotated[bool | None, _option("Skip ragged lines.", "--skip-bad-rows")] = None,
    skip_hidden_rows: Annotated[
        bool | None, _option("Skip a sheet's hidden rows.", "--skip-hidden-rows")
    ] = None,
    keep_all_rows: Annotated[bool | None, _option("Keep totals and footnotes.", "--keep-all-rows")] = None,
    labels_key: Annotated[str | None, _option("The labels file's column of ids.", metavar="COL")] = None,
    picture_features: Annotated[str | None, _option("For a zip of pictures: pixels or shapes.")] = None,
    types: Annotated[
        list[str] | None, _option("numeric, categorical, text or date.", "--type", metavar="COL=TYPE")
    ] = None,
    roles: Annotated[
        list[str] | None,
        _option("feature, target, id, group, site, time or ignored.", "--role", metavar="COL=ROLE"),
    ] = None,
    answers: Annotated[
        list[str] | None, _option("Answer a verdict's doubt with yes or no.", "--answer", metavar="KEY=yes")
    ] = None,
    rename_classes: Annotated[
        list[str] | None, _option("Rename, or merge into another.", "--rename-class", metavar="OLD=NEW")
    ] = None,
    drop_classes: Annotated[list[str] | None, _option("Leave out a class.", "--drop-class")] = None,
    keep: Annotated[list[str] | None, _option("Keep only such rows.", metavar="COL=VALUE")] = None,
    drop: Annotated[list[str] | None, _option("Leave out such rows.", metavar="COL=VALUE")] = None,
) -> TableSource:
    given = {name: value for name, value in locals().items() if name in ReadingOptions.model_fields}
    given["separator"] = SEPARATOR_NAMES.get(separator or "", separator)
    for name, pairs in (
        ("types", types),
        ("roles", roles),
        ("answers", answers),
        ("rename_classes", rename_classes),
    ):
        given[name] = dict(map(_pair, pairs)) if pairs else None
    given["column_gap_words"] = _by_column(column_gap_words) or None
    given["filters"] = [*_filters("keep", keep), *_filters("drop", drop)] or None
    try:
        return TableSource(file, ReadingOptions(**given), labels)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = BAD_OPTION(name=fault["loc"][0], value=str(fault["input"]), cause=cause_of(fault))
        raise Refusal(cause) from None


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.rpartition("=")
    if not sign:
        raise Refusal(NOT_A_PAIR(text=text))
    return name, value


def _by_column(pairs: list[str] | None) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for column, value in map(_pair, pairs or ()):
        values.setdefault(column, []).append(value)
    return values


def _filters(action: str, pairs: list[str] | None) -> list[dict[str, Any]]:
    return [{"column": column, "values": its, "action": action} for column, its in _by_column(pairs).items()]


def takes_a_table(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command FILE and the reading options. They reach its first parameter as a ``TableSource``."""
    file, *reading = inspect.signature(_source).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(_source(**{each.name: given.pop(each.name) for each in (file, *reading)}), **given)

    parameters = [file, *own, *reading]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
