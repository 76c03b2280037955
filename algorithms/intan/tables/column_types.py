"""Give each column of a grid its type, and turn its cells into that type's numbers in place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.messages import MOST_ITEMS_LISTED, Message, Refusal, phrase
from intan.tables import names
from intan.tables.categories import case_variants, may_merge, natural_order
from intan.tables.cell_notes import (
    CASE_KEPT,
    CASE_MERGED,
    CODES,
    DAY_COUNTS,
    INFINITIES,
    MISSING_WORDS,
    MIXED_COLUMNS,
    STRAY_WORDS,
    UNITS,
    CellNotes,
)
from intan.tables.dates import dates_from_numbers, read_date, spell_date
from intan.tables.grid import BLANK, Grid, word_positions
from intan.tables.numbers import (
    MissingMarks,
    is_ambiguous,
    is_code,
    is_number,
    read_number,
    shown_mark,
    spell_number,
    split_unit,
)
from intan.tables.options import ColumnType, DateOrder, ReadingOptions
from intan.tables.schema import Column
from intan.tables.summary import BLOCK_CELLS

MOST_CATEGORIES = 200
FEW_VALUES = 10

NOT_DATES = phrase(
    "table_not_dates", "The column {name:q} holds no dates that IntAn can read. Write them as 2024-01-31."
)
WORD_AT = phrase("table_word_at", "{word:q} in {name:q} on line {line:d}")
AMBIGUOUS_NUMBER = phrase(
    "table_ambiguous_number",
    "The mark in {cell} may set off thousands or decimals. It was read as {number}; "
    "if that is wrong, choose the decimal mark.",
)
AMBIGUOUS_DATE = phrase(
    "table_ambiguous_date",
    "The day or the month may come first in {cell}. It was read as {date}; "
    "if that is wrong, choose the order of dates.",
)


@dataclass
class _Words:
    """The cells of one column that are neither blank nor plain numbers."""

    rows: Ints
    which: Ints  # For each of those rows, a position in ``texts``.
    texts: list[str]
    counts: Ints

    def where(self, test: Callable[[str], bool]) -> Mask:
        return np.fromiter(map(test, self.texts), bool, len(self.texts))

    def surely_text(self, rows: int) -> bool:
        """Spares a million names from being tried as numbers."""
        sample = self.texts[:: len(self.texts) // 500 + 1]
        return len(self.texts) > max(1000, rows / 2) and not any(map(is_number, sample))


class ColumnTyper:
    def __init__(self, grid: Grid, options: ReadingOptions) -> None:
        self.grid = grid
        self.options = options
        self.marks = MissingMarks.of(options.gap_words)
        self.notes = CellNotes()

    def columns(self, types: Mapping[str, ColumnType]) -> list[Column]:
        """A text column's distinct values are returned as its levels too."""
        cells = self.grid.cells
        plain = self._plain_columns(types)
        columns = []
        for at, name in enumerate(self.grid.names):
            kind = types.get(name)
            if kind == "date" or (kind is None and cells[0, at] >= 10_000 and names.is_date(name)):
                kind = "date" if self._spell_dates(at) else kind
            simple = plain[at] and kind in (None, "numeric")
            columns.append(Column(name, "numeric") if simple else self._column(at, kind))
        return columns

    def _plain_columns(self, types: Mapping[str, ColumnType]) -> Mask:
        """Those with only numbers and missing values, found in blocks because a table may have 500,000."""
        cells, texts = self.grid.cells, self.grid.words.texts
        plain = np.array([types.get(name, "numeric") == "numeric" for name in self.grid.names])
        plain &= not self.marks.numbers
        is_missing = np.array([not text or self.marks.among_numbers(text) for text in texts])
        step = max(BLOCK_CELLS // len(cells), 1)
        for start in range(0, len(plain), step):
            block, part = cells[:, start : start + step], plain[start : start + step]
            number = np.isfinite(block)
            if number.all():
                continue
            positions = np.where(number, BLANK, word_positions(block))
            part &= number.any(axis=0) & is_missing[positions].all(axis=0) & ~np.isinf(block).any(axis=0)
            worded = np.flatnonzero(part & positions.any(axis=0))
            self.notes.names[MISSING_WORDS] += [self.grid.names[start + at] for at in worded]
            self.notes.missing_words |= dict.fromkeys(
                texts[at] for at in np.unique(positions[:, worded]) if at != BLANK
            )
        return plain

    def _spell_dates(self, at: int) -> bool:
        """Write out the dates that a column holds as numbers, if it does."""
        cells = self.grid.cells[:, at]
        rows = np.flatnonzero(~np.isnan(cells))
        dates = dates_from_numbers(cells[rows])
        if dates is not None:
            cells[rows] = self.grid.words.cells(list(map(spell_date, dates.tolist())))
            self.notes.names[DAY_COUNTS].append(self.grid.names[at])
        return dates is not None

    def _column(self, at: int, kind: ColumnType | None) -> Column:
        name, cells = self.grid.names[at], self.grid.cells[:, at]
        if self.marks.numbers:
            cells[np.isin(cells, self.marks.numbers)] = np.nan
        rows = np.flatnonzero(np.isnan(cells) & (word_positions(cells) != BLANK))
        positions, which, counts = np.unique(
            word_positions(cells[rows]), return_inverse=True, return_counts=True
        )
        words = _Words(rows, which, [self.grid.words.texts[p] for p in positions.tolist()], counts)
        missing = words.where(self.marks.among_numbers)
        if kind in (None, "date") and (dates := self._dates(at, words, missing, kind == "date")) is not None:
            cells[~np.isnan(cells)] = np.nan
            self._fill(at, words, dates, missing)
            return Column(name, "date")
        if kind == "numeric" or (kind is None and not words.surely_text(len(cells))):
            numbers, unit = self._numbers(words, missing)
            if kind or (
                not _are_names(words, numbers, unit) and self._is_numeric(at, words, numbers, missing)
            ):
                self._note_spelling(at, words, numbers, unit)
                self._fill(at, words, numbers, missing)
                return Column(name, "numeric")
        levels = self._levels(at, words, merge_case=kind != "text")
        return Column(name, kind or _kind_of_words(len(levels), int((~np.isnan(cells)).sum())), levels=levels)

    def _dates(self, at: int, words: _Words, missing: Mask, forced: bool) -> Floats | None:
        orders: list[DateOrder] = (
            [self.options.date_order] if self.options.date_order else ["day_first", "month_first"]
        )
        first = [words.texts[index] for index in np.flatnonzero(~missing)[:5]]
        if not forced and not any(read_date(text, order) is not None for text in first for order in orders):
            return None
        readings = [
            np.array([read_date(text, order) for text in words.texts], dtype=float) for order in orders
        ]
        read = [words.counts[~np.isnan(reading)].sum() for reading in readings]
        filled = words.counts[~missing].sum() + np.isfinite(self.grid.cells[:, at]).sum()
        if forced and filled and not max(read):
            raise Refusal(NOT_DATES(name=self.grid.names[at]), "types")
        if not forced and max(read) < 0.7 * filled:
            return None
        best = int(np.argmax(read))
        for index in np.flatnonzero(np.abs(readings[0] - readings[-1]) > 0)[:1]:
            if read[0] == read[-1] and "." not in words.texts[index]:  # With points the day comes first.
                date = spell_date(readings[best][index])
                doubt = AMBIGUOUS_DATE(cell=self._cell(at, words, index), date=date)
                self.notes.add_doubt(doubt)
            self.grid.guesses.setdefault("date_order", orders[best])
        return readings[best]

    def _numbers(self, words: _Words, missing: Mask) -> tuple[Floats, str]:
        """Each word as a number or NaN, and the unit that they share."""
        split = [split_unit(text) for text in words.texts]
        units = {unit for _, unit in split if unit}
        bare = np.array([not unit for _, unit in split], dtype=bool)
        shared = len(units) == 1 and (words.counts[~bare].sum() > 1 or not next(iter(units)).isalpha())
        texts = [text for text, _ in split] if shared else words.texts
        mark = self.options.decimal or shown_mark(texts) or self.grid.guesses.get("decimal") or "."
        numbers = np.array([read_number(text, mark) for text in texts], dtype=np.float64)
        numbers[missing | np.isin(numbers, self.marks.numbers)] = np.nan
        return numbers, units.pop() if shared else ""

    def _is_numeric(self, at: int, words: _Words, numbers: Floats, missing: Mask) -> bool:
        cells = self.grid.cells[:, at]
        known = ~np.isnan(numbers)
        stray = ~known & ~missing
        count = int((~np.isnan(cells)).sum() + words.counts[known].sum())
        if not count:
            return not stray.any() and all(map(self.marks.among_words, words.texts))
        if words.where(is_code).any() and (numbers[known] % 1 == 0).all():
            self.notes.names[CODES].append(self.grid.names[at])
            return False
        if not stray.any():
            return True
        strays = int(words.counts[stray].sum())
        distinct = np.unique(np.concatenate([cells[~np.isnan(cells)], numbers[known]]))
        graded = len(distinct) <= min(FEW_VALUES, count / 2) and (distinct % 1 == 0).all()  # 1, 2, 3, "4+"
        wordy = strays >= count and stray.sum() >= len(distinct)
        if not (wordy or (graded and strays >= max(3, count / 10))):
            return True
        if count >= strays / 4:
            self.notes.add_example(MIXED_COLUMNS, self._cell(at, words, int(np.argmax(stray))))
        return False

    def _note_spelling(self, at: int, words: _Words, numbers: Floats, unit: str) -> None:
        if unit:
            self.notes.names[UNITS].append(self.grid.names[at])
            self.notes.add_example(UNITS, unit)
        if self.options.decimal or shown_mark(words.texts):
            return
        mark = self.grid.guesses.get("decimal")
        for index in np.flatnonzero(
            words.where(lambda text: is_ambiguous(text) and (mark or "?") not in text)
        )[:1]:
            cell, number = self._cell(at, words, index), spell_number(float(numbers[index]))
            self.notes.add_doubt(AMBIGUOUS_NUMBER(cell=cell, number=number))

    def _fill(self, at: int, words: _Words, numbers: Floats, missing: Mask) -> None:
        cells = self.grid.cells[:, at]
        cells[words.rows] = numbers[words.which]
        self._note_missing(at, words, missing)
        stray = np.flatnonzero(np.isnan(numbers) & ~missing)
        self.notes.counts[STRAY_WORDS] += int(words.counts[stray].sum())
        for index in stray[:MOST_ITEMS_LISTED]:
            self.notes.add_example(STRAY_WORDS, self._cell(at, words, index))
        if (infinite := np.isinf(cells)).any():
            cells[infinite] = np.nan
            self.notes.counts[INFINITIES] += int(infinite.sum())
            self.notes.names[INFINITIES].append(self.grid.names[at])

    def _levels(self, at: int, words: _Words, merge_case: bool) -> list[str]:
        cells = self.grid.cells[:, at]
        missing = words.where(self.marks.among_words)
        if self.marks.chosen is None and any(text.startswith("+") for text in words.texts):
            missing &= ~words.where(lambda text: text in "--–—")  # A test's result, beside "+".
        self._note_missing(at, words, missing)
        numeric = ~np.isnan(cells)
        numbers, which = np.unique(cells[numeric], return_inverse=True)
        texts = self._one_case(at, words, missing) if merge_case else words.texts
        texts = [*texts, *map(spell_number, numbers.tolist())]
        kept = np.concatenate([~missing, np.ones(len(numbers), bool)])
        levels = natural_order({text for text, keep in zip(texts, kept.tolist(), strict=True) if keep})
        position = {level: code for code, level in enumerate(levels)}
        codes = np.where(kept, [position.get(text, 0) for text in texts], np.nan)
        cells[numeric] = codes[len(words.texts) + which]
        cells[words.rows] = codes[words.which]
        return levels

    def _one_case(self, at: int, words: _Words, missing: Mask) -> list[str]:
        """Each word in the spelling that its column uses most."""
        if self.options.keep_case or len(words.texts) > MOST_CATEGORIES:
            return words.texts
        texts = list(words.texts)
        for variants in case_variants(words.texts, words.counts):
            if missing[variants[0]]:
                continue
            spellings = [words.texts[index] for index in variants]
            merge = self.options.keep_case is False or may_merge(spellings)
            self.grid.guesses["keep_case"] = not merge
            notice = CASE_MERGED if merge else CASE_KEPT
            self.notes.names[notice].append(self.grid.names[at])
            for index in variants:
                self.notes.add_example(notice, words.texts[index])
                texts[index] = spellings[0] if merge else texts[index]
        return texts

    def _note_missing(self, at: int, words: _Words, missing: Mask) -> None:
        if missing.any():
            self.notes.names[MISSING_WORDS].append(self.grid.names[at])
            self.notes.missing_words.update(
                dict.fromkeys(words.texts[index] for index in np.flatnonzero(missing))
            )

    def _cell(self, at: int, words: _Words, index: int) -> Message:
        line = self.grid.line_of(words.rows[np.argmax(words.which == index)], at)
        return WORD_AT(word=words.texts[index][:60], name=self.grid.names[at], line=line)


def _are_names(words: _Words, numbers: Floats, unit: str) -> bool:
    """Whether a few repeated whole numbers with a word after them, such as "2 stage", name categories."""
    few = len(words.texts) <= min(FEW_VALUES, len(words.rows) / 2)
    return unit.isalpha() and few and bool((numbers[np.isfinite(numbers)] % 1 == 0).all())


def _kind_of_words(distinct: int, filled: int) -> ColumnType:
    all_differ = distinct == filled > 3
    return (
        "text"
        if all_differ or distinct > MOST_CATEGORIES or distinct > max(20, 0.6 * filled)
        else "categorical"
    )
