"""Short descriptions of settings, which tell two candidates of one method apart."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any

from algorithms.catalogue import Entry
from algorithms.catalogue.parameters import Choice, Features, Parameter
from algorithms.evaluation import title_phrases as phrases
from algorithms.messages import VERBATIM, Message


def with_details(method: Message, details: Sequence[Message]) -> Message:
    if not details:
        return method
    joined = reduce(lambda first, second: phrases.JOINED(first=first, second=second), details)
    return phrases.WITH_DETAILS(method=method, details=joined)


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
    form = phrases.EQUALS if _symbol(parameter) and isinstance(value, int | float) else phrases.SETTING
    return form(name=name(parameter), value=shown(parameter, value))


def name(parameter: Parameter) -> Message:
    return phrases.NAME(name=_symbol(parameter) or parameter.title)


def _symbol(parameter: Parameter) -> str | None:
    """A name of one letter, such as C, is a symbol already."""
    return parameter.symbol or (parameter.name if len(parameter.name) == 1 else None)


def shown(parameter: Parameter, value: Any) -> Message:
    if value is None:
        return phrases.EMPTY()
    if isinstance(value, bool):
        return phrases.ON() if value else phrases.OFF()
    if isinstance(parameter, Choice):
        return phrases.NAME(name=parameter.choices.get(value, value))
    if isinstance(value, float) and round(value, 3) != value:  # Messages keep three decimals.
        return VERBATIM(text=f"{value:g}")
    plain = isinstance(value, str | int | float) or isinstance(parameter, Features)
    return VERBATIM(text=value) if plain else phrases.GIVEN()
