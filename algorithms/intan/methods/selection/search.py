"""Screening features one by one, then AdDel: add three, drop one, and repeat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from intan.arrays import Floats, Ints, Seed, first_best
from intan.messages import phrase
from intan.methods.selection.criteria import SubsetScorer
from intan.methods.training import training_sample
from intan.notices import notify

Unit = tuple[int, ...]

MOST_SEARCH_ROWS = 1000
SCREENED = 100
ADDITIONS = 3
GRANULE_SOURCES = {2: 30, 3: 12}  # For pairs and triples, how many leading features they are made from.
GRANULES_KEPT = 30
_NONE = -1  # Pads the smaller units.

SEARCH_ON_SAMPLE = phrase(
    "search_on_sample",
    "Features were judged on a random sample of {limit} training rows. Raise “max_rows” to use more.",
)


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

    def run(
        self,
        X: Floats,
        codes: Ints,
        ranked: Ints,
        keep: Sequence[int] = (),
        feature_of: Sequence[int] | None = None,
    ) -> Subset:
        """The best subset of ``ranked``, whose best features come first, that holds all of ``keep``.

        Columns with the same ``feature_of`` count as one feature.
        """
        pool = list(dict.fromkeys([*keep, *ranked.tolist()]))
        scorer = SubsetScorer(X[:, pool], codes, self.criterion, self.k)
        units: list[Unit] = [(int(position),) for position in np.argsort(pool)]  # Lower columns win ties.
        if self.granules:
            units += _best_granules(scorer, len(pool), self.all_pairs)
        padded = np.array([unit + (_NONE,) * (len(units[-1]) - len(unit)) for unit in units])

        def size(held: list[int]) -> int:
            return len(held if feature_of is None else {feature_of[pool[position]] for position in held})

        seen = self._walk(scorer, padded, list(range(len(set(keep)))), size)
        enough = min(self.min_features, max(size(subset.features) for subset in seen))
        best = _best([subset for subset in seen if size(subset.features) >= enough])
        return Subset([int(pool[position]) for position in best.features], best.score)

    def _walk(
        self, scorer: SubsetScorer, units: Ints, kept: list[int], size: Callable[[list[int]], int]
    ) -> list[Subset]:
        """Every subset held after a step."""
        held = kept
        seen = [Subset(held, scorer.score(held))] if held else []
        while True:
            for _ in range(ADDITIONS):
                options = _additions(units, held, self.max_features - size(held))
                if not options:
                    return seen
                seen.append(_best([_best_with(scorer, held, each) for each in options]))
                held = seen[-1].features
            free = held[len(kept) :]
            remainders = [[other for other in free if other != dropped] for dropped in sorted(free)[::-1]]
            seen.append(_best_with(scorer, kept, np.array(remainders)))
            held = seen[-1].features


def best_first(X: Floats, scores: Floats) -> Ints:
    """The features that vary, by falling score. If none does, the first stands in."""
    varying = np.flatnonzero((X[0] != X).any(axis=0))
    return varying[np.argsort(-scores[varying], kind="stable")] if len(varying) else np.array([0])


def search_rows(X: Floats, codes: Ints, limit: int, seed: Seed) -> tuple[Floats, Ints]:
    """The rows to judge features on: all of them or, with a notice, a sample of ``limit``."""
    check_scalar(limit, "max_rows", Integral, min_val=2)
    if len(codes) <= limit:
        return X, codes
    notify(SEARCH_ON_SAMPLE(limit=limit))
    rows = training_sample(codes, limit, seed)
    return X[rows], codes[rows]


def ranking(X: Floats, codes: Ints, criterion: str, k: int = 1) -> Ints:
    """The features that vary, best first by their scores alone."""
    return best_first(X, single_scores(X, codes, criterion, k))


def single_scores(X: Floats, codes: Ints, criterion: str, k: int = 1) -> Floats:
    return SubsetScorer(X, codes, criterion, k).scores((), np.arange(X.shape[1])[:, None])


def _best_granules(scorer: SubsetScorer, available: int, all_pairs: bool) -> list[Unit]:
    granules: list[Unit] = []
    for size, sources in (GRANULE_SOURCES | ({2: available} if all_pairs else {})).items():
        if candidates := list(combinations(range(min(sources, available)), size)):
            order = np.argsort(-scorer.scores((), np.array(candidates)), kind="stable")
            granules += [candidates[position] for position in order[:GRANULES_KEPT]]
    return granules


def _additions(units: Ints, held: list[int], room: int) -> list[Ints]:
    """What the units would add to ``held``: an array for each size that occurs and fits, smaller first."""
    is_new = np.ones(units.max() + 2, dtype=bool)
    is_new[[*held, _NONE]] = False
    new = is_new[units]
    sizes = new.sum(axis=1)
    # A granule with one new feature repeats that feature's own unit.
    sizes[(sizes == 1) & (units[:, 1:] != _NONE).any(axis=1)] = 0
    by_size = (
        units[new & (sizes == size)[:, None]].reshape(-1, size)
        for size in range(1, min(room, units.shape[1]) + 1)
    )
    return [each for each in by_size if len(each)]


def _best_with(scorer: SubsetScorer, base: list[int], additions: Ints) -> Subset:
    scores = scorer.scores(base, additions)
    best = first_best(scores)
    return Subset([*base, *additions[best].tolist()], float(scores[best]))


def _best(subsets: list[Subset]) -> Subset:
    return subsets[first_best(np.array([subset.score for subset in subsets]))]
