"""Rows of text into the cells of a grid, a block at a time."""

import re
from array import array
from collections.abc import Collection, Iterable, Iterator, MutableSequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import FailFast, TypeAdapter

from intan.arrays import Floats, Mask
from intan.tables.grid import Grid, Words
from intan.tables.limits import Limits
from intan.tables.names import is_code, suggests_target
from intan.tables.numbers import spell_number
from intan.tables.options import DecimalMark

Texts = NDArray[np.object_]
Row = tuple[int, list[str]]  # A line's number and its fields.

FIRST_CELLS = 20_000  # By which columns of words and codes are known.
BLOCK_CELLS = 5_000  # Their texts stay in the processor's cache.
MOST_SCREENED = 1_000
# Reads a list of numbers several times as quickly as ``float`` does.
_FLOATS: TypeAdapter[list[float]] = TypeAdapter(Annotated[list[float], FailFast()])
_JOINT = "\x00"
_CODE_AHEAD = re.compile(r"(?:^|\x00) *(?:0[0-9]+|[0-9]{16,}) *(?=\x00|$)")


def fill_grid(
    names: list[str],
    rows: Iterable[Row],
    limits: Limits,
    mark: DecimalMark = ".",
    verbatim: Collection[str] = (),
    target: str | None = None,
) -> Grid:
    """Each row must be as long as ``names``. The ``verbatim`` columns keep their digits as written."""
    width, rows, words = len(names), iter(rows), Words()
    limits.check_shape(0, width)
    wordy = np.fromiter(map(set(verbatim).__contains__, names), bool, width)  # Even where they hold digits.
    lines = array("q")
    blocks: list[Floats] = []
    while len(block := _next_block(rows, width, lines)):
        limits.check_shape(len(lines), width)
        if not blocks:
            wordy |= _wordy_columns(block, mark) | _decimal_codes(block, names, target)
        cells = np.full(block.shape, np.nan)
        cells[:, ~wordy] = _plain_numbers(block[:, ~wordy], mark)
        left = np.isnan(cells)
        cells[left] = words.cells(block[left].tolist())
        blocks.append(cells)
    return Grid(names, _joined(blocks, len(lines), width), np.array(lines, np.intp), words)


def _next_block(rows: Iterator[Row], width: int, lines: MutableSequence[int]) -> Texts:
    texts: list[str] = []
    for line, fields in islice(rows, max((BLOCK_CELLS if lines else FIRST_CELLS) // width, 4)):
        lines.append(line)
        texts += fields
    return np.fromiter(texts, object, len(texts)).reshape(-1, width)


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
    wordy = (np.isnan(_plain_numbers(block, mark)) & (block != "")).sum(axis=0) > len(block) / 2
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


def _plain_numbers(block: Texts, mark: DecimalMark) -> Floats:
    """NaN for whatever needs a closer look."""
    texts = block.ravel().tolist()
    joined = _JOINT.join(texts)
    if mark == "," or "_" in joined:
        # Python would read 1_2 as twelve, and beside decimal commas a point may set off thousands.
        joined = joined.replace("_", "x")
        respelled = (joined.replace(".", "x").replace(",", ".") if mark == "," else joined).split(_JOINT)
        texts = respelled if len(respelled) == len(texts) else ["x"] * len(texts)
    texts = texts if all(texts) else [text or "nan" for text in texts]
    with suppress(ValueError):
        return np.array(_FLOATS.validate_python(texts), dtype=np.float64).reshape(block.shape)
    numbers: list[float] = []
    remaining = map(float, texts)
    while len(numbers) < len(texts):
        try:
            numbers.extend(remaining)  # Keeps what came before a failure, and goes on after it.
        except ValueError:
            numbers.append(np.nan)
    return np.reshape(numbers, block.shape)


def _joined(blocks: list[Floats], rows: int, width: int) -> Floats:
    cells = np.empty((rows, width), order="F")
    while blocks:  # Each block is freed as soon as it is copied.
        block = blocks.pop()
        cells[rows - len(block) : rows] = block
        rows -= len(block)
    return cells
