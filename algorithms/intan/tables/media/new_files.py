"""What a model of recordings or pictures is asked about: one file, or a zip of them."""

from pathlib import Path

from intan.messages import Refusal
from intan.tables.grid import Grid
from intan.tables.limits import Limits
from intan.tables.media.grids import NO_SPEAKERS, TWO_LEVELS, grid_of_one
from intan.tables.media.medium import MEDIA
from intan.tables.opening import open_grid
from intan.tables.options import ReadingOptions
from intan.tables.schema import TableProfile

ZIP_OR_TABLE = (".zip", ".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".gz")


def open_new_files(path: Path, filename: str, training: TableProfile, limits: Limits) -> tuple[Grid, str]:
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
