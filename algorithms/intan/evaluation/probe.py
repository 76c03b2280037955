"""One quick method, run with and without something, to show what that is worth."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from intan.arrays import Floats, Ints, mean_and_spread
from intan.audit.sheet import codes_of, crossed, means_by, place_within
from intan.data import Data, binned
from intan.evaluation.partitions import inner_splits

FOLDS = 3
TREES = 16
MOST_ROWS = 1_200
MOST_FEATURES = 30
COLUMNS_AT_ONCE = 5_000
# A signal rests on some columns if alone they keep this share of its lead over chance, and the rest less.
MOSTLY = 0.75
LEAST_LOSS = 0.06


class Probe:
    """A small forest's balanced accuracy, on a sample of the table's own rows."""

    def __init__(self, data: Data, seed: int) -> None:
        self.data, self.seed = data, seed
        self.importances = np.zeros(data.X.shape[1])
        rows = data.scored_rows if data.test is None else data.scored_rows[~data.test[data.scored_rows]]
        units = rows if data.groups is None else data.groups[rows]
        rows = rows[np.argsort(np.random.default_rng(seed).random(units.max() + 1)[units], kind="stable")]
        self.classes = len(np.unique(data.labels[rows]))
        few = len(rows) <= MOST_ROWS or len(np.unique(units)) < MOST_ROWS / 10
        rows = np.random.default_rng(seed).permutation(rows) if few else rows  # Else by whole groups.
        most = MOST_ROWS if len(rows) <= MOST_ROWS else max(MOST_ROWS // self.classes, 2 * FOLDS)
        self.rows = np.sort(rows[place_within(data.labels[rows]) < most])
        self.splits = inner_splits(data, self.rows, FOLDS, seed)

    @staticmethod
    def of(data: Data, seed: int) -> "Probe":
        return (NumericProbe if data.numeric else Probe)(data, seed)

    @property
    def chance(self) -> float:
        return 1 / self.classes

    @property
    def _targets(self) -> NDArray[Any]:
        return self.data.labels

    def _strata(self, rows: Ints) -> Ints:
        return self.data.labels[rows]

    def _forest(self, **settings: Any) -> Any:
        return RandomForestClassifier(TREES, class_weight="balanced", **settings)

    def _measured(self, predicted: NDArray[Any], truth: NDArray[Any]) -> float:
        return float(np.mean([(predicted == truth)[truth == label].mean() for label in np.unique(truth)]))

    @cached_property
    def _shortlists(self) -> list[Ints]:
        """For each split, the features that differ most between its training classes."""
        width = self.data.X.shape[1]
        if width <= 2 * MOST_FEATURES:
            return [np.arange(width)] * len(self.splits)
        shortlists = []
        for train, _ in self.splits:
            members = self._strata(train) == np.unique(self._strata(train))[:, None]
            contrasts = []
            for start in range(0, width, COLUMNS_AT_ONCE):
                X = self.data.X[train, start : start + COLUMNS_AT_ONCE]
                with np.errstate(all="ignore"):
                    mean, spread = mean_and_spread(X)
                    sums = members @ np.nan_to_num((X - mean) / spread)
                    contrasts.append((sums**2 / members.sum(axis=1)[:, None]).sum(axis=0))
            shortlists.append(np.argsort(-np.concatenate(contrasts), kind="stable")[:MOST_FEATURES])
        return shortlists

    def _predicted(
        self, only: Sequence[int] = (), without: Sequence[int] = (), added: Sequence[Floats] = ()
    ) -> NDArray[Any]:
        predicted, labels = np.full_like(self._targets, -1), self._targets
        for (train, test), shortlist in zip(self.splits, self._shortlists, strict=True):
            features, rows = np.setdiff1d(only or shortlist, without).astype(np.intp), np.r_[train, test]
            cells = [self.data.X[rows[:, None], features], *(column[rows] for column in added)]
            X = np.nan_to_num(rankdata(np.column_stack(cells), axis=0, nan_policy="omit"), nan=-1)
            if not X.shape[1]:
                X = np.zeros((len(rows), 1))
            forest = self._forest(
                max_features=0.5,
                min_samples_leaf=2 + len(train) // (50 * self.classes),
                random_state=self.seed,
            )
            predicted[test] = forest.fit(X[: len(train)], labels[train]).predict(X[len(train) :])
            if not (only or without or added):
                self.importances[features] += forest.feature_importances_[: len(features)]
        return predicted[self.rows]

    def score(
        self, only: Sequence[int] = (), without: Sequence[int] = (), added: Sequence[Floats] = ()
    ) -> float:
        """With only some features, without some, or with further columns."""
        predicted = self._predicted(only, without, added) if only or without or added else self._plain
        return self._measured(predicted, self._targets[self.rows])

    @cached_property
    def _plain(self) -> NDArray[Any]:
        return self._predicted()

    def within(self, sites: Ints) -> tuple[float, float] | None:
        """The score where each site's classes count equally, and its distance from chance in errors."""
        site, truth = codes_of(sites[self.rows]), codes_of(self.data.labels[self.rows])
        counts = crossed(site, truth)
        present = (counts > 0).sum(axis=1)
        smallest = np.where(counts > 0, counts, np.inf).min(axis=1) * (present > 1)
        weights = smallest[site] / counts[site, truth]
        if weights.sum() < 2 * FOLDS:
            return None
        weights /= weights.sum()
        chance = weights @ (1 / present[site])
        lead = weights @ (self._plain == self.data.labels[self.rows]) - chance
        score = self.chance + lead / (1 - chance) * (1 - self.chance)
        return float(max(score, 0)), float(lead / np.sqrt(chance * (1 - chance) * (weights @ weights)))

    def mainstay(self) -> list[int]:
        """The one or two features on which the signal mostly rests, if it does."""
        chance, whole, width = self.chance, self.score(), self.data.X.shape[1]
        leading = np.argsort(-self.importances, kind="stable")[:2].tolist()
        for features in (leading[:1], leading):
            share = self.importances[features].sum() / (self.importances.sum() or 1)
            if (
                whole - chance < LEAST_LOSS
                or width <= len(features)
                or share < 1.5 * len(features) / (width + 2)
            ):
                continue
            rest = self.score(without=features)
            if whole - rest >= max(LEAST_LOSS, (1 - MOSTLY) * (whole - chance)):
                alone = self.score(only=features) - chance
                if alone >= MOSTLY * (whole - chance) or rest - chance < (whole - chance) / 2:
                    return list(features)
        return []


class NumericProbe(Probe):
    """For a numeric target, with R² as the score."""

    @property
    def chance(self) -> float:
        return 0.0

    @cached_property
    def _targets(self) -> Floats:
        mean, spread = mean_and_spread(self.data.targets[self.rows, None])
        return (self.data.targets - mean) / spread

    def _strata(self, rows: Ints) -> Ints:
        return binned(self._targets[rows], FOLDS)

    def _forest(self, **settings: Any) -> Any:
        return RandomForestRegressor(TREES, **settings | {"min_samples_leaf": 3})

    def _measured(self, predicted: Floats, truth: Floats) -> float:
        return float(1 - np.mean((predicted - truth) ** 2) / (truth.var() or 1))

    def within(self, sites: Ints) -> tuple[float, float] | None:
        site, both = codes_of(sites[self.rows]), np.column_stack([self._plain, self._targets[self.rows]])
        predicted, truth = (both - means_by(site, both)[site]).T
        if not (luck := np.linalg.norm(predicted * truth)):
            return None
        return self._measured(predicted, truth), float(predicted @ truth / luck)
