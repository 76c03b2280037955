"""A zip of recordings or pictures, with a folder for each class."""

from intan.tables.files import Format, Upload, encoding_notices, zip_members
from intan.tables.grid import Grid
from intan.tables.media.archives import files_in, is_content, names_encoding
from intan.tables.media.grids import grid_of_files
from intan.tables.media.medium import MEDIA

OF_DOCUMENTS = {"[Content_Types].xml", "content.xml", "xl/workbook.xml"}  # These zips hold pictures too.


def recognises(upload: Upload) -> bool:
    names = zip_members(upload)
    return OF_DOCUMENTS.isdisjoint(names) and any(
        medium.claims(name) for name in filter(is_content, names) for medium in MEDIA
    )


def read(upload: Upload) -> Grid:
    guessed = None if upload.options.encoding else names_encoding(upload.path)
    with files_in(upload.path, upload.options.encoding or guessed) as files:
        grid = grid_of_files(files, upload.options, upload.limits)
    if guessed:
        grid.guesses["encoding"] = guessed
        grid.notices += encoding_notices(guessed)
    return grid


FORMAT = Format("archive", recognises, read)
