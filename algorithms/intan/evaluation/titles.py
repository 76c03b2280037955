"""Short descriptions of settings, which tell two candidates of one method apart."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any

from intan.catalogue import Entry
from intan.catalogue.parameters import Choice, Features, Parameter
from intan.messages import VERBATIM, Message, phrase

WITH_DETAILS = phrase("title_details", "{method} ({details})")
JOINED = phrase("title_joined", "{first}, {second}")
NUMBERED = phrase("title_numbered", "{method} #{number}")
NAME = phrase("title_name", "{name:t}")
SETTING = phrase("title_setting", "{name}: {value}")
EQUALS = phrase("title_equals", "{name} = {value}")
ON = phrase("title_on", "yes")
OFF = phrase("title_off", "no")
EMPTY = phrase("title_empty", "not set")
GIVEN = phrase("title_given", "given")


def with_details(method: Message, details: Sequence[Message]) -> Message:
    if not details:
        return method
    joined = reduce(lambda first, second: JOINED(first=first, second=second), details)
    return WITH_DETAILS(method=method, details=joined)


def unset(entry: Entry) -> dict[str, Any]:
    """What leaving each parameter out means. A clusterer then finds the number of clusters from the data."""
    return {name: None if name == "n_clusters" else value for name, value in entry.defaults.items()}


def changes(entry: Entry, params: Mapping[str, Any], omit: Collection[str] = ()) -> list[Message]:
    return [
        setting(entry.parameter(name), params[name])
        for name, default in unset(entry).items()
        if params.get(name, default) != default
        and (default or params[name] not in ([], {}))
        and name not in omit
    ]


def setting(parameter: Parameter, value: Any) -> Message:
    form = EQUALS if _symbol(parameter) and isinstance(value, int | float) else SETTING
    return form(name=name(parameter), value=shown(parameter, value))


def name(parameter: Parameter) -> Message:
    return NAME(name=_symbol(parameter) or parameter.title)


def _symbol(parameter: Parameter) -> str | None:
    """A name of one letter, such as C, is a symbol already."""
    return parameter.symbol or (parameter.name if len(parameter.name) == 1 else None)


def shown(parameter: Parameter, value: Any) -> Message:
    if value is None:
        return EMPTY()
    if isinstance(value, bool):
        return ON() if value else OFF()
    if isinstance(parameter, Choice):
        return NAME(name=parameter.choices.get(value, value))
    if isinstance(value, float) and round(value, 3) != value:  # Messages keep three decimals.
        return VERBATIM(text=f"{value:g}")
    plain = isinstance(value, str | int | float) or isinstance(parameter, Features)
    return VERBATIM(text=value) if plain else GIVEN()
