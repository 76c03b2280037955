"""Match the rows of a file of results to the objects that an experiment asks about."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Ints
from intan.messages import MORE, Message, Phrase, Refusal, counted, phrase
from intan.tables.categories import as_known
from intan.tables.numbers import read_number, spell_number
from intan.tables.options import DecimalMark

Columns = Mapping[str, Sequence[str]]
Place = tuple[str, str]  # An id and a repeat.

NOISE = ("", "-1")
MOST_NAMED = 10

IDS_NOT_UNIQUE = phrase(
    "results_ids_not_unique", "Rows of the table share the ids {ids:q}, so results cannot be matched to them."
)
QUOTED = phrase("results_quoted_id", "{id:q}")
IN_REPEAT = phrase("results_in_repeat", "{id:q} in repeat {repeat}")
IDS_MISSING = counted(
    "results_ids_missing", "{count} id is missing: {ids}.", "{count} ids are missing: {ids}."
)
IDS_EXTRA = counted("results_ids_extra", "{count} id is extra: {ids}.", "{count} ids are extra: {ids}.")
IDS_REPEATED = counted(
    "results_ids_repeated", "{count} id is repeated: {ids}.", "{count} ids are repeated: {ids}."
)
IDS_MISPLACED = counted(
    "results_ids_misplaced",
    "{count} id is in another fold than in this experiment's splits: {ids}.",
    "{count} ids are in other folds than in this experiment's splits: {ids}.",
)
BOTH = phrase("results_both", "{first} {second}")
NOT_VALUES = phrase("results_not_values", "The column “value” must hold numbers, not {found:q}.")
CLASSES_UNKNOWN = phrase(
    "results_classes_unknown", "The column “class” must hold {names:orq}, not {found:q}."
)


def predictions(columns: Columns, ids: Sequence[str], folds: Ints, classes: Sequence[str]) -> NDArray[Any]:
    """Each row's class or value in each repeat, shaped as ``folds``; -1 or NaN where it is not tested."""
    tested = np.argwhere(folds >= 0).tolist()
    _check_unique(ids[row] for row in np.flatnonzero(folds[0] >= 0).tolist())
    wanted = {(ids[row], str(repeat + 1)): (repeat, row) for repeat, row in tested}
    given = list(zip(_as_exported(columns["id"], ids), map(_plain, columns["repeat"]), strict=True))
    misplaced = [
        place
        for place, fold in zip(given, columns["fold"], strict=True)
        if place in wanted and _plain(fold) != str(folds[wanted[place]] + 1)
    ]
    _check_places(given, wanted, misplaced)
    answers = _values(columns["value"]) if "value" in columns else _classes(columns["class"], classes)
    return np.r_[answers, np.nan if "value" in columns else -1][lines(columns, ids, folds)]


def _classes(cells: Sequence[str], classes: Sequence[str]) -> Sequence[float]:
    named, codes = _as_exported(cells, classes), {name: code for code, name in enumerate(classes)}
    if unknown := sorted({*named} - {*classes}):
        raise Refusal(CLASSES_UNKNOWN(names=list(classes[:50]), found=unknown[:MOST_NAMED]))
    return [codes[name] for name in named]


def _values(cells: Sequence[str]) -> Sequence[float]:
    mark: DecimalMark = "." if any("." in cell for cell in cells) else ","  # Settles what 1,234 is.
    numbers = np.array([read_number(cell.removeprefix("'"), mark) for cell in cells], dtype=np.float64)
    if wrong := [cells[at][:50] for at in np.flatnonzero(~np.isfinite(numbers))[:MOST_NAMED]]:
        raise Refusal(NOT_VALUES(found=wrong))
    return numbers.tolist()


def lines(columns: Columns, ids: Sequence[str], folds: Ints) -> Ints:
    """Where in the columns each test of a row stands, shaped as ``folds``. For those that match."""
    given = zip(_as_exported(columns["id"], ids), map(_plain, columns["repeat"]), strict=True)
    line_of = {place: line for line, place in enumerate(given)}
    found = np.full(folds.shape, -1)
    for repeat, row in np.argwhere(folds >= 0).tolist():
        found[repeat, row] = line_of[ids[row], str(repeat + 1)]
    return found


def clusters(columns: Columns, ids: Sequence[str]) -> Ints:
    """One row of clusters, numbered from 0 as they first appear in the table, with -1 for noise."""
    _check_unique(ids)
    given = _as_exported(columns["id"], ids)
    _check_places([(id, "") for id in given], dict.fromkeys((id, "") for id in ids), [])
    names = dict(zip(given, map(_plain, columns["cluster"]), strict=True))
    codes: dict[str, int] = {}
    return np.array([[-1 if names[id] in NOISE else codes.setdefault(names[id], len(codes)) for id in ids]])


def _as_exported(texts: Iterable[str], known: Iterable[str]) -> list[str]:
    """Each text as the table spells it. Our exports put an apostrophe before a formula's sign."""
    exact = set(known)
    return as_known([text if text in exact else text.removeprefix("'") for text in texts], exact)


def _plain(text: str) -> str:
    """Without the apostrophe that our exports put before a formula's sign, or a number's idle zeros."""
    text = text.removeprefix("'")
    try:
        return spell_number(float(text))
    except ValueError:
        return text


def _check_unique(ids: Iterable[str]) -> None:
    if shared := [id for id, count in Counter(ids).items() if count > 1]:
        raise Refusal(IDS_NOT_UNIQUE(ids=shared[:MOST_NAMED]))


def _check_places(given: Sequence[Place], wanted: Mapping[Place, object], misplaced: list[Place]) -> None:
    counts = Counter(given)
    faults = {
        IDS_MISSING: [place for place in wanted if place not in counts],
        IDS_EXTRA: [place for place in counts if place not in wanted],
        IDS_REPEATED: [place for place, count in counts.items() if count > 1],
        IDS_MISPLACED: misplaced,
    }
    if found := [_naming(fault, places) for fault, places in faults.items() if places]:
        raise Refusal(reduce(lambda first, second: BOTH(first=first, second=second), found))


def _naming(fault: Phrase, places: Sequence[Place]) -> Message:
    named = [
        IN_REPEAT(id=id[:100], repeat=repeat[:20]) if repeat else QUOTED(id=id[:100])
        for id, repeat in places[:MOST_NAMED]
    ]
    rest = [MORE(count=len(places) - len(named))] if len(places) > len(named) else []
    return fault(count=len(places), ids=named + rest)
