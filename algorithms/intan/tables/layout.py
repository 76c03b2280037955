"""Put a grid in order: objects in rows, and one name for each column."""

from collections import Counter

import numpy as np

from intan.arrays import Mask
from intan.messages import phrase
from intan.tables import names
from intan.tables.dates import looks_like_a_spoiled_name
from intan.tables.grid import MOST_NAMES_KEPT, Grid, blank
from intan.tables.numbers import is_word

SAMPLE = 50

TRANSPOSED = phrase(
    "table_transposed",
    "The objects seem to be in columns, so the table was turned: each column became a row.",
)
UNNAMED = phrase("table_unnamed", "Columns without a name were named {names:q}.")
UNNAMED_EMPTY = phrase(
    "table_unnamed_empty", "Columns with neither a name nor values were dropped (at position {positions:d})."
)
REPEATED_NAMES = phrase("table_repeated_names", "Repeats of the names {names:q} were renamed {renamed:q}.")
DATE_NAMES = phrase(
    "table_date_names",
    "The names {names:q} look like dates. A spreadsheet may have spoiled gene names such as MARCH1 or SEPT2.",
)


def drop_empty(grid: Grid) -> None:
    """Empty rows, and columns with neither a name nor values."""
    if not grid.free_layout:
        return
    grid.keep_rows(np.asarray(~blank(grid.cells).all(axis=1)))
    if empty := [at for at, name in enumerate(grid.names) if not name and blank(grid.cells[:, at]).all()]:
        grid.notices.append(UNNAMED_EMPTY(positions=[at + 1 for at in empty[:MOST_NAMES_KEPT]]))
        grid.keep_columns(~np.isin(np.arange(len(grid.names)), empty))


def put_objects_in_rows(grid: Grid) -> None:
    transposed = (
        grid.guesses.get("transposed") if grid.options.transposed is None else grid.options.transposed
    )
    if transposed is None and grid.free_layout and not grid.types and _lies_on_its_side(grid):
        transposed = True
        grid.notices.append(TRANSPOSED())
    grid.guesses["transposed"] = bool(transposed)
    if transposed:
        _turn(grid)


def _word_mask(grid: Grid, rows: slice | list[int], columns: slice) -> Mask:
    cells = grid.cells[rows, columns]
    return np.array([is_word(text) for text in grid.words.spell(cells.ravel())], bool).reshape(cells.shape)


def _lies_on_its_side(grid: Grid) -> bool:
    (rows, width), known_ids = grid.cells.shape, grid.known_ids
    if width < 3 or rows < 2:
        return False
    edges = sorted({*range(min(rows, SAMPLE)), *range(max(rows - 5, 0), rows)})
    row_names = grid.words.spell(grid.cells[edges, 0])
    if known_ids:
        across = sum(name.casefold() in known_ids for name in grid.names[1:]) / (width - 1)
        if across > 0.5 and sum(name.casefold() in known_ids for name in row_names) <= 1:
            return True
    if sum(map(is_word, row_names)) < 0.8 * len(edges) or len(set(row_names)) < 0.8 * len(edges):
        return False
    if any(names.target_rank(name) is not None for name in grid.names[1:]):
        return False
    words = _word_mask(grid, edges, slice(1, SAMPLE))
    wordy = words.mean(axis=1) > 0.8
    if wordy.mean() > 0.5 or words[~wordy].mean(axis=0).max() > 0.5:
        return False  # Text runs down a column, as it does in an upright table.
    if any(map(names.suggests_target, np.array(row_names, dtype=object)[wordy])):
        return True
    return any(names.target_rank(name) == 0 for name in row_names) or (
        names.heads_feature_names(grid.names[0]) and rows > max(width, 20)
    )


def _turn(grid: Grid) -> None:
    """The first column becomes the header, and the header the first column."""
    has_header = grid.guesses.get("header_row") != 0
    corner = grid.names[0] if has_header and not names.heads_feature_names(grid.names[0]) else ""
    cells = np.empty((len(grid.names) - 1, len(grid.cells) + 1), order="F")
    cells[:, 0] = grid.words.cells(grid.names[1:])
    cells[:, 1:] = grid.cells[:, 1:].T
    grid.names = [corner or "id", *grid.column(0)]
    grid.types, grid.roles = {}, {grid.names[0]: "id"}
    grid.column_lines = np.concatenate([[grid.guesses.get("header_row", 0)], grid.lines])
    grid.cells, grid.lines = cells, np.arange(1, len(cells) + 1)
    grid.attachments, grid.source = {}, "table"


def name_columns(grid: Grid) -> None:
    taken = set(grid.names)
    seen: Counter[str] = Counter()
    unnamed: list[str] = []
    repeated: list[str] = []
    renamed: list[str] = []
    for at, name in enumerate(grid.names):
        if name and not seen[name]:
            seen[name] = 1
            continue
        new = stem = name or f"column {at + 1}"
        while new in taken:
            seen[stem] = max(seen[stem], 1) + 1
            new = f"{stem} ({seen[stem]})"
        taken.add(new)
        grid.names[at] = new
        if name:
            repeated.append(name)
        (renamed if name else unnamed).append(new)
    grid.note_names(UNNAMED, unnamed)
    if repeated:
        originals = list(dict.fromkeys(repeated))[:MOST_NAMES_KEPT]
        grid.notices.append(REPEATED_NAMES(names=originals, renamed=renamed[:MOST_NAMES_KEPT]))
    grid.note_names(DATE_NAMES, list(filter(looks_like_a_spoiled_name, grid.names)))
