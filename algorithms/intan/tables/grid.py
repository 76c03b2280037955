"""What every format hands over: named columns of cells that are not yet typed.

All cells share one float64 matrix. A number is itself; a word is a NaN whose spare bits hold the word's
position in a list. So a table of any mix costs eight bytes a cell, and is turned or filtered as one array.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from unicodedata import normalize

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.messages import Message, Phrase
from intan.tables.numbers import spell_number
from intan.tables.options import ColumnRole, ColumnType, DecimalMark, ReadingOptions

MOST_NAMES_KEPT = 100  # In a notice.
BLANK = 0  # The position of the empty word, so an ordinary NaN is a blank cell.
_INVISIBLE = dict.fromkeys(map(ord, "\x00\x1a\u00ad\u200b\ufeff"))
_QUIET_NAN = 0x7FF8 << 48
_POSITION_BITS = (1 << 48) - 1


def word_cells(positions: Sequence[int] | Ints) -> Floats:
    return (np.asarray(positions, dtype=np.int64) | _QUIET_NAN).view(np.float64)


def word_positions(cells: Floats) -> Ints:
    """Meaningful only for the cells that are NaN."""
    return cells.view(np.int64) & _POSITION_BITS


def blank(cells: Floats) -> Mask:
    return cells.view(np.int64) == _QUIET_NAN


def tidied(text: str) -> str:
    """Without padding, single quotes or invisible marks, and with one spelling of accented letters."""
    if not (text.isascii() and text.isprintable()):
        text = normalize("NFC", text.translate(_INVISIBLE))
    text = " ".join(text.split())
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text


class Words(dict[str, int]):
    """Gives each text a position in ``texts``. Texts that differ only in padding share one."""

    def __init__(self) -> None:
        super().__init__({"": BLANK})
        self.texts = [""]

    def __missing__(self, text: str) -> int:
        tidy = tidied(text)
        position = self[text] = self.setdefault(tidy, len(self.texts))
        if position == len(self.texts):
            self.texts.append(tidy)
        return position

    def cells(self, texts: Sequence[str]) -> Floats:
        return word_cells(np.fromiter(map(self.__getitem__, texts), np.intp, len(texts)))

    def spell(self, cells: Floats) -> list[str]:
        pairs = zip(cells.tolist(), word_positions(cells).tolist(), strict=True)
        return [self.texts[position] if cell != cell else spell_number(cell) for cell, position in pairs]


@dataclass
class Grid:
    names: list[str]
    cells: Floats  # Rows × columns, best column-major.
    lines: Ints  # Where each row stands in the file, from 1.
    words: Words = field(default_factory=Words)
    types: dict[str, ColumnType] = field(default_factory=dict)  # As the file declares them, by name.
    roles: dict[str, ColumnRole] = field(default_factory=dict)
    levels: dict[str, set[str]] = field(default_factory=dict)  # Declared, so never merged or missing.
    annotations: Collection[str] = ()  # Columns that describe the objects and are no features.
    target_is_last: bool = False  # By the custom of the format, unless a name says otherwise.
    options: ReadingOptions = field(default_factory=ReadingOptions)
    known_ids: Collection[str] = ()  # Objects' names in lower case, which tell which way the table lies.
    written: dict[str, dict[int, str]] = field(default_factory=dict)  # See ``Table.written``; here by line.
    notices: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)  # Notices that bear on an experiment's answer.
    guesses: dict[str, Any] = field(default_factory=dict)  # By the name of the reading option.
    decimal: DecimalMark | None = None  # As the file's numbers show it.
    sheets: list[str] = field(default_factory=list)
    free_layout: bool = False  # Typed by hand, so it may lie on its side or hold units and totals.
    column_lines: Ints | None = None  # Of a turned table: where each column stood in the file.
    attachments: dict[str, list[bytes]] = field(default_factory=dict)  # By kind, one for each row.
    source: Literal["table", "recordings", "pictures"] = "table"

    def note_names(self, notice: Phrase, names: Sequence[str]) -> None:
        """Say this of these columns, if there are any."""
        if names:
            self.notices.append(notice(names=list(names[:MOST_NAMES_KEPT])))

    def row(self, index: int) -> list[str]:
        return self.words.spell(self.cells[index])

    def column(self, index: int) -> list[str]:
        return self.words.spell(self.cells[:, index])

    def line_of(self, row: int, column: int) -> int:
        if self.column_lines is not None and column < len(self.column_lines):
            return int(self.column_lines[column])
        return int(self.lines[row])

    def insert_column(self, at: int, name: str, texts: Sequence[str]) -> None:
        self.cells = np.insert(self.cells, at, self.words.cells(texts), axis=1)
        self.names.insert(at, name)
        if self.column_lines is not None:
            self.column_lines = np.insert(self.column_lines, at, self.column_lines[at - 1])

    def keep_rows(self, kept: Mask) -> None:
        if kept.all():
            return
        rows = np.flatnonzero(kept)
        for column in self.cells.T:  # In place: a second copy of a large table would double the memory.
            column[: len(rows)] = column[rows]
        self.cells, self.lines = self.cells[: len(rows)], self.lines[rows]
        self.attachments = {kind: [items[row] for row in rows] for kind, items in self.attachments.items()}

    def keep_columns(self, kept: Mask) -> None:
        columns = np.flatnonzero(kept)
        for new, old in enumerate(columns):
            if new != old:
                self.cells[:, new] = self.cells[:, old]
        self.cells, self.names = self.cells[:, : len(columns)], [self.names[old] for old in columns]
        if self.column_lines is not None:
            self.column_lines = self.column_lines[columns]
