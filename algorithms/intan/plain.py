"""Typed values as plain JSON data, and back."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

adapter = cache(TypeAdapter)


def plain(value: Any) -> Any:
    """Dataclasses and numpy values as lists, dictionaries and numbers."""
    return to_jsonable_python(value, fallback=lambda array: array.tolist())


def typed(shape: Any, value: Any) -> Any:
    """The inverse of ``plain``."""
    return adapter(shape).validate_python(value)
