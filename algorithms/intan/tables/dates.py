"""Dates in their usual spellings, English and Russian."""

import re
from datetime import datetime, timedelta

import numpy as np

from intan.arrays import Floats
from intan.tables.numbers import spell_number
from intan.tables.options import DateOrder

EPOCH = datetime(1970, 1, 1)
SPREADSHEET_EPOCH_DAY = 25_569

_MONTH_NAMES = (
    "jan,янв feb,фев mar,мар apr,апр may,мая,май jun,июн jul,июл aug,авг sep,сен oct,окт nov,ноя dec,дек"
)
_MONTHS = {name: at + 1 for at, names in enumerate(_MONTH_NAMES.split()) for name in names.split(",")}
_TIME = (
    r"(?:,?[ T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d))?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(pattern + _TIME, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)",
        r"(?P<day>\d\d?)(?P<either>[-./])(?P<month>\d\d?)(?P=either)" + _YEAR,
        r"(?P<day>\d\d?)[- ](?P<month>[^\W\d]{3,9})\.?,?[- ]" + _YEAR + r"(?: ?г\.?)?",
        r"(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?),? " + _YEAR,
    )
]
_DAY_AND_MONTH = re.compile(r"\d\d?[-.]([^\W\d]{3})|([^\W\d]{3})[-.]\d\d")


def read_date(text: str, order: DateOrder = "day_first", latest: datetime | None = None) -> float | None:
    """Seconds since 1970. ``order`` matters only for spellings like 01/02/2024.

    A year of two digits is the last such one up to ``latest``, by default today.
    """
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return None
    part = found.groupdict(default="0")
    month = int(part["month"]) if part["month"].isdigit() else _MONTHS.get(part["month"][:3].lower(), 0)
    day, year, hour = int(part["day"]), int(part["year"]), int(part["hour"])
    if "either" in part and order == "month_first":
        day, month = month, day
    if len(part["year"]) == 2:
        latest = latest or datetime.now()
        year += 2000 if (2000 + year, month, day) <= (latest.year, latest.month, latest.day) else 1900
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    try:
        moment = datetime(year, month, day, hour, int(part["minute"]), int(part["second"]))
    except ValueError:
        return None
    ahead = 3600 * int(part["zone"]) + 60 * int(part["zone"][:-2] + part["zone_minutes"])
    return seconds_of(moment) - ahead


def seconds_of(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def dates_from_numbers(numbers: Floats) -> Floats | None:
    """Seconds since 1970 from a spreadsheet's day counts (45306) or from 20240115, or else None."""
    known = numbers[~np.isnan(numbers)]
    if len(known) and known.min() >= 10_000 and known.max() < 80_000:
        return np.round((numbers - SPREADSHEET_EPOCH_DAY) * 86_400)
    if len(known) and known.min() > 1000_00_00 and known.max() < 3000_00_00:
        spelled = (
            re.sub(r"(....)(..)(..)", r"\1-\2-\3", spell_number(number)) for number in numbers.tolist()
        )
        dates = np.array(list(map(read_date, spelled)), dtype=np.float64)
        return dates if (np.isnan(dates) == np.isnan(numbers)).all() else None
    return None


def looks_like_a_spoiled_name(name: str) -> bool:
    """What Excel makes of the genes MARCH1 and SEPT2."""
    found = _DAY_AND_MONTH.fullmatch(name)
    return found is not None and (found[1] or found[2]).lower() in _MONTHS


def spell_date(seconds: float) -> str:
    return str(EPOCH + timedelta(seconds=seconds)).removesuffix(" 00:00:00")
