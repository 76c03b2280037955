"""From the candidates that a sweep became back to the sweep."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import prod
from typing import Any

from intan.evaluation.essence import essence
from intan.evaluation.plan import OF_SELECTOR, Candidate


def without(candidate: Candidate, names: Sequence[str]) -> Candidate:
    """The candidate with these parameters left unsaid. The points of one sweep are equal without its own."""
    params = {name: value for name, value in candidate.params.items() if name not in names}
    selector = candidate.selector
    if selector:
        kept = {name: value for name, value in selector.params.items() if OF_SELECTOR + name not in names}
        selector = replace(selector, params=kept)
    return replace(candidate, params=params, selector=selector, swept=())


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
        return names, essence(without(candidate, names))

    found: dict[tuple[tuple[str, ...], str], list[int]] = {
        key(each, each.swept): [] for each in candidates if each.swept
    }
    for names in dict.fromkeys(names for names, _ in found):
        for position, candidate in enumerate(candidates):
            found.get(key(candidate, names), []).append(position)
    return [(names, positions) for (names, _), positions in found.items() if len(positions) > 1]
