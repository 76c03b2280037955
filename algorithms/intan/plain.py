"""Typed values as plain JSON data, and back."""

from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, TypeAdapter, model_validator
from pydantic_core import CoreSchema, to_jsonable_python

MOST_MODELS = 50_000  # In one list.

adapter = cache(TypeAdapter)


def plain(value: Any) -> Any:
    """Dataclasses and numpy values as lists, dictionaries and numbers."""
    return to_jsonable_python(value, fallback=lambda array: array.tolist())


def typed(kind: Any, value: Any) -> Any:
    """The inverse of ``plain``."""
    return adapter(kind).validate_python(value)


def _fail_fast(part: Any) -> None:
    if isinstance(part, dict):
        if part.get("type") in ("list", "tuple", "set", "frozenset", "dict"):
            part["fail_fast"] = True
        if part.get("type") == "list" and part["items_schema"]["type"] in ("model", "definition-ref"):
            part.setdefault("max_length", MOST_MODELS)
        part = [value for key, value in part.items() if key not in ("default", "metadata")]
    for each in part if isinstance(part, list | tuple) else ():
        _fail_fast(each)


class Input(BaseModel):
    """What a user sends. A misspelt field is refused, never ignored.

    Each list or mapping is checked only up to its first fault, since a report of all could take gigabytes.
    """

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _with_one_unknown_field(cls, given: Any) -> Any:
        if not isinstance(given, dict) or len(given) <= len(known := cls.model_fields):
            return given
        unknown = next(name for name in given if name not in known)
        return {name: given[name] for name in (*known, unknown) if name in given}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        _fail_fast(handler.resolve_ref_schema(schema))
        return schema
