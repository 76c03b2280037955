"""The only list of methods: the entries of ``FAMILIES``, and those of installed plug-ins."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from intan.catalogue.entry import Entry, Role
from intan.catalogue.families import (
    baselines,
    blend,
    budget,
    clustering,
    clustering_classics,
    decision_trees,
    fris,
    half_planes,
    imputation,
    partial_labels,
    regression,
    selection,
    speech,
    spsa,
    taxonomy,
)
from intan.data import MetaFeatures
from intan.messages import Refusal, phrase

__all__ = ["Entry", "MetaFeatures", "create", "entries", "get"]

FAMILIES = (
    blend, baselines, budget, clustering, clustering_classics, decision_trees, fris, half_planes,
    imputation, partial_labels, regression, selection, speech, spsa, taxonomy,
)  # fmt: skip
PLUGIN_GROUP = "intan.algorithms"

UNKNOWN_ALGORITHM = phrase(
    "unknown_algorithm", "There is no algorithm {key:q}. The nearest names are {nearest:q}."
)
WRONG_TASK = phrase("wrong_task", "{method} cannot be used here: choose one of {keys:orq}.")


@cache
def _by_key() -> Mapping[str, list[Entry]]:
    """A key names at most one entry of each task. The one that it names by itself comes first."""
    found = [entry for family in FAMILIES for entry in family.ENTRIES]
    found += [entry for plugin in entry_points(group=PLUGIN_GROUP) for entry in plugin.load()]
    by_key: dict[str, list[Entry]] = {}
    for entry in sorted(found, key=lambda entry: entry.shares_key):
        namesakes = by_key.setdefault(entry.key, [])
        if any(each.task == entry.task or not entry.shares_key for each in namesakes):
            raise ValueError(f"Two catalogue entries have the key {entry.key!r}.")
        namesakes.append(entry)
    return by_key


def entries(task: Role | None = None) -> list[Entry]:
    return [entry for namesakes in _by_key().values() for entry in namesakes if task in (None, entry.task)]


def get(key: str, task: Role | None = None) -> Entry:
    for entry in _by_key().get(key, ()):
        if task in (None, entry.task):
            return entry
    keys = list(dict.fromkeys(entry.key for entry in entries(task)))
    if key not in _by_key():
        nearest = get_close_matches(key[:100].lower(), keys, cutoff=0)
        raise Refusal(UNKNOWN_ALGORITHM(key=key, nearest=nearest), "algorithm")
    raise Refusal(WRONG_TASK(method=_by_key()[key][0].title, keys=keys), "algorithm")


def create(key: str, task: Role | None = None, **params: Any) -> Any:
    """The bare estimator of a method, which expects scaled numbers."""
    return get(key, task).create(**params)
