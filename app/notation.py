"""Numbers in rules and trees, where three decimals would lose a small weight or a fine threshold."""

from babel.numbers import format_decimal

from app.i18n import reader


def precise(value: float, digits: int = 6) -> str:
    """So many significant digits, in the reader's notation."""
    rest = "#" * (digits - 1)
    pattern = f"@{rest}" if value == 0 or 1e-4 <= abs(value) < 1e9 else f"0.{rest}E0"
    return format_decimal(value, pattern, locale=reader.get().code).replace("-", "−")
