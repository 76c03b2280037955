"""Put a grid in order: objects in rows, nothing but data under the header, one name for each column."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from intan.arrays import Mask
from intan.messages import Refusal, phrase
from intan.tables import names
from intan.tables.dates import looks_like_a_spoiled_name
from intan.tables.files import NO_ROWS
from intan.tables.grid import Grid, blank, word_positions
from intan.tables.numbers import is_number, is_word
from intan.tables.orange import take_declarations
from intan.tables.sheet import LINES_BELOW, LINES_INSIDE

MOST_NAMES_KEPT = 100
MOST_LINES_BELOW = 20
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


def arrange(grid: Grid, transposed: bool | None, known_ids: Collection[str] = ()) -> None:
    """``known_ids`` are objects' names in lower case, which tell which way the table lies."""
    if grid.free_layout:
        grid.keep_rows(np.asarray(~blank(grid.cells).all(axis=1)))
        _drop_empty_unnamed(grid)
        _require_rows(grid)
        take_declarations(grid)
        _require_rows(grid)
        _drop_lines_below(grid)
    _require_rows(grid)
    if transposed is None and grid.free_layout and not grid.types and _lies_on_its_side(grid, known_ids):
        transposed = True
        grid.notices.append(TRANSPOSED())
    grid.guesses["transposed"] = bool(transposed)
    if transposed:
        _turn(grid)
        _require_rows(grid)
    elif grid.free_layout:
        _drop_units(grid)
    name_columns(grid)


def _require_rows(grid: Grid) -> None:
    if not grid.cells.size:
        raise Refusal(NO_ROWS(), "file")


def _drop_empty_unnamed(grid: Grid) -> None:
    empty = [at for at, name in enumerate(grid.names) if not name and blank(grid.cells[:, at]).all()]
    if empty:
        grid.notices.append(UNNAMED_EMPTY(positions=[at + 1 for at in empty[:MOST_NAMES_KEPT]]))
        grid.keep_columns(~np.isin(np.arange(len(grid.names)), empty))


def _drop_lines_below(grid: Grid) -> None:
    rows = end = len(grid.cells)
    while end > max(rows - MOST_LINES_BELOW, 1) and _is_below(grid, end - 1):
        end -= 1
    if end < rows:
        grid.notices.append(LINES_BELOW(count=rows - end, lines=grid.lines[end:]))
        grid.keep_rows(np.arange(rows) < end)


def _is_below(grid: Grid, row: int) -> bool:
    """A total, or a remark: words alone, set off by an empty line or unlike the cells above them."""
    filled = np.flatnonzero(~blank(grid.cells[row]))
    first = grid.words.spell(grid.cells[row, filled[:1]])[0]
    above = grid.words.spell(grid.cells[max(row - SAMPLE, 0) : row, filled[0]])
    if not is_word(first) or first in above:
        return False
    if names.is_total(first):
        return sum(map(names.is_total, above)) < len(above) / 2
    if len(filled) > min(len(grid.names) / 2, 3) or not all(
        map(is_word, grid.words.spell(grid.cells[row, filled]))
    ):
        return False
    earlier = word_positions(grid.cells[max(row - SAMPLE, 0) : row, filled])
    if (earlier == word_positions(grid.cells[row, filled])).any():
        return False  # It has a class, say.
    set_off = grid.lines[row] - grid.lines[row - 1] > grid.lines[1] - grid.lines[0]
    among_numbers = filled[0] == 0 and sum(map(is_word, above)) < len(above) / 2
    return set_off or among_numbers or len(first) > 10 + max(map(len, above[: len(above) // 2 + 1]))


def _word_mask(grid: Grid, rows: slice | list[int], columns: slice) -> Mask:
    cells = grid.cells[rows, columns]
    return np.array([is_word(text) for text in grid.words.spell(cells.ravel())], bool).reshape(cells.shape)


def _lies_on_its_side(grid: Grid, known_ids: Collection[str]) -> bool:
    rows, width = grid.cells.shape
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
    if any(
        names.target_rank(name) is not None or names.may_be_target(name)
        for name in np.array(row_names)[wordy]
    ):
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


def _drop_units(grid: Grid) -> None:
    """A row under the header with units or dashes, and no number, over the columns of numbers."""
    if len(grid.cells) < 3 or not grid.guesses["header_row"]:
        return
    top = grid.words.spell(grid.cells[0, :SAMPLE])
    words = _word_mask(grid, slice(SAMPLE), slice(SAMPLE))
    numeric = (words[1:].mean(axis=0) < 0.2) & ~blank(grid.cells[1:SAMPLE, :SAMPLE]).all(axis=0)
    if any(map(is_number, top)):
        return
    units = words[0, numeric].sum() >= (2 if words[0, ~numeric].any() else 1)
    if units or not any(map(str.isalnum, "".join(top))):
        grid.notices.append(LINES_INSIDE(count=1, lines=grid.lines[:1]))
        grid.keep_rows(np.arange(len(grid.cells)) > 0)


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
    if unnamed:
        grid.notices.append(UNNAMED(names=unnamed[:MOST_NAMES_KEPT]))
    if repeated:
        originals = list(dict.fromkeys(repeated))[:MOST_NAMES_KEPT]
        grid.notices.append(REPEATED_NAMES(names=originals, renamed=renamed[:MOST_NAMES_KEPT]))
    if spoiled := [name for name in grid.names if looks_like_a_spoiled_name(name)]:
        grid.notices.append(DATE_NAMES(names=spoiled[:MOST_NAMES_KEPT]))
