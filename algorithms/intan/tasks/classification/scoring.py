"""The measures, for many weightings of the same answers at once, so that a bootstrap costs a few products."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intan.arrays import Floats, Ints

OF_PROBABILITIES = ("log_loss", "brier")
FROM_SCORES = ("roc_auc", "average_precision", *OF_PROBABILITIES)


@dataclass(frozen=True)
class Predictions:
    """A classifier's predictions for some objects."""

    truth: Ints
    predicted: Ints
    scores: Floats | None  # Objects × classes; higher is likelier.
    classes: int
    positive: int | None = None
    weights: Floats | None = None  # Weightings × objects. By default there is one, with all objects equal.
    probabilities: Floats | None = None  # Calibrated. Without them, the scores stand in.

    def measured(self, key: str) -> Floats:
        """One value per weighting; NaN where the objects do not define it."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return self._from_scores(key) if key in FROM_SCORES else self._from_counts(key)

    @cached_property
    def counts(self) -> tuple[Floats, Floats, Floats]:
        """By weighting and class: its objects, the answers that name it, and the right ones among those."""
        codes = np.arange(self.classes)
        true, given = self.truth[:, None] == codes, self.predicted[:, None] == codes
        members, answers, hits = np.hsplit(self._weights @ np.hstack([true, given, true & given]), 3)
        return members, answers, hits

    @property
    def chances(self) -> Floats | None:
        return self.scores if self.probabilities is None else self.probabilities

    @property
    def targets(self) -> list[int]:
        """The classes over which measures of one class against the rest are averaged."""
        return np.unique(self.truth).tolist() if self.positive is None else [self.positive]

    def by_threshold(self, label: int) -> tuple[Floats, Floats]:
        """The weight of the class and of the rest at each distinct score for it, from the highest down."""
        assert self.scores is not None
        order = np.argsort(-self.scores[:, label])
        ordered, weights = self.scores[order, label], self._weights[:, order]
        inside = weights * (self.truth[order] == label)
        starts = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])
        if len(starts) < len(order):
            inside = np.add.reduceat(inside, starts, axis=1)
            weights = np.add.reduceat(weights, starts, axis=1)
        return inside, weights - inside

    @cached_property
    def _weights(self) -> Floats:
        return np.ones((1, len(self.truth))) if self.weights is None else self.weights

    def _from_counts(self, key: str) -> Floats:
        members, answers, hits = self.counts
        total = members.sum(axis=1)
        match key:
            case "accuracy":
                return hits.sum(axis=1) / total
            case "balanced_accuracy":
                return np.nanmean(hits / members, axis=1)
            case "macro_f1":
                return np.nanmean(2 * hits / (members + answers), axis=1)
            case "mcc":
                covariance = hits.sum(axis=1) * total - (members * answers).sum(axis=1)
                spread = (total**2 - (members**2).sum(axis=1)) * (total**2 - (answers**2).sum(axis=1))
                return np.where(spread > 0, covariance / np.sqrt(spread), 0.0)
            case "sensitivity":
                return (hits / members)[:, self.targets].mean(axis=1)
            case "specificity":
                return 1 - ((answers - hits) / (total[:, None] - members))[:, self.targets].mean(axis=1)
        raise KeyError(key)

    def _from_scores(self, key: str) -> Floats:
        if key in OF_PROBABILITIES and self.chances is not None:
            return self._weights @ _losses(key, self.chances, self.truth) / self._weights.sum(axis=1)
        if self.scores is None:
            return np.full(len(self._weights), np.nan)
        area = _roc_area if key == "roc_auc" else _average_precision
        return np.mean([area(*self.by_threshold(label)) for label in self.targets], axis=0)


def _losses(key: str, chances: Floats, truth: Ints) -> Floats:
    of_truth = chances[np.arange(len(truth)), truth]
    if key == "log_loss":
        return -np.log(np.maximum(of_truth, np.finfo(float).eps))
    squares = np.einsum("ij,ij->i", chances, chances) - 2 * of_truth + 1
    return squares / 2 if chances.shape[1] == 2 else squares  # Two classes have one risk between them.


def _roc_area(inside: Floats, outside: Floats) -> Floats:
    above = inside.cumsum(axis=1)
    return np.einsum("ij,ij->i", outside, above - inside / 2) / (above[:, -1] * outside.sum(axis=1))


def _average_precision(inside: Floats, outside: Floats) -> Floats:
    found = inside.cumsum(axis=1)
    precision = found / np.maximum(found + outside.cumsum(axis=1), np.finfo(float).tiny)
    return np.einsum("ij,ij->i", inside, precision) / found[:, -1]
