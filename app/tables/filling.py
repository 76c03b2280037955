"""Rows of text into the cells of a grid, a block at a time."""

import re
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice

import numpy as np

from algorithms.arrays import Floats, Mask
from app.tables.grid import Grid, Words
from app.tables.limits import Limits
from app.tables.options import DecimalMark
from app.tables.spelling import spell_number

Row = tuple[int, list[str]]  # A line's number and its fields.

BLOCK_CELLS = 100_000
_JOINT = "\x00"
_CODE_AHEAD = re.compile(r"(?:^|\x00) *(?:0[0-9]+|[0-9]{16,}) *(?=\x00|$)")


def fill_grid(
    names: list[str],
    rows: Iterable[Row],
    limits: Limits,
    mark: DecimalMark = ".",
    verbatim: Iterable[str] = (),
) -> Grid:
    """Each row must be as long as ``names``. The ``verbatim`` columns keep their digits as written."""
    width, words, rows = len(names), Words(), iter(rows)
    limits.check_shape(0, width)
    wanted = set(verbatim)
    wordy = np.array([name in wanted for name in names], dtype=bool)
    lines = array("q")
    blocks: list[Floats] = []
    while True:
        texts: list[str] = []
        for line, fields in islice(rows, max(BLOCK_CELLS // width, 4)):
            lines.append(line)
            texts += fields
        if not texts:
            break
        limits.check_shape(len(lines), width)
        block = np.array(texts, dtype=object).reshape(-1, width)
        if not blocks:
            wordy |= _wordy_columns(block, mark)
        blocks.append(_cells(block, wordy, mark, words))
    return Grid(names, _joined(blocks, len(lines), width), np.array(lines, dtype=np.intp), words)


def typed_text(value: object) -> str:
    """A cell of a format that knows its typesas text."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | Decimal):
        return spell_number(float(value))
    return "" if value is None else str(value)


def _wordy_columns(block: np.ndarray, mark: DecimalMark) -> Mask:
    """Columns that are quicker, or only faithful, when read as words: mostly text, or with codes like 007."""
    numbers = _plain_numbers(block.ravel().tolist(), mark).reshape(block.shape)
    wordy = (np.isnan(numbers) & (block != "")).sum(axis=0) > len(block) / 2
    if _CODE_AHEAD.search(_JOINT.join(block.ravel().tolist())):
        wordy |= [_CODE_AHEAD.search(_JOINT.join(column)) is not None for column in block.T.tolist()]
    return wordy


def _cells(block: np.ndarray, wordy: Mask, mark: DecimalMark, words: Words) -> Floats:
    cells = np.full(block.shape, np.nan)
    filled = block != ""
    tried = filled & ~wordy
    cells[tried] = _plain_numbers(block[tried].tolist(), mark)
    left = filled & np.isnan(cells)
    cells[left] = words.cells(block[left].tolist())
    return cells


def _plain_numbers(texts: Sequence[str], mark: DecimalMark) -> Floats:
    """NaN for whatever needs a closer look."""
    joined = _JOINT.join(texts)
    if texts and (mark == "," or "_" in joined):
        # Python would read 1_2 as twelve, and beside decimal commas a point may set off thousands.
        joined = joined.replace("_", "x")
        respelled = (joined.replace(".", "x").replace(",", ".") if mark == "," else joined).split(_JOINT)
        texts = respelled if len(respelled) == len(texts) else ["x"] * len(texts)
    numbers: list[float] = []
    remaining = map(float, texts)
    while True:
        try:
            numbers.extend(remaining)  # Keeps what came before a failure, and goes on after it.
        except ValueError:
            numbers.append(np.nan)
        else:
            return np.array(numbers, dtype=np.float64)


def _joined(blocks: list[Floats], rows: int, width: int) -> Floats:
    cells = np.empty((rows, width), order="F")
    while blocks:  # Each block is freed as soon as it is copied.
        block = blocks.pop()
        cells[rows - len(block) : rows] = block
        rows -= len(block)
    return cells


def peek(rows: Iterable[Row], most_rows: int, most_cells: int) -> tuple[list[Row], Iterable[Row]]:
    """The first rows, and all the rows."""
    head: list[Row] = []
    rows = iter(rows)
    for row in rows:
        head.append(row)
        most_cells -= len(row[1])
        if len(head) >= most_rows or (most_cells <= 0 and len(head) >= 8):
            break
    return head, chain(head, rows)
