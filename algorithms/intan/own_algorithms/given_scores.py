"""The scores in a file of results: columns such as "probability: ill", as our own export names them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Refusal, phrase
from intan.tables.categories import as_known

KINDS = {"scores": "score", "probabilities": "probability"}  # An outcome's array, and its columns' word.
HEADING = re.compile(rf"({'|'.join(KINDS.values())})\s*:\s*(.+)", re.IGNORECASE)
ROUNDING = 0.02  # By how much probabilities that were written with few digits may miss a sum of 1.

SCORES_MISSING = phrase(
    "results_scores_missing", "The file has scores for some classes only. Add the columns {names:q}."
)
SCORES_EMPTY = phrase("results_scores_empty", "The column {name:q} must hold a number in every row.")
NOT_PROBABILITIES = phrase(
    "results_not_probabilities",
    "A row's probabilities must lie between 0 and 1, and add up to 1. Name the columns {names:q} if they "
    "hold other scores.",
)


def by_class(columns: Mapping[str, Floats], lines: Ints, classes: Sequence[str]) -> dict[str, Floats]:
    """Repeats × rows × classes, by kind. ``lines`` gives each test's place in the columns, else -1."""
    found = {}
    for kind, word in KINDS.items():
        given = {
            match[2]: cells
            for name, cells in columns.items()
            if (match := HEADING.fullmatch(name)) and match[1].lower() == word and not np.isnan(cells).all()
        }
        if given:
            known = dict(zip(as_known(list(given), set(classes)), given.values(), strict=True))
            found[kind] = _laid_out(_completed(known, word, classes), word, lines, classes)
    if "probabilities" in found:
        if not are_probabilities(found["probabilities"], lines):
            raise Refusal(NOT_PROBABILITIES(names=[f"score: {name}" for name in classes[:50]]))
        found.setdefault("scores", found["probabilities"])
    return found


def are_probabilities(scores: Floats, places: Ints) -> bool:
    """Of the rows that are tested, whose ``places`` are not negative."""
    rows = scores[places[: len(scores)] >= 0]
    within = (rows >= 0).all() and (rows <= 1 + 1e-6).all()
    return bool(within and np.allclose(rows.sum(axis=1), 1, rtol=0, atol=ROUNDING))


def _completed(given: Mapping[str, Floats], word: str, classes: Sequence[str]) -> Floats:
    """Of two classes, one's column tells the other's."""
    missing = [name for name in classes if name not in given]
    if len(classes) == 2 and len(missing) == 1:
        [other] = (given[name] for name in classes if name in given)
        given = {**given, missing[0]: 1 - other if word == KINDS["probabilities"] else -other}
    elif missing:
        raise Refusal(SCORES_MISSING(names=[f"{word}: {name}" for name in missing[:50]]))
    return np.column_stack([given[name] for name in classes])


def _laid_out(cells: Floats, word: str, lines: Ints, classes: Sequence[str]) -> Floats:
    values = np.where(lines[..., None] >= 0, cells[lines], 0.0)
    if np.isnan(values[1:][lines[1:] >= 0]).all():  # As a large run's export has them.
        values = values[:1]
    for at in np.flatnonzero(np.isnan(values).any(axis=(0, 1))).tolist():
        raise Refusal(SCORES_EMPTY(name=f"{word}: {classes[at]}"))
    return values
