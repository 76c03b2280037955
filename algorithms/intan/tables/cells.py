"""One column's cells on their way to a type, and the loop that takes each column through the cell rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from intan.arrays import Floats, Mask
from intan.messages import MOST_ITEMS_LISTED, Message, phrase
from intan.tables import names
from intan.tables.categories import natural_order
from intan.tables.grid import BLANK, MOST_NAMES_KEPT, Grid, word_positions
from intan.tables.numbers import MissingMarks, spell_number
from intan.tables.options import ColumnType, DateOrder
from intan.tables.schema import Column
from intan.tables.summary import BLOCK_CELLS

MOST_CATEGORIES = 200
FEW_VALUES = 10

WORD_AT = phrase("table_word_at", "{word:q} in {name:q} on line {line:d}")
MISSING_WORDS = phrase("table_gap_words", "Cells with {words:q} were read as gaps in {names:q}.")


class Notes(dict[str, Message]):
    """One message of each kind for all columns: lists are joined, counts added, and the rest said once."""

    def add(self, message: Message) -> None:
        known = self.setdefault(message.code, message).params
        for key, value in message.params.items() if known is not message.params else ():
            if key == "count":
                known[key] += value
            elif isinstance(value, list):
                room = (MOST_NAMES_KEPT if key in ("names", "words") else MOST_ITEMS_LISTED) - len(known[key])
                known[key] += [item for item in value if room > 0 and item not in known[key]][:room]


class Cells:
    """Plain numbers stand in ``values``. The rules work on the other cells, once for each distinct text."""

    def __init__(self, grid: Grid, at: int, known: Column | None, notices: Notes, warnings: Notes) -> None:
        self.grid, self.options, self.at = grid, grid.options, at
        self.name, self.values = grid.names[at], grid.cells[:, at]
        self.note, self.warn = notices.add, warnings.add
        self.known = known  # For new rows: the training table's column, whose notation they follow.
        self.notation: dict[str, Any] = dict(known.notation or {}) if known else {}
        self.declared = set(known.levels if known else grid.levels.get(self.name, ()))
        self.kind = _asked_type(grid, self.name, known)  # None until a rule settles it.
        self.may_be_number = True
        self.mark_is_sure = True  # Whether anything tells how to read 1,234.
        self.date_order: DateOrder = "day_first"
        self.gather_words()

    def gather_words(self) -> None:
        self.rows = np.flatnonzero(np.isnan(self.values) & (word_positions(self.values) != BLANK))
        positions, self.which, self.counts = np.unique(
            word_positions(self.values[self.rows]), return_inverse=True, return_counts=True
        )
        self.texts = [self.grid.words.texts[position] for position in positions.tolist()]
        # For each text: whether it is a missing value, its number, its unit, and -1 or 1 if beyond a limit.
        self.missing = np.zeros(len(self.texts), bool)
        self.numbers = np.full(len(self.texts), np.nan)
        self.units = [""] * len(self.texts)
        self.sides = np.zeros(len(self.texts), np.intp)

    @property
    def open_to_numbers(self) -> bool:
        return self.may_be_number and self.kind in (None, "numeric")

    @property
    def plain(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @property
    def filled(self) -> int:
        return len(self.plain) + int(self.counts[~self.missing].sum())

    @property
    def present(self) -> list[str]:
        return [self.texts[index] for index in np.flatnonzero(~self.missing).tolist()]

    @property
    def stray(self) -> Mask:
        return np.isnan(self.numbers) & ~self.missing

    @property
    def distinct(self) -> int:
        return len(np.unique(self.plain)) + int((~self.missing).sum())

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(bool, map(test, self.texts)), bool, len(self.texts))

    def example(self, index: int) -> Message:
        line = self.grid.line_of(self.rows[np.argmax(self.which == index)], self.at)
        return WORD_AT(word=self.texts[index][:60], name=self.name, line=line)

    def keep_written(self, chosen: Mask) -> None:
        """Remember the texts that their numbers cannot give back."""
        taken = chosen[self.which]
        pairs = zip(self.grid.lines[self.rows[taken]].tolist(), self.which[taken].tolist(), strict=True)
        self.grid.written.setdefault(self.name, {}).update((line, self.texts[at]) for line, at in pairs)

    def to_column(self) -> Column:
        """Write the cells in their type's numbers. A text column's distinct values are its levels too."""
        if marks := [self.texts[index] for index in np.flatnonzero(self.missing)]:
            self.note(MISSING_WORDS(words=marks, names=[self.name]))
        if self.kind in ("numeric", "date"):
            self.values[self.rows] = np.where(self.missing, np.nan, self.numbers)[self.which]
            return Column(self.name, self.kind, notation=self.notation or None)
        filled, numeric = self.filled, ~np.isnan(self.values)
        numbers, which = np.unique(self.values[numeric], return_inverse=True)
        spelled = list(map(spell_number, numbers.tolist()))
        levels = natural_order({*self.present, *spelled})
        position = {level: code for code, level in enumerate(levels)}
        codes = np.where(self.missing, np.nan, [position.get(text, 0) for text in self.texts])
        self.values[numeric] = np.array([position[text] for text in spelled])[which]
        self.values[self.rows] = codes[self.which]
        many = len(levels) == filled > 3 or len(levels) > min(MOST_CATEGORIES, max(20, 0.6 * filled))
        kind = self.kind or ("text" if many else "categorical")
        return Column(self.name, kind, levels=levels, notation=self.notation or None)


def type_columns(
    grid: Grid, rules: Sequence[Callable[[Cells], None]], known: Mapping[str, Column]
) -> list[Column]:
    """Turns the grid's cells into each type's numbers, in place."""
    notices, warnings, columns = Notes(), Notes(), []
    plain = _plain_columns(grid, known, notices)
    for at, name in enumerate(grid.names):
        if plain[at]:
            columns.append(Column(name, "numeric"))
            continue
        cells = Cells(grid, at, known.get(name), notices, warnings)
        for rule in rules:
            rule(cells)
        columns.append(cells.to_column())
    grid.notices += notices.values()
    grid.warnings += warnings.values()
    found = notices.get(MISSING_WORDS.code)
    everywhere = missing_marks(grid).among_numbers  # Unlike one column's own words.
    grid.guesses["gap_words"] = list(filter(everywhere, found.params["words"])) if found else []
    return columns


def missing_marks(grid: Grid, name: str = "") -> MissingMarks:
    # A folder called "none" holds that word.
    words = grid.options.gap_words if grid.source == "table" else grid.options.gap_words or []
    return MissingMarks.of(words, (grid.options.column_gap_words or {}).get(name, ()))


def _asked_type(grid: Grid, name: str, known: Column | None) -> ColumnType | None:
    return known.type if known else (grid.options.types or {}).get(name) or grid.types.get(name)


def _plain_columns(grid: Grid, known: Mapping[str, Column], notices: Notes) -> Mask:
    """Those that no rule would change, found in blocks because a table may have 500,000."""
    cells, texts, marks = grid.cells, grid.words.texts, missing_marks(grid)
    special = {*(grid.options.column_gap_words or ()), *(name for name in known if known[name].notation)}
    first = np.nan_to_num(cells[0], posinf=0, neginf=0)
    for at in np.flatnonzero((first % 1 == 0) | (first >= 10_000)).tolist():
        if names.is_date(grid.names[at]) or names.is_code(grid.names[at]):
            special.add(grid.names[at])
    plain = np.array(
        [
            name not in special and _asked_type(grid, name, known.get(name)) in (None, "numeric")
            for name in grid.names
        ]
    )
    plain &= not marks.numbers
    is_missing = np.array([not text or marks.among_numbers(text) for text in texts])
    step = max(BLOCK_CELLS // len(cells), 1)
    for start in range(0, len(plain), step):
        block, part = cells[:, start : start + step], plain[start : start + step]
        number = np.isfinite(block)
        if number.all():
            continue
        positions = np.where(number, BLANK, word_positions(block))
        more_than_ticks = (number & (block != 1)).any(axis=0)
        part &= more_than_ticks & is_missing[positions].all(axis=0) & ~np.isinf(block).any(axis=0)
        if len(worded := np.flatnonzero(part & positions.any(axis=0))):
            words = [texts[at] for at in np.unique(positions[:, worded]) if at != BLANK]
            having = [grid.names[start + at] for at in worded[:MOST_NAMES_KEPT]]
            notices.add(MISSING_WORDS(words=words, names=having))
    return plain
