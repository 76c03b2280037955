"""The parameter values that a sweep or a tuning goes through, and the way from its points back to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product
from math import prod
from typing import Any

import numpy as np

from intan.catalogue.parameters import Integer, Number, Parameter
from intan.evaluation import titles
from intan.evaluation.plan import OF_SELECTOR, SWITCHES, Candidate, Range, Values
from intan.messages import Message, Refusal, phrase

MOST_COMBINATIONS = 200

NO_VALUES = phrase("no_values_to_try", "Give at least one value of {name:q} to try.")
RANGE_OF_WORDS = phrase("range_of_words", "{name:q} is not a number, so give a list of values, not a range.")
BAD_RANGE = phrase(
    "bad_range", "The range of {name:q} must run from a lower to a higher value in 2 to {limit} steps."
)
LOG_RANGE_FROM_ZERO = phrase("log_range_from_zero", "A logarithmic range of {name:q} must start above zero.")
TOO_MANY_COMBINATIONS = phrase(
    "too_many_combinations",
    "These values make {found} combinations, and the limit is {limit}. Try fewer values.",
)


def search_space(candidate: Candidate) -> dict[str, Values]:
    """What is tuned. The ready search space leaves alone a parameter that the user moved off its default."""
    if not isinstance(candidate.tune, bool):
        return candidate.tune
    if not candidate.tune:
        return {}
    ready = dict(candidate.entry.search_space)
    if candidate.selector:
        ready |= {
            OF_SELECTOR + name: values for name, values in candidate.selector.entry.search_space.items()
        }
    return {
        name: list(values)
        for name, values in ready.items()
        if name not in candidate.swept and candidate.value(name) == candidate.parameter(name).default
    }


def combinations(candidate: Candidate, space: Mapping[str, Values]) -> list[dict[str, Any]]:
    """Every combination, with checked values. An empty space has one: change nothing."""
    listed = {}
    for name, values in space.items():
        try:
            listed[name] = _listed(candidate.parameter(name), values)
        except Refusal as refusal:
            raise Refusal(refusal.message, name) from None
    if (count := prod(map(len, listed.values()))) > MOST_COMBINATIONS:
        raise Refusal(TOO_MANY_COMBINATIONS(found=count, limit=MOST_COMBINATIONS))
    return [dict(zip(listed, values, strict=True)) for values in product(*listed.values())]


def tuning_grid(candidate: Candidate) -> list[dict[str, Any]]:
    return combinations(candidate, search_space(candidate))


def tried(candidate: Candidate) -> dict[str, list[Message]]:
    """The values that tuning goes through, as they are shown, by parameter."""
    parameters = (
        (name, candidate.parameter(name), values) for name, values in search_space(candidate).items()
    )
    return {
        name: [titles.shown(parameter, value) for value in _listed(parameter, values)]
        for name, parameter, values in parameters
    }


def _listed(parameter: Parameter, values: Values) -> list[Any]:
    given = _spread(parameter, values) if isinstance(values, Range) else values
    if not given:
        raise Refusal(NO_VALUES(name=parameter.name))
    if len(given) > MOST_COMBINATIONS:
        raise Refusal(TOO_MANY_COMBINATIONS(found=len(given), limit=MOST_COMBINATIONS))
    checked = [parameter.checked(value) for value in given]
    return [value for position, value in enumerate(checked) if value not in checked[:position]]


def _spread(parameter: Parameter, span: Range) -> list[float]:
    if not isinstance(parameter, Number):
        raise Refusal(RANGE_OF_WORDS(name=parameter.name))
    low, high = parameter.checked(span.low), parameter.checked(span.high)
    if not (low < high and 2 <= span.steps <= MOST_COMBINATIONS):
        raise Refusal(BAD_RANGE(name=parameter.name, limit=MOST_COMBINATIONS))
    if span.log and low <= 0:
        raise Refusal(LOG_RANGE_FROM_ZERO(name=parameter.name))
    inner = (np.geomspace if span.log else np.linspace)(low, high, span.steps)[1:-1].tolist()
    tidy = [round(value) if isinstance(parameter, Integer) else float(f"{value:.4g}") for value in inner]
    return [low, *(min(max(value, low), high) for value in tidy), high]


def canonical(candidate: Candidate) -> str:
    """Equal for candidates that differ only in whether defaults are spelt out."""
    steps = [
        step and (step.algorithm, titles.unset(step.entry) | step.params)
        for step in (candidate, candidate.imputer, candidate.selector)
    ]
    switches = [getattr(candidate, name) for name in SWITCHES]
    preparation = (candidate.scaling or candidate.default_scaling, *switches)
    return repr((steps, preparation, candidate.label, search_space(candidate)))


def without(candidate: Candidate, names: Sequence[str]) -> Candidate:
    """The candidate with these parameters left unsaid. The points of one sweep are equal without its own."""
    params = {name: value for name, value in candidate.params.items() if name not in names}
    selector = candidate.selector
    if selector:
        kept = {name: value for name, value in selector.params.items() if OF_SELECTOR + name not in names}
        selector = replace(selector, params=kept)
    return replace(candidate, params=params, selector=selector, swept=(), namesake=0)


def values_of(points: Sequence[Candidate], name: str) -> list[Any]:
    return list({repr(point.value(name)): point.value(name) for point in points}.values())


def as_sweep(points: Sequence[Candidate]) -> Candidate:
    names = points[0].swept
    return replace(without(points[0], names), sweep={name: values_of(points, name) for name in names})


def folded(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Each run of candidates that makes a whole sweep, as that sweep."""
    found: list[Candidate] = []
    for (names, _), group in groupby(candidates, lambda each: (each.swept, without(each, each.swept))):
        points = list(group)
        whole = names and prod(len(values_of(points, name)) for name in names) == len(points)
        found += [as_sweep(points)] if whole else points
    return found


def families(candidates: Sequence[Candidate]) -> list[tuple[tuple[str, ...], list[int]]]:
    """Each sweep's parameters, and the positions of all candidates that differ from it only in those."""

    def key(candidate: Candidate, names: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
        return names, canonical(without(candidate, names))

    found: dict[tuple[tuple[str, ...], str], list[int]] = {
        key(each, each.swept): [] for each in candidates if each.swept
    }
    for names in dict.fromkeys(names for names, _ in found):
        for position, candidate in enumerate(candidates):
            found.get(key(candidate, names), []).append(position)
    return [(names, positions) for (names, _), positions in found.items() if len(positions) > 1]
