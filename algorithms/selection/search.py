"""Screening features one by one, then AdDel: add three, drop one, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from algorithms.arrays import Floats, Ints, Seed
from algorithms.fris.similarity import TIE
from algorithms.fris.training import sample_rows
from algorithms.notices import notify
from algorithms.selection import phrases
from algorithms.selection.criteria import Judge

Unit = tuple[int, ...]

MOST_SEARCH_ROWS = 1000
SCREENED = 100
ADDITIONS = 3
GRANULE_SOURCES = {2: 30, 3: 12}  # For pairs and triples, how many leading features they are made from.
GRANULES_KEPT = 30


@dataclass(frozen=True)
class Subset:
    features: list[int]  # In the order they were added.
    score: float


@dataclass(frozen=True, kw_only=True)
class Search:
    """AdDel, or GRAD if ``granules`` lets it add pairs and triples whole."""

    criterion: str
    k: int
    min_features: int
    max_features: int
    granules: bool = False
    all_pairs: bool = False  # Pair up every feature searched, not only the leading ones.

    def __post_init__(self) -> None:
        for name in ("k", "min_features", "max_features"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)

    def run(self, X: Floats, codes: Ints, ranked: Ints, keep: Sequence[int] = ()) -> Subset:
        """The best subset of ``ranked``, whose best features come first, that holds all of ``keep``."""
        pool = list(dict.fromkeys([*keep, *ranked.tolist()]))
        judge = Judge(X[:, pool], codes, self.criterion, self.k)
        units: list[Unit] = [(position,) for position in range(len(pool))]
        if self.granules:
            units += _best_granules(judge, len(pool), self.all_pairs)
        # Of equally good units, the smaller and then the one with the lowest columns wins.
        units.sort(key=lambda unit: (len(unit), sorted(pool[position] for position in unit)))
        seen = self._walk(judge, units, list(range(len(set(keep)))))
        enough = min(self.min_features, max(len(subset.features) for subset in seen))
        seen = [subset for subset in seen if len(subset.features) >= enough]
        best = seen[_first_best(np.array([subset.score for subset in seen]))]
        return Subset([int(pool[position]) for position in best.features], best.score)

    def _walk(self, judge: Judge, units: list[Unit], kept: list[int]) -> list[Subset]:
        """Every subset held after a step."""
        held = kept
        seen = [Subset(held, judge.score(held))] if held else []
        while True:
            for _ in range(ADDITIONS):
                taken, room = set(held), self.max_features - len(held)
                news = dict.fromkeys(
                    unit if taken.isdisjoint(unit) else _without(unit, taken) for unit in units
                )
                fitting = [new for new in news if 0 < len(new) <= room]
                if not fitting:
                    return seen
                scores = _scores(judge, held, fitting)
                best = _first_best(scores)
                held = [*held, *fitting[best]]
                seen.append(Subset(held, float(scores[best])))
            free = held[len(kept) :]
            remainders = [_without(free, {dropped}) for dropped in sorted(free, reverse=True)]
            scores = _scores(judge, kept, remainders)
            best = _first_best(scores)
            held = [*kept, *remainders[best]]
            seen.append(Subset(held, float(scores[best])))


def best_first(X: Floats, scores: Floats) -> Ints:
    """The features that vary, by falling score. If none does, the first stands in."""
    varying = np.flatnonzero((X[0] != X).any(axis=0))
    return varying[np.argsort(-scores[varying], kind="stable")] if len(varying) else np.array([0])


def search_rows(X: Floats, codes: Ints, limit: int, seed: Seed) -> tuple[Floats, Ints]:
    """The rows to judge features on: all of them or, with a notice, a sample of ``limit``."""
    check_scalar(limit, "max_rows", Integral, min_val=2)
    if len(codes) <= limit:
        return X, codes
    notify(phrases.SEARCH_ON_SAMPLE(limit=limit))
    rows = sample_rows(codes, limit, seed)
    return X[rows], codes[rows]


def ranking(X: Floats, codes: Ints, criterion: str, k: int = 1) -> Ints:
    """The features that vary, best first by their scores alone."""
    return best_first(X, single_scores(X, codes, criterion, k))


def single_scores(X: Floats, codes: Ints, criterion: str, k: int = 1) -> Floats:
    return Judge(X, codes, criterion, k).scores((), np.arange(X.shape[1])[:, None])


def _best_granules(judge: Judge, available: int, all_pairs: bool) -> list[Unit]:
    granules: list[Unit] = []
    for size, sources in (GRANULE_SOURCES | ({2: available} if all_pairs else {})).items():
        if candidates := list(combinations(range(min(sources, available)), size)):
            order = np.argsort(-judge.scores((), np.array(candidates)), kind="stable")
            granules += [candidates[position] for position in order[:GRANULES_KEPT]]
    return granules


def _scores(judge: Judge, base: list[int], units: list[Unit]) -> Floats:
    scores = np.empty(len(units))
    sizes = np.array([len(unit) for unit in units])
    for size in np.unique(sizes):
        scores[sizes == size] = judge.scores(base, np.array([unit for unit in units if len(unit) == size]))
    return scores


def _without(features: Sequence[int], dropped: set[int]) -> Unit:
    return tuple(feature for feature in features if feature not in dropped)


def _first_best(scores: Floats) -> int:
    return int(np.argmax(scores >= scores.max() - TIE))
