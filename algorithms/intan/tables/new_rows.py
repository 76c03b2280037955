"""New objects for a model: columns matched by name and read with the training table's types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from intan.arrays import Floats
from intan.messages import Message, Refusal, phrase
from intan.tables import names, stems
from intan.tables.categories import coded, counterparts, truth
from intan.tables.filling import fill_grid, typed_text
from intan.tables.grid import MOST_NAMES_KEPT, Grid, blank, word_positions
from intan.tables.layout import name_columns
from intan.tables.limits import Limits
from intan.tables.media.grids import NO_SPEAKERS, TWO_LEVELS, grid_of_one
from intan.tables.media.medium import MEDIA
from intan.tables.opening import Source, named_source, open_grid
from intan.tables.options import ReadingOptions
from intan.tables.reader import arrange, assemble, type_columns
from intan.tables.schema import Column, TableProfile
from intan.tables.summary import summarise
from intan.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame

ZIP_OR_TABLE = (".zip", ".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".gz")

NO_FEATURE_MATCHES = phrase(
    "table_no_feature_matches",
    "The new rows have none of the model's columns, which are {names:q}. Columns are matched by name.",
)
COLUMNS_UNUSED = phrase("table_columns_unused", "The model does not use {names:q}.")
COLUMNS_MISSING = phrase(
    "table_columns_missing", "The new rows lack {names:q}, which the model uses. They were read as gaps."
)
COLUMNS_RESPELT = phrase(
    "table_columns_respelt", "The columns {names:q} were taken for the model's {known:q}."
)
VALUES_UNSEEN = phrase(
    "table_values_unseen", "In {name:q}, training never saw {values:q}. Such cells were read as gaps."
)


@dataclass(frozen=True)
class NewRows:
    X: Floats  # Laid out and coded as the training table's ``data().X``.
    ids: list[str]
    names: list[str] | None  # A column that names the objects beside their ids, if the file has one.
    classes: list[str] | None  # The target column, if the file has it; "" if missing.
    notices: list[Message]
    table: Table  # All the file's columns, to export beside the predictions.


def new_rows(source: "str | PathLike[str] | DataFrame", training: Table, **options: Any) -> NewRows:
    """For a caller in Python, with the reading options as keywords."""
    return read_new_rows(*named_source(source), training, Limits(), ReadingOptions.from_keywords(**options))


def read_new_rows(
    source: Source, filename: str, training: Table, limits: Limits, options: ReadingOptions | None = None
) -> NewRows:
    """``training`` is asked only for its profile and columns. Raises ``Refusal``."""
    options = options or ReadingOptions()
    if not isinstance(source, Path):
        grid, format_name = open_grid(source, filename, options, limits)
        grid.free_layout = False  # The caller expects a prediction for each row.
    elif training.profile.shape.source == "table":
        grid, format_name = open_grid(source, filename, options, limits)
    else:
        grid, format_name = _open_media(source, filename, training.profile, limits)
    transposed = options.transposed
    if transposed is None and len(grid.cells) and "transposed" not in grid.guesses:
        wanted = {column.name for column in training.columns if column.role == "feature"}
        transposed = len(wanted.intersection(grid.column(0))) > len(wanted.intersection(grid.names))
    grid.options = options.model_copy(update={"transposed": transposed})
    arrange(grid)
    return _matched(grid, format_name, training)


def new_rows_from_records(
    records: Sequence[Mapping[str, object]], training: Table, limits: Limits
) -> NewRows:
    """Rows posted as JSON objects."""
    header = list(dict.fromkeys(name for record in records for name in record))
    if not header:
        raise Refusal(NO_FEATURE_MATCHES(names=_feature_names(training)), "rows")
    limits.check_shape(len(records), len(header))
    rows = ((at + 1, [typed_text(record.get(name)) for name in header]) for at, record in enumerate(records))
    grid = fill_grid(header, rows, limits)
    name_columns(grid)
    return _matched(grid, "json", training)


def _feature_names(training: Table) -> list[str]:
    return [training.columns[at].name for at in training.having("feature")[:MOST_NAMES_KEPT]]


def _matched(grid: Grid, format_name: str, training: Table) -> NewRows:
    if training.profile.group == stems.COLUMN:
        stems.add_group_column(grid, fewest=1)
    known = counterparts(grid.names, (column.name for column in training.columns))
    features = [column for column in training.columns if column.role == "feature"]
    if not any(column.name in known for column in features):
        raise Refusal(NO_FEATURE_MATCHES(names=_feature_names(training)), "file")
    # Spellings are kept apart here, and matched to the training table's below.
    by_column = (training.profile.options.column_gap_words or {}).items()
    settings = {
        "keep_case": True,
        "gap_words": grid.options.gap_words or training.profile.gap_words,
        "column_gap_words": {grid.names[known[name]]: words for name, words in by_column if name in known},
    }
    grid.options = grid.options.model_copy(update=settings)
    followed = [c for c in training.columns if c.role == "feature" or (c.role == "target" and c.levels)]
    for feature in features:
        if feature.name in known and not feature.levels and (feature.low, feature.high) == (0, 1):
            _words_to_flags(grid, known[feature.name])
    columns = type_columns(grid, {grid.names[known[c.name]]: c for c in followed if c.name in known})
    for column in columns:
        column.role = "ignored"
    for column in training.columns:
        if column.name in known:
            columns[known[column.name]].role = column.role
    naming = _naming_columns(grid, columns)
    if naming and not any(column.role == "id" for column in columns):
        columns[naming.pop(0)].role = "id"

    X = np.full((len(grid.cells), len(features)), np.nan)
    for place, feature in enumerate(features):
        if (at := known.get(feature.name)) is not None:
            X[:, place] = _recoded(grid, at, columns[at], feature) if feature.levels else grid.cells[:, at]
    grid.note_names(COLUMNS_MISSING, [feature.name for feature in features if feature.name not in known])
    if respelt := [name for name, at in known.items() if grid.names[at] != name][:MOST_NAMES_KEPT]:
        grid.notices.append(
            COLUMNS_RESPELT(names=[grid.names[known[name]] for name in respelt], known=respelt)
        )
    matched = {*known.values(), *naming[:1]}
    grid.note_names(
        COLUMNS_UNUSED, [c.name for at, c in enumerate(columns) if at not in matched and c.role != "id"]
    )

    summarise(columns, grid.cells)
    table = assemble(grid, columns, format_name)
    renamed = training.profile.options.rename_classes or {}
    classes = [[renamed.get(name, name) for name in table.cells(at)] for at in table.having("target")]
    named = table.cells(naming[0]) if naming else None
    return NewRows(X, table.row_ids(), named, classes[0] if classes else None, table.profile.notices, table)


def _words_to_flags(grid: Grid, at: int) -> None:
    """True and False, or yes and no, where training had 1 and 0."""
    cells = grid.cells[:, at]
    for row in np.flatnonzero(np.isnan(cells) & ~blank(cells)).tolist():
        if (meaning := truth(grid.words.texts[word_positions(cells[row : row + 1])[0]])) is not None:
            cells[row] = meaning


def _naming_columns(grid: Grid, columns: Sequence[Column]) -> list[int]:
    """The unused columns that say who each row is: by their heading, or with a word for each row."""
    unused = [at for at, column in enumerate(columns) if column.role == "ignored"]
    found = [
        at
        for test in (names.is_id, names.may_be_id, names.is_group)
        for at in unused
        if test(columns[at].name)
    ]
    each_its_own = (at for at in unused if len(columns[at].levels) == len(grid.cells))
    found += [at for at in each_its_own if at == 0 or columns[at].type == "text"]
    return list(dict.fromkeys(found))


def _recoded(grid: Grid, at: int, column: Column, feature: Column) -> Floats:
    codes, unseen = coded(column.levels, feature.levels)
    if unseen:
        grid.notices.append(VALUES_UNSEEN(name=feature.name, values=unseen[:MOST_NAMES_KEPT]))
    return np.array([*codes, np.nan])[np.nan_to_num(grid.cells[:, at], nan=-1).astype(np.intp)]


def _open_media(path: Path, filename: str, training: TableProfile, limits: Limits) -> tuple[Grid, str]:
    """The grid, with the training table's kind of features, and the name of its format."""
    (medium,) = (each for each in MEDIA if each.source == training.shape.source)
    options = ReadingOptions(picture_features=training.options.picture_features)
    if not filename.lower().endswith(ZIP_OR_TABLE):
        return grid_of_one(path, filename, medium, options), "archive"
    grid, format_name = open_grid(path, filename, options, limits)
    if grid.source not in ("table", medium.source):
        raise Refusal(medium.wanted(), "file")
    about_training = (NO_SPEAKERS.code, TWO_LEVELS.code)
    grid.warnings = [warning for warning in grid.warnings if warning.code not in about_training]
    return grid, format_name
