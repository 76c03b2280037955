"""Read a file into a table: format → grid → types → roles → the user's edits → checks."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from intan.tables.arranging import arrange
from intan.tables.checks import check
from intan.tables.column_types import ColumnTyper
from intan.tables.edits import check_names, edit_rows
from intan.tables.grid import Grid
from intan.tables.labels import Labels
from intan.tables.limits import Limits
from intan.tables.opening import Source, named_source, open_grid
from intan.tables.options import ReadingOptions
from intan.tables.roles import Roles, chosen_roles
from intan.tables.schema import Column, TableProfile
from intan.tables.stems import add_group_column
from intan.tables.summary import level_sizes, meta_features, preview_of, summarise
from intan.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame


def read_table(
    source: "str | PathLike[str] | DataFrame",
    *,
    labels: "str | PathLike[str] | DataFrame | None" = None,
    name: str | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Table:
    """Read a file or a pandas data frame, guessing whatever the options leave unsaid.

    Parameters
    ----------
    source : path or DataFrame
        A frame is read as its CSV would be. Its index counts unless it only numbers the rows.
    labels : path or DataFrame, optional
        A second table that gives each id's class.
    name : str, optional
        What results call the table; by default the file's name.
    **options
        ``target``, ``group``, ``id`` and ``time`` name a column, and ``ignore`` any number of them.
        The others are the fields of ``ReadingOptions``, such as ``sheet`` or ``types``.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"dose": [1.5, None, 3.0], "arm": ["a", "b", "a"]})
    >>> read_table(frame, target="arm").profile.classes
    {'a': 2, 'b': 1}
    """
    chosen, second = ReadingOptions.from_keywords(**options), None if labels is None else named_source(labels)
    table = read_file(*named_source(source), chosen, limits or Limits(), second)
    table.name = name or table.name
    return table


def read_file(
    source: Source,
    filename: str,
    options: ReadingOptions,
    limits: Limits,
    labels: tuple[Source, str] | None = None,
) -> Table:
    """``labels`` is a second file, with its name, that gives the classes by id. Raises ``Refusal``."""
    grid, format_name = open_grid(source, filename, options, limits)
    second = Labels(*labels, limits) if labels else None
    arrange(grid, options.transposed, second.possible_ids() if second else ())
    if second:
        second.join_to(grid)
    limits.check_shape(*grid.cells.shape)
    add_group_column(grid)
    check_names(options, set(grid.names))
    chosen = chosen_roles(grid, options)
    columns = type_columns(grid, options)
    roles = Roles(grid, columns, chosen)
    roles.settle_target(options)
    target = roles.holder("target")
    file_classes = {} if target is None else level_sizes(columns[target], grid.cells[:, target])
    edit_rows(grid, columns, target, options)
    roles.settle_others(options)
    summarise(columns, grid.cells)
    grid.warnings += check(roles)
    table = assemble(grid, columns, format_name, options)
    table.name, table.profile.file_classes = filename, file_classes
    return table


def read_plain(path: Path, filename: str, limits: Limits, options: ReadingOptions | None = None) -> Table:
    """A helper file, such as costs or predictions: typed, but with no role guessed and nothing left out."""
    options = options or ReadingOptions()
    grid, format_name = open_grid(path, filename, options, limits)
    arrange(grid, bool(options.transposed))
    columns = type_columns(grid, options)
    summarise(columns, grid.cells)
    return assemble(grid, columns, format_name, options)


def type_columns(grid: Grid, options: ReadingOptions) -> list[Column]:
    if grid.source != "table" and options.gap_words is None:  # A folder called "none" holds that word.
        options = options.model_copy(update={"gap_words": []})
    typer = ColumnTyper(grid, options)
    columns = typer.columns(grid.types | (options.types or {}))
    grid.notices += typer.notes.notices()
    grid.warnings += typer.notes.warnings()
    grid.guesses["gap_words"] = list(typer.notes.missing_words)
    return columns


def assemble(grid: Grid, columns: list[Column], format_name: str, options: ReadingOptions) -> Table:
    facts = meta_features(grid, columns)
    holders = {column.role: column.name for column in columns}
    profile = TableProfile(
        rows=facts.rows,
        width=len(columns),
        target=holders.get("target"),
        group=holders.get("group"),
        classes=dict(facts.class_sizes),
        file_classes=dict(facts.class_sizes),
        shape=facts,
        notices=grid.notices + grid.warnings,
        warnings=grid.warnings,
        format=format_name,
        sheets=grid.sheets,
        options=ReadingOptions(**grid.guesses | options.model_dump(exclude_none=True)),
        gap_words=options.gap_words,
        preview=preview_of(grid.cells, columns),
    )
    texts = {}
    for column in columns:
        if column.type == "text":
            texts[column.name], column.levels = column.levels, ()
    return Table(profile, columns, grid.cells, texts, grid.attachments)
