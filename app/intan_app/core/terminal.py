"""Users' text on standard output, whatever its encoding."""

import sys

from pydantic_core import to_json


def printable(text: str) -> str:
    """Without the control characters through which a file could drive the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def print_json(value: object, indent: int | None = None) -> None:
    escaped = not sys.stdout.encoding.lower().startswith("utf")
    print(to_json(value, indent=indent, ensure_ascii=escaped, inf_nan_mode="null").decode())
