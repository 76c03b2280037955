"""Numbers with something written beside them: 75kg, <0.05, 0:47:22."""

import re
from decimal import Decimal

from intan.tables.numbers import ASCII_DIGITS, read_number

# Each dimension's units, with their size in the first one.
_SCALES: list[dict[str, float]] = [
    {"g г гр": 1, "kg кг": 1e3, "mg мг": 1e-3, "ug µg μg mcg мкг": 1e-6, "ng нг": 1e-9, "lb lbs": 453.59237},
    {"m м": 1, "km км": 1e3, "cm см": 1e-2, "mm мм": 1e-3, "um µm μm мкм": 1e-6, "nm нм": 1e-9},
    {"l л": 1, "ml мл": 1e-3, "dl": 0.1, "ul µl μl мкл": 1e-6},
    {
        "s sec secs second seconds с сек": 1,
        "ms мс": 1e-3,
        "min mins minute minutes мин минута минуты минут": 60,
        "h hr hrs hour hours ч час часа часов": 3600,
        "d day days д дн день дня дней сут суток": 86_400,
        "wk week weeks нед неделя недели недель": 604_800,
        "mo month months мес месяц месяца месяцев": 2_629_800,
        "y yr yrs year years год года лет": 31_557_600,
    },
]
_UNITS = {
    unit: (dimension, size)
    for dimension, scale in enumerate(_SCALES)
    for units, size in scale.items()
    for unit in units.split()
}
_OTHER_UNIT = re.compile(
    r"[%‰$€£₽¥°℃].?|\w+/\w+|[kmg]?hz|[km]?pa|[mµμun]?mol|mm ?hg|мм рт.+|bpm|k?cal|iu|ppm|db|kw|mv|ft|oz"
    r"|[км]?гц|[км]?па|м?моль|к?кал|ед|ме|шт|руб|к?вт|[cmkсмк]?[mм][23²³]"
)
_BELOW = r"[<≤⩽]=?|less than|below|under|менее|меньше|ниже"
_ABOVE = r"[>≥⩾]=?|more than|greater than|above|over|более|больше|выше|свыше"
_SIDE = re.compile(rf"(?:({_BELOW})|{_ABOVE}) ?(.+)", re.IGNORECASE)
_LIMIT = re.compile(
    r"(the )?([lu]?lo[dq]|m?dl|(detection|quantification)( limit)?|limit( of \w+)?|range"
    r"|по|пко|нпко|предела?( \w+)?)",
    re.IGNORECASE,
)
_UNDETECTED = re.compile(
    r"bdl|blo?[dq]|not detected|undetect(ed|able)|не обн(аруж\w*)?\.?|нпо", re.IGNORECASE
)
_QUANTITY = re.compile(
    r"([+-]?)([$€£₽¥]?) ?([-+0-9.,' ]*[0-9]) ?"
    r"([%‰$€£₽℃]|°[CFС]?|mm Hg|мм рт\.? ?ст\.?|[^\W\d][^\s\d]{0,11}[23]?)?"
)
_CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(-?)(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?")
_PART = re.compile(r"(\d+(?:[.,]\d+)?) ?([^\W\d]+)\.?,? ?")


def split_quantity(text: str) -> tuple[int, str, str]:
    """(-1, "0.5", "mg") from "<0.5 mg": the side of the limit or 0, the number and the unit."""
    side, text = 0, text.translate(ASCII_DIGITS)
    if read_number(text) is not None:
        return 0, text, ""
    if _UNDETECTED.fullmatch(text):
        return -1, "", ""
    if bounded := _SIDE.fullmatch(text):
        side, text = -1 if bounded[1] else 1, bounded[2]
        if _LIMIT.fullmatch(text) or read_number(text) is not None:
            return side, text, ""
    if (found := _QUANTITY.fullmatch(text)) and read_number(found[3]) is not None:
        return side, found[1] + found[3], found[2] + (found[4] or "").rstrip(".").replace(". ", ".")
    return 0, "", ""


def beyond(limit: float, side: int) -> float:
    """Half a positive lower limit, as is the custom; otherwise one step of its last digit past it."""
    if side < 0 < limit:
        return limit / 2
    written = Decimal(repr(limit).removesuffix(".0"))
    return float(written + side * Decimal(1).scaleb(int(written.as_tuple().exponent)))


def is_known_unit(unit: str) -> bool:
    """A lone capital, as in 4G or 3D, is more likely part of a name."""
    return (unit if len(unit) == 1 else unit.lower()) in _UNITS or bool(_OTHER_UNIT.fullmatch(unit.lower()))


def conversion(unit: str, into: str) -> float | None:
    if unit.casefold() == into.casefold():
        return 1
    source, target = _UNITS.get(unit.lower()), _UNITS.get(into.lower())
    return source[1] / target[1] if source and target and source[0] == target[0] else None


def read_duration(text: str, last: int) -> float | None:
    """Seconds in 0:47:22, "2 days, 3:00:00" or "1h 20min". ``last`` is the seconds in the 45 of 10:45."""
    if clock := _CLOCK.fullmatch(text):
        days, sign, first, second, third, fraction = clock.groups("")
        seconds = int(first) * 60 + int(second)
        seconds = seconds * 60 + int(third) if third else seconds * last
        return int(days or 0) * 86_400 + (-1 if sign else 1) * (seconds + (read_number(fraction) or 0))
    parts = _PART.findall(text)
    if len(parts) < 2 or _PART.sub("", text):
        return None
    sizes = [60 if unit in ("m", "м") else conversion(unit, "s") for _, unit in parts]
    if None in sizes:
        return None
    return sum(
        float(number.replace(",", ".")) * (size or 0) for (number, _), size in zip(parts, sizes, strict=True)
    )
