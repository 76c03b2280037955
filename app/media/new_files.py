"""What a model of recordings or pictures is asked about: one file, or a zip of them."""

from pathlib import Path

from algorithms.messages import Refusal
from app.media import phrases
from app.media.grids import grid_of_one
from app.media.medium import MEDIA
from app.tables.grid import Grid
from app.tables.limits import Limits
from app.tables.opening import open_grid
from app.tables.options import ReadingOptions
from app.tables.schema import TableProfile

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
    about_training = (phrases.NO_SPEAKERS.code, phrases.TWO_LEVELS.code)
    grid.warnings = [warning for warning in grid.warnings if warning.code not in about_training]
    return grid, format_name
