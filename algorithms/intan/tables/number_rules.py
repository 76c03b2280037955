"""Rules for cells that hold numbers, each with its notice. ``reader.STEPS`` gives their order."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from intan.messages import MOST_ITEMS_LISTED, counted, phrase
from intan.tables import names
from intan.tables.cells import FEW_VALUES, Cells, missing_marks
from intan.tables.numbers import ASCII_DIGITS, is_ambiguous, is_code, read_number, shown_mark, spell_number
from intan.tables.options import DecimalMark
from intan.tables.quantities import beyond, conversion, is_known_unit, split_quantity


def keep_classes_as_written(cells: Cells) -> None:
    """Classes such as 250.10, "10 mg" or ">5" are names, not amounts."""
    meant = cells.name == cells.options.target or names.suggests_target(cells.name)
    if cells.kind is None and meant and cells.distinct <= min(FEW_VALUES, cells.filled / 2):
        quantities = [split_quantity(text) for text in cells.present]
        if any(side or unit or (read_number(digits) or 0) % 1 for side, digits, unit in quantities):
            cells.may_be_number = False


def read_numbers(cells: Cells) -> None:
    """At face value, with units and signs such as < set aside for the rules that follow."""
    if cells.kind is None and len(cells.texts) > max(1000, len(cells.values) / 2):
        sample = cells.texts[:: len(cells.texts) // 500 + 1]  # Spares a million names from being tried.
        cells.may_be_number &= any(read_number(split_quantity(text)[1]) is not None for text in sample)
    if cells.open_to_numbers and cells.texts:
        sides, digits, units = zip(*map(split_quantity, cells.texts), strict=True)
        mark = cells.options.decimal or shown_mark(digits) or _likely_mark(cells, digits, units)
        cells.numbers = np.array([read_number(text, mark) for text in digits], dtype=np.float64)
        cells.missing |= np.isin(cells.numbers, missing_marks(cells.grid, cells.name).numbers)
        cells.numbers[cells.missing] = np.nan
        cells.sides = np.where(cells.missing, 0, sides)
        cells.units = np.where(np.isnan(cells.numbers), "", units).tolist()


def _likely_mark(cells: Cells, digits: Sequence[str], units: Sequence[str]) -> DecimalMark:
    """For a column of numbers such as 1,234, by the first clue that the file has."""
    doubtful, shown = list(filter(is_ambiguous, digits)), cells.grid.decimal
    if not doubtful:
        return "."
    as_decimals: DecimalMark = "," if "," in doubtful[0].translate(ASCII_DIGITS) else "."
    as_thousands: DecimalMark = "." if as_decimals == "," else ","
    small = np.abs(np.array([read_number(text, as_decimals) for text in doubtful], dtype=float))
    others = np.array([read_number(text) for text in digits if not is_ambiguous(text)], dtype=float)
    largest = np.fmax.reduce(np.abs(np.concatenate([cells.plain, others])), initial=0)
    if shown:  # Unless the column's other numbers are far too small for thousands.
        cells.mark_is_sure = shown == as_decimals or not 0 < largest < 100
        return shown
    if cells.known and cells.known.low is not None and cells.known.high is not None:
        least, most = max(cells.known.low, 0) / 10, 10 * max(cells.known.high, -cells.known.low)
        fits = [least <= scale * np.median(small) <= most for scale in (1, 1000)]
        if fits[0] != fits[1]:
            return as_decimals if fits[0] else as_thousands
    # 850 beside 1,234. Points must recur, since few people set off thousands with them.
    if largest >= max(100, 10 * small.min()) and (as_decimals == "," or len(doubtful) > 2):
        return as_thousands
    if as_decimals == "." or {"$", "£", "¥"} & set(units):
        return "."
    separator = cells.grid.guesses.get("separator")
    if separator == ";" or names.in_cyrillic(cells.grid.names):
        return ","
    cells.mark_is_sure = separator == "," and not 0 < largest < 100
    return "."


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
    suffixed = cells.stray & cells.where(re.compile(r"\d+[^\W\d]$").match)  # 1001A, but also a flagged 140H.
    of_objects = names.is_group(cells.name) or names.is_id(cells.name)
    fractions = cells.numbers[read & (cells.numbers != np.floor(cells.numbers))]
    if (
        (named and ((whole and repeats) or lettered.any()))
        or (whole and names.is_postal(cells.name))
        or (whole and of_objects and (lettered | suffixed).any())
        or (whole and repeats and suffixed.sum() >= max(3, cells.distinct / 10) and numbers.min() >= 1_000)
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
        converted = [at for at, unit in enumerate(cells.units) if conversion(unit, usual) not in (None, 1)]
        for index in converted[:1]:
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
        examples = [
            STANDS_FOR(word=cells.texts[at], name=cells.name, number=spell_number(float(cells.numbers[at])))
            for at in done[:3]
        ]
        cells.note(LIMITS(count=cells.counts[done].sum(), cells=examples))
        cells.keep_written(chosen)


AMBIGUOUS_NUMBER = phrase(
    "table_ambiguous_number",
    "The mark in {cell} may set off thousands or decimals. It was read as {number}; "
    "if that is wrong, choose the decimal mark.",
)


def tell_decimal_mark(cells: Cells) -> None:
    """How 1,234 was read, unless that is as the file's other numbers are written, or as 1.234 usually is."""
    if cells.kind != "numeric" or cells.options.decimal or shown_mark(cells.texts):
        return
    for index in np.flatnonzero(cells.where(is_ambiguous) & ~cells.missing)[:1]:
        text, number = cells.texts[index], float(cells.numbers[index])
        if abs(number) >= 1000 or (cells.grid.decimal or ".") not in text:
            if not cells.grid.decimal:
                cells.grid.guesses["decimal"] = "," if ("," in text) == (abs(number) < 1000) else "."
            notice = AMBIGUOUS_NUMBER(cell=cells.example(index), number=spell_number(number))
            (cells.note if cells.mark_is_sure else cells.warn)(notice)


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
