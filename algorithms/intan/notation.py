"""Numbers and times in the reader's notation."""

from datetime import UTC, datetime
from math import floor, log10

from babel.dates import format_timedelta
from babel.numbers import format_decimal

from intan import i18n


def number(value: float | None, places: int | None = None) -> str:
    """At most three decimals, in the reader's notation; exactly ``places`` where a column must align."""
    if value is None:
        return "—"
    if places is None or abs(value) > 1e12:  # Babel holds 28 digits.
        return i18n.reader.get().format_field(value, "")
    return format_decimal(round(value, places) or 0, "#,##0." + "0" * places, locale=i18n.reader.get().code)


def places_for(size: float) -> int:
    """The decimals that give an amount of about this size three significant digits."""
    return min(max(2 - floor(log10(abs(size) or 1)), 1), 15)


def precise(value: float, digits: int = 6) -> str:
    """So many significant digits, where three decimals would lose a small weight or a fine threshold."""
    rest = "#" * (digits - 1)
    pattern = f"@{rest}" if value == 0 or 1e-4 <= abs(value) < 1e9 else f"0.{rest}E0"
    return format_decimal(value, pattern, locale=i18n.reader.get().code).replace("-", "−")


def duration(seconds: float) -> str:
    if seconds < 60:
        return i18n._("{seconds} s", seconds=round(seconds, 3 if seconds < 1 else 1))
    return format_timedelta(int(seconds), threshold=2, format="short", locale=i18n.reader.get().code)


def ago(moment: datetime) -> str:
    if (datetime.now(UTC) - moment).total_seconds() < 60:
        return i18n._("just now")
    return format_timedelta(moment - datetime.now(UTC), add_direction=True, locale=i18n.reader.get().code)
