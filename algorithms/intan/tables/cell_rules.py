"""What the cells of a column mean. Each rule stands with its notice; ``reader.STEPS`` gives their order."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta

import numpy as np

from intan.messages import MOST_ITEMS_LISTED, Refusal, counted, phrase
from intan.tables import names
from intan.tables.categories import bare_spelling, may_merge
from intan.tables.cells import FEW_VALUES, MOST_CATEGORIES, Cells, missing_marks
from intan.tables.dates import dates_from_numbers, read_date, seconds_of, spell_date
from intan.tables.grid import blank
from intan.tables.numbers import is_ambiguous, is_code, read_number, shown_mark, spell_number
from intan.tables.options import DateOrder
from intan.tables.quantities import beyond, conversion, is_known_unit, read_duration, split_quantity

_TICKS = "x х × ✓ ✔ ☑ ✅ √ v + * • ● 1 y yes true checked present д да есть истина ja oui si sí 是 有"
TICKS = frozenset(_TICKS.split())
DASHES = frozenset(["-", "--", "–", "—", "−"])
NOES = DASHES | {"0", "n", "no", "false", "нет"}

DAY_COUNTS = phrase("table_day_counts", "The numbers in {names:q} were read as dates.")


def spell_day_counts(cells: Cells) -> None:
    """Dates that a spreadsheet left as numbers."""
    if cells.kind == "date" or (cells.kind is None and names.is_date(cells.name)):
        rows = np.flatnonzero(~np.isnan(cells.values))
        if (dates := dates_from_numbers(cells.values[rows])) is not None:
            cells.values[rows] = cells.grid.words.cells(list(map(spell_date, dates.tolist())))
            cells.kind = "date"
            cells.gather_words()
            cells.note(DAY_COUNTS(names=[cells.name]))


def mark_missing_values(cells: Cells) -> None:
    marks = missing_marks(cells.grid, cells.name)
    if (coded := np.isin(cells.values, marks.numbers)).any():
        cells.values[coded] = cells.grid.words.cells(list(map(spell_number, cells.values[coded].tolist())))
        cells.gather_words()
    cells.missing = cells.where(marks.among_numbers)
    if marks.numbers:
        cells.missing |= cells.where(lambda text: read_number(text) in marks.numbers)


TICKED = phrase("table_ticks", "In {names:q}, cells are ticked or empty, so an empty cell was read as no.")


def read_ticks(cells: Cells) -> None:
    """A mark or nothing is yes or no."""
    if len(cells.texts) > FEW_VALUES or cells.kind in ("text", "date"):
        return
    empty = blank(cells.values)
    # An empty class is unknown, as is what a labels file does not give.
    declared = cells.known or cells.name in cells.grid.levels or names.target_rank(cells.name) == 0
    if cells.grid.free_layout and not declared and empty.any() and cells.filled:
        ticks = TICKS | {cells.name.casefold()}
        if (
            cells.missing.any()
            or (cells.plain != 1).any()
            or not cells.where(lambda text: text.casefold() in ticks).all()
        ):
            return
        if not cells.texts and cells.kind != "categorical":
            cells.notation |= {"tick": "1", "blank": "0"}
        elif cells.kind != "numeric":
            tick = cells.texts[int(cells.counts.argmax())] if cells.texts else "1"
            cells.notation |= {
                "tick": tick,
                "blank": "нет" if re.search("[а-я]", cells.name.lower()) else "no",
            }
    if "blank" in cells.notation:
        meant = dict.fromkeys(TICKS, cells.notation["tick"]) | dict.fromkeys(
            [*NOES, ""], cells.notation["blank"]
        )
        texts = cells.grid.words.spell(cells.values)
        cells.values[:] = cells.grid.words.cells([meant.get(text.casefold(), text) for text in texts])
        cells.gather_words()
        mark_missing_values(cells)
        cells.note(TICKED(names=[cells.name]))


DASHED = phrase("table_dashes", "In {names:q}, a dash was read as no, not as a gap.")


def read_dashes(cells: Cells) -> None:
    """Beside a plus, or beside one other answer, a dash is an answer too."""
    marks = missing_marks(cells.grid, cells.name)
    if cells.known or cells.kind in ("numeric", "date") or len(cells.texts) > MOST_CATEGORIES:
        return
    dashes = cells.where(lambda text: text in DASHES and not marks.is_chosen(text))
    others = {text.casefold() for text in cells.present if text not in DASHES}
    others |= set(map(spell_number, np.unique(cells.plain)[:2].tolist()))
    alone = (
        cells.grid.free_layout and len(others) == 1 and (others <= TICKS or read_number(min(others)) is None)
    )
    signed = any(text.startswith("+") and read_number(text) is None for text in others)
    if dashes.any() and (alone or signed) and not (alone and others <= NOES):
        cells.declared |= DASHES
        cells.may_be_number = False
        if not signed:
            cells.texts = ["-" if text in DASHES else text for text in cells.texts]
            cells.note(DASHED(names=[cells.name]))


NOT_DATES = phrase(
    "table_not_dates", "The column {name:q} holds no dates that IntAn can read. Write them as 2024-01-31."
)
AMBIGUOUS_DATE = phrase(
    "table_ambiguous_date",
    "The day or the month may come first in {cell}. It was read as {date}; "
    "if that is wrong, choose the order of dates.",
)


def read_dates(cells: Cells) -> None:
    forced, chosen = cells.kind == "date", cells.options.date_order
    orders: list[DateOrder] = [chosen] if chosen else ["day_first", "month_first"]
    first = (cells.texts[index] for index in np.flatnonzero(~cells.missing)[:5])
    if not forced and (
        cells.kind or all(read_date(text, order) is None for text in first for order in orders)
    ):
        return
    readings = [np.array([read_date(text, order) for text in cells.texts], dtype=float) for order in orders]
    read = [cells.counts[~np.isnan(reading)].sum() for reading in readings]
    if forced and cells.filled and not max(read):
        raise Refusal(NOT_DATES(name=cells.name), "types")
    if not forced and max(read) < 0.7 * cells.filled:
        return
    best = int(np.argmax(read))
    for index in np.flatnonzero(np.abs(readings[0] - readings[-1]) > 0)[:1]:
        if read[0] == read[-1] and "." not in cells.texts[index]:  # With points the day comes first.
            cells.warn(AMBIGUOUS_DATE(cell=cells.example(index), date=spell_date(readings[best][index])))
        cells.grid.guesses.setdefault("date_order", orders[best])
    cells.values[~np.isnan(cells.values)] = np.nan
    cells.kind, cells.numbers = "date", readings[best]


SHORT_YEARS = phrase("table_short_years", "Years have two digits in {names:q}: {cell} was read as {date}.")


def choose_century(cells: Cells) -> None:
    """A year of two digits lies in the past, unless recent dates run on a little, as planned visits do."""
    if cells.kind != "date":
        return
    short = np.flatnonzero(~np.isnan(cells.numbers) & ~cells.where(re.compile(r"\d{4}").search))
    if not len(short):
        return
    order, decade = (
        cells.options.date_order or cells.grid.guesses.get("date_order", "day_first"),
        timedelta(3653),
    )
    now = datetime.now()
    ahead = np.array([read_date(cells.texts[at], order, now + decade) for at in short], dtype=float)
    recent = seconds_of(now - 2 * decade) < ahead.min() < seconds_of(now)
    if recent and not names.is_birth(cells.name):
        cells.numbers[short] = ahead
    date = spell_date(cells.numbers[short[0]])
    cells.note(SHORT_YEARS(names=[cells.name], cell=cells.example(short[0]), date=date))


def keep_classes_as_written(cells: Cells) -> None:
    """Classes such as 250.10, "10 mg" or ">5" are names, not amounts."""
    meant = cells.name == cells.options.target or names.suggests_target(cells.name)
    if cells.kind is None and meant and cells.distinct <= min(FEW_VALUES, cells.filled / 2):
        quantities = [split_quantity(text) for text in cells.present]
        if any(side or unit or (read_number(digits) or 0) % 1 for side, digits, unit in quantities):
            cells.may_be_number = False


DURATIONS = phrase("table_durations", "Times in {names:q} were read as seconds: {cell} is {number}.")


def read_durations(cells: Cells) -> None:
    first = (cells.texts[index] for index in np.flatnonzero(~cells.missing)[:5])
    if not cells.open_to_numbers or all(read_duration(text, 60) is None for text in first):
        return
    clocks = [text.split(":") for text in cells.present if ":" in text]
    if not cells.kind and all(len(parts) == 2 and parts[0] == "1" for parts in clocks or [[]]):
        return  # Titres, such as 1:40.
    hours = all(
        len(parts) == 2 and parts[0].isdecimal() and int(parts[0]) < 24 and parts[1].isdecimal()
        for parts in clocks
    )
    last = cells.notation.get("seconds", 60 if hours else 1)  # In the last part of 10:45.
    numbers = np.array([read_duration(text, last) for text in cells.texts], dtype=float)
    for index in np.flatnonzero(np.isnan(numbers)):  # Such as "45 min" beside "1 h 10 min".
        _, digits, unit = split_quantity(cells.texts[index])
        numbers[index] = (read_number(digits) or np.nan) * (conversion(unit, "s") or np.nan)
    if cells.kind or cells.counts[~np.isnan(numbers)].sum() >= 0.7 * cells.filled:
        cells.kind, cells.numbers, cells.may_be_number = "numeric", numbers, False
        cells.notation["seconds"] = last
        shown = int(np.argmax(~np.isnan(numbers)))
        cells.note(DURATIONS(names=[cells.name], cell=cells.example(shown), number=numbers[shown]))


def read_numbers(cells: Cells) -> None:
    """At face value, with units and signs such as < set aside for the rules that follow."""
    if cells.kind is None and len(cells.texts) > max(1000, len(cells.values) / 2):
        sample = cells.texts[:: len(cells.texts) // 500 + 1]  # Spares a million names from being tried.
        cells.may_be_number &= any(read_number(split_quantity(text)[1]) is not None for text in sample)
    if cells.open_to_numbers and cells.texts:
        sides, digits, units = zip(*map(split_quantity, cells.texts), strict=True)
        mark = cells.options.decimal or shown_mark(digits) or cells.grid.guesses.get("decimal") or "."
        cells.numbers = np.array([read_number(text, mark) for text in digits], dtype=np.float64)
        cells.missing |= np.isin(cells.numbers, missing_marks(cells.grid, cells.name).numbers)
        cells.numbers[cells.missing] = np.nan
        cells.sides = np.where(cells.missing, 0, sides)
        cells.units = np.where(np.isnan(cells.numbers), "", units).tolist()


def match_units(cells: Cells) -> None:
    """Bring numbers to the column's usual unit. An unknown word makes a few whole numbers names."""
    having = np.flatnonzero(list(map(bool, cells.units)))
    if not len(having):
        return
    sizes: Counter[str] = Counter()
    for index in having:
        sizes[cells.units[index]] += cells.counts[index]
    usual = cells.notation.get("unit") or sizes.most_common(1)[0][0]
    factor = {unit: conversion(unit, usual) or np.nan for unit in sizes}
    factors = np.array([factor[cells.units[index]] for index in having])
    agreeing = cells.counts[having][~np.isnan(factors)].sum()
    whole = (cells.numbers[having] % 1 == 0).all()
    names_things = whole and (len(usual) == 1 or len(cells.texts) <= min(FEW_VALUES, len(cells.rows) / 2))
    believed = is_known_unit(usual) or (agreeing > 1 and not names_things)
    if cells.kind or (believed and agreeing >= 0.9 * sizes.total()):
        cells.numbers[having] = np.where(
            factors == 1, cells.numbers[having], (cells.numbers[having] * factors).round(12)
        )
        cells.notation["unit"] = usual
    else:
        cells.numbers[having], cells.sides[having] = np.nan, 0


CODES = phrase(
    "table_codes",
    "The digits in {names:q} were kept as codes, since they have leading zeros or are very long.",
)
OTHER_CODES = phrase("table_other_codes", "The numbers in {names:q} were kept as codes, not as amounts.")


def keep_codes(cells: Cells) -> None:
    """Digits that name something: 007, postal codes, tickets of which some have letters, 250.10."""
    if cells.kind or not cells.may_be_number:
        return
    read = ~np.isnan(cells.numbers)
    numbers = np.concatenate([cells.plain, cells.numbers[read]])
    if not len(numbers):
        return
    if cells.where(is_code).any() and (cells.numbers[read] == np.floor(cells.numbers[read])).all():
        cells.may_be_number = False
        cells.note(CODES(names=[cells.name]))
        return
    named, whole = names.is_code(cells.name), (numbers == np.floor(numbers)).all()
    repeats = 2 < cells.distinct <= cells.filled / 2
    lettered = cells.stray & cells.where(re.compile(r"[^\W\d].*\d|\d[^\W\d]+$").match)
    fractions = cells.numbers[read & (cells.numbers != np.floor(cells.numbers))]
    if (
        (named and ((whole and repeats) or lettered.any()))
        or (whole and names.is_postal(cells.name))
        or (whole and lettered.sum() >= max(3, len(np.unique(numbers)) / 20) and np.median(numbers) >= 100)
        or ((named or names.suggests_target(cells.name)) and repeats and len(set(fractions)) < len(fractions))
    ):
        cells.may_be_number = False
        cells.note(OTHER_CODES(names=[cells.name]))


MIXED_COLUMNS = phrase(
    "table_mixed_columns",
    "Some columns mix numbers with words, such as {cells}, and were not read as numbers. "
    "Make such a column numeric to turn its words into gaps.",
)


def tell_numbers_from_words(cells: Cells) -> None:
    if cells.kind or not cells.may_be_number:
        return
    measured = ~np.isnan(cells.numbers) & (cells.sides == 0)
    count, stray = len(cells.plain) + cells.counts[measured].sum(), cells.stray & (cells.sides == 0)
    strays = cells.counts[stray].sum()
    distinct = np.unique(np.concatenate([cells.plain, cells.numbers[measured]]))
    whole = (distinct == np.floor(distinct)).all()
    graded = whole and len(distinct) <= min(FEW_VALUES, count / 2)  # 1, 2, 3, "4+"
    wordy = strays >= count and stray.sum() >= len(distinct)
    if not count:
        cells.kind = (
            "numeric" if all(map(missing_marks(cells.grid, cells.name).among_words, cells.texts)) else None
        )
    elif not strays or not (wordy or (graded and strays >= max(3, count / 10))):
        cells.kind = "numeric"
    elif count >= strays / 4:
        cells.warn(MIXED_COLUMNS(cells=[cells.example(int(np.argmax(stray)))]))


UNITS = phrase("table_units", "The numbers in {names:q} were read without their unit, such as {unit:q}.")
CONVERTED = phrase(
    "table_units_converted", "Units differ in {names:q}, so {cell} was read as {number} {unit}."
)


def drop_units(cells: Cells) -> None:
    if cells.kind != "numeric":
        cells.notation.pop("unit", None)
    elif (usual := cells.notation.get("unit")) and any(cells.units):
        cells.note(UNITS(names=[cells.name], unit=usual))
        for index in [at for at, unit in enumerate(cells.units) if conversion(unit, usual) not in (None, 1)][
            :1
        ]:
            number = cells.numbers[index]
            cells.note(CONVERTED(names=[cells.name], cell=cells.example(index), number=number, unit=usual))


FRACTIONS = phrase(
    "table_fractions", "Fractions stand among per cents in {names:q}, so {fraction} was read as {number}%."
)


def scale_per_cents(cells: Cells) -> None:
    """0.07 between 6% and 8% is 7%, but so is 7."""
    if cells.kind != "numeric" or cells.notation.get("unit") != "%":
        return
    signed = np.array(list(map(bool, cells.units)), bool)
    bare = np.concatenate([cells.plain, cells.numbers[~signed & ~np.isnan(cells.numbers)]])
    bare, per_cents = bare[bare != 0], np.abs(cells.numbers[signed & ~np.isnan(cells.numbers)])
    if cells.known:
        if cells.known.high is not None and (cells.known.low or 0) > 1 and "fractions" not in cells.notation:
            cells.notation["fractions"] = 1.0
        elif cells.known.high is not None and cells.known.high <= 1 and not cells.known.notation:
            cells.numbers[signed] /= 100
    elif len(bare) and 10 * np.median(np.abs(bare)) < np.median(per_cents):
        cells.notation["fractions"] = max(1.0, float(per_cents.max()) / 50)  # The largest of them.
    largest = cells.notation.get("fractions", 0)
    for numbers, free in ((cells.values, True), (cells.numbers, ~signed)):
        if (chosen := free & (np.abs(numbers) <= largest) & (numbers != 0)).any():
            fraction = numbers[chosen][0]
            cells.note(FRACTIONS(names=[cells.name], fraction=fraction, number=100 * fraction))
            numbers[chosen] = (100 * numbers[chosen]).round(12)


STANDS_FOR = phrase("table_stands_for", "{number} for {word:q} in {name:q}")
LIMITS = counted(
    "table_limits",
    "{count} value lies beyond a limit of measurement. A number beyond it stands in: {cells}.",
    "{count} values lie beyond a limit of measurement. Numbers beyond it stand in: {cells}.",
)


def stand_in_for_limits(cells: Cells) -> None:
    """That a value is under 0.05 is often the signal. A limit that is not given is the column's extreme."""
    if cells.kind != "numeric" or not cells.sides.any():
        return
    measured = np.concatenate([cells.plain, cells.numbers[np.isfinite(cells.numbers)]])
    if cells.known and cells.known.low is not None:
        measured = np.array([cells.known.low, cells.known.high])
    for index in np.flatnonzero(cells.sides).tolist():
        side, limit = int(cells.sides[index]), float(cells.numbers[index])
        if not np.isnan(limit):
            cells.numbers[index] = beyond(limit, side)
        elif len(measured):
            extreme = float(measured.min() if side < 0 else measured.max())
            stand_in = 0.0 if side < 0 and extreme == 0 else beyond(extreme, side)
            cells.numbers[index] = cells.notation.setdefault("below" if side < 0 else "above", stand_in)
    if len(done := np.flatnonzero(chosen := (cells.sides != 0) & ~np.isnan(cells.numbers))):
        said = [
            STANDS_FOR(word=cells.texts[at], name=cells.name, number=spell_number(float(cells.numbers[at])))
            for at in done[:3]
        ]
        cells.note(LIMITS(count=cells.counts[done].sum(), cells=said))
        cells.keep_written(chosen)


AMBIGUOUS_NUMBER = phrase(
    "table_ambiguous_number",
    "The mark in {cell} may set off thousands or decimals. It was read as {number}; "
    "if that is wrong, choose the decimal mark.",
)


def doubt_decimal_mark(cells: Cells) -> None:
    if cells.kind == "numeric" and not (cells.options.decimal or shown_mark(cells.texts)):
        mark = cells.grid.guesses.get("decimal") or "?"
        doubtful = cells.where(lambda text: is_ambiguous(text) and mark not in text) & ~cells.missing
        for index in np.flatnonzero(doubtful)[:1]:
            number = spell_number(float(cells.numbers[index]))
            cells.warn(AMBIGUOUS_NUMBER(cell=cells.example(index), number=number))


STRAY_WORDS = counted(
    "table_stray_words",
    "{count} cell does not fit its column of numbers or dates and was read as a gap: {cells}.",
    "{count} cells do not fit their columns of numbers or dates and were read as gaps, such as {cells}.",
)


def drop_stray_words(cells: Cells) -> None:
    if cells.kind in ("numeric", "date") and len(stray := np.flatnonzero(cells.stray)):
        examples = [cells.example(index) for index in stray[:MOST_ITEMS_LISTED]]
        cells.warn(STRAY_WORDS(count=cells.counts[stray].sum(), cells=examples))
        cells.keep_written(cells.stray)


INFINITIES = counted(
    "table_infinities",
    "{count} infinite value in {names:q} became a gap.",
    "{count} infinite values in {names:q} became gaps.",
)


def drop_infinities(cells: Cells) -> None:
    plain, spelled = np.isinf(cells.values), np.isinf(cells.numbers)
    if cells.kind == "numeric" and (count := plain.sum() + cells.counts[spelled].sum()):
        cells.values[plain] = cells.numbers[spelled] = np.nan
        cells.note(INFINITIES(count=count, names=[cells.name]))


def keep_words_as_values(cells: Cells) -> None:
    """Among words "unknown" is an answer, and so is whatever the file or the training table declares."""
    if cells.kind not in ("numeric", "date"):
        marks = missing_marks(cells.grid, cells.name)
        for index in np.flatnonzero(cells.missing):
            text = cells.texts[index]
            usual = marks.among_words(text) and text not in cells.declared
            cells.missing[index] = usual or marks.is_chosen(text) or read_number(text) in marks.numbers


SPELLINGS_MERGED = phrase(
    "table_spellings_merged",
    "In {names:q}, values that differ only in a final dot or in full-width letters were merged: {values:q}.",
)


def merge_spellings(cells: Cells) -> None:
    if not cells.grid.levels.get(cells.name):
        for spellings in _variants(cells, bare_spelling):
            cells.note(SPELLINGS_MERGED(names=[cells.name], values=spellings))
            plainest = next((text for text in spellings if text == bare_spelling(text)), spellings[0])
            cells.texts = [plainest if text in spellings else text for text in cells.texts]


CASE_MERGED = phrase(
    "table_case_merged", "In {names:q}, values that differ only in letter case were merged: {values:q}."
)
CASE_KEPT = phrase(
    "table_case_kept", "In {names:q}, the values {values:q} differ only in letter case and were kept apart."
)


def merge_letter_case(cells: Cells) -> None:
    """Each word takes the spelling that its column uses most."""
    keep = cells.options.keep_case
    for spellings in () if keep else _variants(cells, str.casefold):
        merge = keep is False or (may_merge(spellings) and not cells.grid.levels.get(cells.name))
        cells.grid.guesses["keep_case"] = not merge
        cells.note((CASE_MERGED if merge else CASE_KEPT)(names=[cells.name], values=spellings))
        if merge:
            cells.texts = [spellings[0] if text in spellings else text for text in cells.texts]


def _variants(cells: Cells, key: Callable[[str], str]) -> list[list[str]]:
    """A category's spellings that share a key, the commonest first. New rows are matched later."""
    if cells.known or cells.kind not in (None, "categorical") or len(cells.texts) > MOST_CATEGORIES:
        return []
    sizes: Counter[str] = Counter()
    for index in np.flatnonzero(~cells.missing):
        sizes[cells.texts[index]] += cells.counts[index]
    alike: dict[str, list[str]] = {}
    for text, _ in sizes.most_common():
        alike.setdefault(key(text), []).append(text)
    return [spellings for spellings in alike.values() if len(spellings) > 1]
