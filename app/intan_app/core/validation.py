"""What pydantic finds wrong with a value, as clauses that can be translated."""

import re
from collections.abc import Mapping
from typing import Any

from intan.messages import VERBATIM, Message, counted, phrase

FIELD_INVALID = phrase("field_invalid", "{field:q} cannot be used: {cause}.")

# By pydantic's name for the fault, or by the first word of that name.
_CLAUSES = {
    "greater_than": phrase("must_exceed", "it must be more than {gt}"),
    "greater_than_equal": phrase("must_reach", "it must be at least {ge}"),
    "less_than": phrase("must_be_under", "it must be less than {lt}"),
    "less_than_equal": phrase("must_not_exceed", "it must be at most {le}"),
    "string_too_short": counted(
        "text_too_short", "it needs at least {count} character", "it needs at least {count} characters"
    ),
    "string_too_long": counted(
        "text_too_long", "it may have at most {count} character", "it may have at most {count} characters"
    ),
    "too_short": counted(
        "too_few_items", "it needs at least {count} item", "it needs at least {count} items"
    ),
    "too_long": counted(
        "too_many_items", "it may have at most {count} item", "it may have at most {count} items"
    ),
    "string_pattern_mismatch": phrase("must_match", "it must match the pattern {pattern}"),
    "literal": phrase("must_be_one_of", "it must be {choices:orq}"),
    "string": phrase("must_be_text", "it must be text"),
    "int": phrase("must_be_whole", "it must be a whole number"),
    "float": phrase("must_be_number", "it must be a number"),
    "finite": phrase("must_be_finite", "it must be a finite number"),
    "bool": phrase("must_be_boolean", "it must be true or false"),
    "list": phrase("must_be_list", "it must be a list"),
    **dict.fromkeys(("dict", "model"), phrase("must_be_object", "it must be an object with named fields")),
}


def cause_of(fault: Mapping[str, Any]) -> Message:
    """The clause for one of a ValidationError's errors. Rare faults keep pydantic's English."""
    clause = _CLAUSES.get(fault["type"]) or _CLAUSES.get(fault["type"].partition("_")[0])
    if clause is None:
        text = fault["msg"].removeprefix("Value error, ").rstrip(".")
        return VERBATIM(text=text[:1].lower() + text[1:])
    limits = fault.get("ctx", {})
    choices = [choice.strip("'") for choice in re.split(", | or ", limits.get("expected", ""))]
    return clause(**limits, choices=choices, count=limits.get("min_length", limits.get("max_length")))
