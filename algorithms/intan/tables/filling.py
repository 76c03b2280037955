"""Rows of text into the cells of a grid, a block at a time."""

import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, MutableSequence, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Mask
from intan.tables.grid import Grid, Words
from intan.tables.limits import Limits
from intan.tables.names import is_code, suggests_target
from intan.tables.numbers import spell_number
from intan.tables.options import DecimalMark

Texts = NDArray[np.object_]
Row = tuple[int, list[str]]  # A line's number and its fields.

BLOCK_CELLS = 20_000  # Their texts stay in the processor's cache.
MOST_SCREENED = 1_000
_JOINT = "\x00"
_CODE_AHEAD = re.compile(r"(?:^|\x00) *(?:0[0-9]+|[0-9]{16,}) *(?=\x00|$)")


@dataclass
class CellReader:
    wordy: Mask  # The columns that are read as words even where they hold digits.
    mark: DecimalMark
    words: Words

    def cells(self, block: Texts, columns: Mask | slice = slice(None)) -> Floats:
        cells = np.full(block.shape, np.nan)
        filled = block != ""
        tried = filled & ~self.wordy[columns]
        cells[tried] = _plain_numbers(block[tried].tolist(), self.mark)
        left = filled & np.isnan(cells)
        cells[left] = self.words.cells(block[left].tolist())
        return cells


# Offers the cells of many rows that follow a line, taking them out of the rows still to come.
Bulk = Callable[[int, CellReader], Floats | None]


def fill_grid(
    names: list[str],
    rows: Iterable[Row],
    limits: Limits,
    mark: DecimalMark = ".",
    verbatim: Collection[str] = (),
    bulk: Bulk | None = None,
    target: str | None = None,
) -> Grid:
    """Each row must be as long as ``names``. The ``verbatim`` columns keep their digits as written."""
    width, rows = len(names), iter(rows)
    limits.check_shape(0, width)
    wanted = set(verbatim)
    reader = CellReader(np.array([name in wanted for name in names], dtype=bool), mark, Words())
    lines = array("q")
    blocks: list[Floats] = []
    while True:
        if bulk and lines and (cells := bulk(lines[-1], reader)) is not None:
            lines.extend(range(lines[-1] + 1, lines[-1] + 1 + len(cells)))
        elif len(block := _next_block(rows, width, lines)):
            if not blocks:
                reader.wordy |= _wordy_columns(block, mark) | _decimal_codes(block, names, target)
            cells = reader.cells(block)
        else:
            return Grid(names, _joined(blocks, len(lines), width), np.array(lines, np.intp), reader.words)
        limits.check_shape(len(lines), width)
        blocks.append(cells)


def _next_block(rows: Iterator[Row], width: int, lines: MutableSequence[int]) -> Texts:
    texts: list[str] = []
    for line, fields in islice(rows, max(BLOCK_CELLS // width, 4)):
        lines.append(line)
        texts += fields
    return np.array(texts, dtype=object).reshape(-1, width)


def typed_text(value: object) -> str:
    """A cell of a format that knows its types as text."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float | Decimal):
        return spell_number(float(value))
    return "" if value is None else str(value)


def _wordy_columns(block: Texts, mark: DecimalMark) -> Mask:
    """Columns that are quicker, or only faithful, when read as words: mostly text, or with codes like 007."""
    numbers = _plain_numbers(block.ravel().tolist(), mark).reshape(block.shape)
    wordy = (np.isnan(numbers) & (block != "")).sum(axis=0) > len(block) / 2
    if _CODE_AHEAD.search(_JOINT.join(block.ravel().tolist())):
        wordy |= [_CODE_AHEAD.search(_JOINT.join(column)) is not None for column in block.T.tolist()]
    return wordy


def _decimal_codes(block: Texts, names: list[str], target: str | None) -> Mask:
    """Columns of classes or codes in which 250.1 and 250.10 may differ."""
    found = np.zeros(len(names), bool)
    for at in range(len(names)) if len(names) <= MOST_SCREENED else (*range(MOST_SCREENED - 1), -1):
        if names[at] == target or suggests_target(names[at]) or is_code(names[at]):
            texts = set(block[:, at])
            found[at] = len(texts) <= max(len(block) / 2, 50) and any("." in text for text in texts)
    return found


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
