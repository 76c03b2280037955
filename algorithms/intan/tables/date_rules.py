"""Rules for cells that hold dates and durations, each with its notice. ``reader.STEPS`` gives their order."""

import re
from datetime import datetime, timedelta

import numpy as np

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.tables import names
from intan.tables.cells import Cells
from intan.tables.dates import dates_from_numbers, read_date, seconds_of, spell_date
from intan.tables.numbers import read_number
from intan.tables.options import DateOrder
from intan.tables.quantities import conversion, read_duration, split_quantity

FEWEST_STEPS = 5  # Fewer dates fall in order by chance.
_DAY_AND_MONTH = re.compile(r"^([0-9]{1,2})[-/]([0-9]{1,2})[-/][0-9]{2}(?:[0-9]{2})?(?: |$)", re.MULTILINE)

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
            likely = _likely_order(cells, readings)
            best = orders.index(likely or "day_first")
            notice = AMBIGUOUS_DATE(cell=cells.example(index), date=spell_date(readings[best][index]))
            (cells.note if likely else cells.warn)(notice)
        cells.grid.guesses.setdefault("date_order", orders[best])
    cells.values[~np.isnan(cells.values)] = np.nan
    cells.kind, cells.numbers, cells.date_order = "date", readings[best], orders[best]


def _likely_order(cells: Cells, readings: list[Floats]) -> DateOrder | None:
    """By the file's other dates, else by which reading runs in order or evenly, else by the locale."""
    pairs = np.array(_DAY_AND_MONTH.findall("\n".join(cells.grid.words.texts)), dtype=int).reshape(-1, 2)
    days = (pairs > 12) & (pairs <= 31) & (pairs[:, ::-1] <= 12)
    series = [dates[~np.isnan(dates)] for dates in (reading[cells.which] for reading in readings)]
    for day_first, month_first in (map(np.any, days.T), map(_is_sorted, series), map(_is_even, series)):
        if day_first != month_first:
            return "day_first" if day_first else "month_first"
    abroad = cells.grid.guesses.get("separator") == ";" or cells.grid.decimal == ","
    return "day_first" if abroad or names.in_cyrillic(cells.grid.names) else None


def _is_sorted(dates: Floats) -> bool:
    signs = np.sign(np.diff(dates))
    return bool(abs(signs.sum()) == np.count_nonzero(signs) >= FEWEST_STEPS)


def _is_even(dates: Floats) -> bool:
    steps = np.diff(np.unique(dates))
    return len(steps) >= FEWEST_STEPS and steps.max() <= 1.15 * steps.min()  # Months differ in length.


SHORT_YEARS = phrase("table_short_years", "Years have two digits in {names:q}: {cell} was read as {date}.")


def choose_century(cells: Cells) -> None:
    """A year of two digits lies in the past, unless recent dates run on a little, as planned visits do."""
    if cells.kind != "date":
        return
    short = np.flatnonzero(~np.isnan(cells.numbers) & ~cells.where(re.compile(r"\d{4}").search))
    if not len(short):
        return
    order, now, decade = cells.date_order, datetime.now(), timedelta(3653)
    ahead = np.array([read_date(cells.texts[at], order, now + decade) for at in short], dtype=float)
    recent = seconds_of(now - 2 * decade) < ahead.min() < seconds_of(now)
    if recent and not names.is_birth(cells.name):
        cells.numbers[short] = ahead
    date = spell_date(cells.numbers[short[0]])
    cells.note(SHORT_YEARS(names=[cells.name], cell=cells.example(short[0]), date=date))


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
