"""What choosing the best of several candidates is really worth (BBC-CV; Tsamardinos and others, 2018)."""

from collections.abc import Callable

import numpy as np

from intan.arrays import Floats, Ints

TRIES_PER_DRAW = 10
CELLS_AT_ONCE = 1_000_000


def scores_of_choosing(
    score: Callable[[int, Floats], Floats], candidates: int, labels: Ints, units: Ints, draws: int, seed: int
) -> Floats:
    """Draw units with replacement, pick the best candidate on them, and score it on the units left out.

    ``score(candidate, weights)`` gives one score, higher being better, per row of weights (draws × objects).
    ``units`` numbers each object's group from 0. A draw that leaves either side without some class is
    discarded, so fewer than ``draws`` scores may come back.
    """
    random = np.random.default_rng(seed)
    count, batch = units.max() + 1, max(1, min(draws, CELLS_AT_ONCE // len(labels)))
    members = (labels[:, None] == np.unique(labels)).astype(np.float64)
    found = np.empty(0)
    for _ in range(0, TRIES_PER_DRAW * draws, batch):
        picks = random.integers(count, size=(batch, count)) + count * np.arange(batch)[:, None]
        drawn = np.bincount(picks.ravel(), minlength=batch * count).reshape(batch, count)[:, units] * 1.0
        usable = (drawn @ members).all(axis=1) & ((drawn == 0) @ members).all(axis=1)
        drawn = drawn[usable][: draws - len(found)]
        if len(drawn):
            best = np.argmax([score(candidate, drawn) for candidate in range(candidates)], axis=0)
            scores = [score(int(each), (drawn[best == each] == 0) * 1.0) for each in np.unique(best)]
            found = np.concatenate([found, *scores])
        if len(found) == draws:
            break
    return found
