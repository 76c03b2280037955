"""Read a file into a table: format → grid → types → roles → the user's edits → checks."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from intan.messages import Refusal
from intan.tables import cells, codes, date_rules, layout, number_rules, orange, stray_rows, word_rules
from intan.tables.checks import check
from intan.tables.edits import check_names, edit_rows
from intan.tables.files import NO_ROWS
from intan.tables.grid import Grid
from intan.tables.labels import Labels
from intan.tables.limits import Limits
from intan.tables.opening import Source, named_source, open_grid
from intan.tables.options import ReadingOptions
from intan.tables.roles import Roles, chosen_roles
from intan.tables.schema import Column, TableProfile
from intan.tables.stems import add_group_column
from intan.tables.summary import meta_features, preview_of, summarise
from intan.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame


class Steps(NamedTuple):
    layout: tuple[Callable[[Grid], None], ...]
    cells: tuple[Callable[[cells.Cells], None], ...]  # For each column that is more than plain numbers.
    roles: tuple[Callable[[Roles], None], ...]


# Every rule, in order, from the grid that a format gives. A labels file is joined after the layout.
STEPS = Steps(
    layout=(
        layout.drop_empty,
        orange.take_declarations,
        stray_rows.drop_footnotes,
        layout.put_objects_in_rows,
        stray_rows.drop_summaries,
        stray_rows.drop_unnamed_summaries,
        stray_rows.drop_lines_under_header,
        layout.name_columns,
    ),
    cells=(
        date_rules.spell_day_counts,
        word_rules.mark_missing_values,
        word_rules.read_ticks,
        word_rules.read_dashes,
        date_rules.read_dates,
        date_rules.choose_century,
        number_rules.keep_classes_as_written,
        date_rules.read_durations,
        number_rules.read_numbers,
        number_rules.match_units,
        number_rules.keep_codes,
        number_rules.tell_numbers_from_words,
        number_rules.drop_units,
        number_rules.scale_per_cents,
        number_rules.stand_in_for_limits,
        number_rules.tell_decimal_mark,
        number_rules.drop_stray_words,
        number_rules.drop_infinities,
        word_rules.keep_words_as_values,
        word_rules.merge_spellings,
        word_rules.merge_letter_case,
    ),
    roles=(
        Roles.settle_target,
        edit_rows,
        Roles.settle_others,
        lambda roles: summarise(roles.columns, roles.grid.cells),
        codes.read_missing_codes,
        codes.read_long_codes,
        lambda roles: roles.grid.warnings.extend(check(roles)),
    ),
)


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
        ``target``, ``group``, ``id``, ``site`` and ``time`` name a column, and ``ignore`` any number of them.
        The others are the fields of ``ReadingOptions``, such as ``sheet`` or ``types``.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"dose": [1.5, None, 3.0], "arm": ["a", "b", "a"]})
    >>> read_table(frame, target="arm").profile.classes
    {'a': 2, 'b': 1}
    """
    chosen, second = ReadingOptions.from_keywords(**options), None if labels is None else named_source(labels)
    content, filename = named_source(source)
    table = read_file(content, filename, chosen, limits or Limits(), second)
    kept = content.resolve() if isinstance(content, Path) else content.copy(deep=False)
    table.read_from = kept, {"labels": labels, **options}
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
    second = Labels(partial(_labels_grid, *labels, limits)) if labels else None
    grid.known_ids = second.possible_ids() if second else ()
    arrange(grid)
    if second:
        second.join_to(grid)
    limits.check_shape(*grid.cells.shape)
    add_group_column(grid)
    check_names(options, set(grid.names))
    roles = Roles(grid, type_columns(grid), chosen_roles(grid, options))
    for step in STEPS.roles:
        step(roles)
    table = assemble(grid, roles.columns, format_name)
    table.keep(roles.audit)
    table.name, table.profile.file_classes = filename, roles.file_classes
    table.profile.labels_columns = second.key_names() if second else []
    return table


def read_plain(path: Path, filename: str, limits: Limits, options: ReadingOptions | None = None) -> Table:
    """A helper file, such as costs or predictions: typed, but with no role guessed and no column left out."""
    grid, format_name = open_grid(path, filename, options or ReadingOptions(), limits)
    grid.guesses.setdefault("transposed", False)
    arrange(grid)
    grid.free_layout = False  # Here an empty cell or a dash is never an answer.
    columns = type_columns(grid)
    summarise(columns, grid.cells)
    return assemble(grid, columns, format_name)


def arrange(grid: Grid) -> None:
    for step in STEPS.layout:
        if not grid.cells.size:
            raise Refusal(NO_ROWS(), "file")
        step(grid)


def type_columns(grid: Grid, known: Mapping[str, Column] | None = None) -> list[Column]:
    """``known`` are a training table's columns, by the names that they have here."""
    return cells.type_columns(grid, STEPS.cells, known or {})


def _labels_grid(source: Source, filename: str, limits: Limits, options: ReadingOptions) -> tuple[Grid, str]:
    grid, format_name = open_grid(source, filename, options, limits)
    grid.guesses.setdefault("transposed", len(grid.cells) == 1 and len(grid.names) > 3)
    arrange(grid)
    return grid, format_name


def assemble(grid: Grid, columns: list[Column], format_name: str) -> Table:
    facts, options = meta_features(grid, columns), grid.options
    holders = {column.role: column.name for column in reversed(columns)}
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
    rows = {line: row for row, line in enumerate(grid.lines.tolist())} if grid.written else {}
    written = {
        name: {rows[line]: text for line, text in kept.items() if line in rows}
        for name, kept in grid.written.items()
    }
    return Table(profile, columns, grid.cells, texts, grid.attachments, written)
