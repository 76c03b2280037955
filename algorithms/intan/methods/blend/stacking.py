"""Try members on held-out rows, weigh them, and refit those that earned a say. It knows no task.

A member gives *scores* of shape (variants, rows, outputs): log odds or values, up to a slope and an offset.
The blend's scores are a weighted sum of one variant of each.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.utils import gen_batches

from intan.arrays import ROUNDING, Floats, Ints, first_best, mean_and_spread
from intan.messages import Phrase
from intan.methods.explanations import Explanation, Members, MemberShare, weightiest
from intan.methods.fris.auto.members import short_tailed
from intan.methods.sampling import stratified_rows
from intan.methods.training import InnerSplits

View = Literal[
    "standard",  # Standard scores, which keep a linear relation linear.
    "short_tailed",  # The same, with tails that grow only logarithmically.
    "unskewed",  # Linear between the quartiles and logarithmic beyond, then standardised.
]
FLAG_STEP = 2.0  # Between the values of a yes-or-no column. Standardised, a rare one would rule distances.
LEAST_WIDTH = 0.3  # In standard deviations, for a column whose quartiles coincide.
QUARTILE_ROWS = 5000

DECISIVENESS = 0.5
LEAST_SHARE = 0.03
BATCH_CELLS = 2_000_000
WIDEST_VOTER = 1000  # About so many numbers are held for each row while it is scored.


@dataclass(frozen=True)
class Views:
    """The scalings in which members see a table. None depends on a column's units."""

    mean: Floats
    spread: Floats  # This and the other divisors are infinite for a constant column.
    flag_spread: Floats  # Zero unless the column has two values.
    median: Floats
    width: Floats
    bent_mean: Floats
    bent_spread: Floats

    @classmethod
    def of(cls, X: Floats) -> Self:
        mean, spread = mean_and_spread(X, constant=np.inf)
        low, high = X.min(axis=0), X.max(axis=0)
        is_flag = ((low == X) | (high == X)).all(axis=0) & np.isfinite(spread)
        ordered = np.sort(X[:: -(-len(X) // QUARTILE_ROWS)], axis=0)
        first, median, third = ordered[np.arange(1, 4) * len(ordered) // 4]
        apart = (third - first > ROUNDING * np.abs(median)) & np.isfinite(spread)
        width = np.where(apart, (third - first) / 2, LEAST_WIDTH * spread)
        bent = mean_and_spread(np.arcsinh((X - median) / width), constant=np.inf)
        return cls(mean, spread, np.where(is_flag, (high - low) / FLAG_STEP, 0), median, width, *bent)

    def seen(self, X: Floats, view: View) -> Floats:
        if view == "short_tailed":
            return short_tailed((X - self.mean) / self.spread)
        flags = self.flag_spread > 0
        standard = (X - self.mean) / np.where(flags, self.flag_spread, self.spread)
        if view == "standard":
            return standard
        bent = (np.arcsinh((X - self.median) / self.width) - self.bent_mean) / self.bent_spread
        return np.where(flags, standard, bent)


class Loss(Protocol):
    """A negative log-likelihood, whose slope in the scores is ``expected(scores) − targets``."""

    def expected(self, scores: Floats) -> Floats: ...

    def curvatures(self, expected: Floats) -> Floats: ...

    def losses(self, scores: Floats, targets: Floats) -> Floats:
        """One for each row."""

    def constant(self, targets: Floats, weights: Floats) -> Floats:
        """The best scores that ignore the features."""

    def softened(self, targets: Floats, objects: float) -> Floats:
        """Held-out targets as they are to be trusted, when they stand for so many objects."""

    def calibration(self, scores: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Each variant's best positive slope, and its offsets (variants × outputs)."""

    def chance_difference(self, total: float, objects: float) -> float:
        """By how much two equally good members' summed losses, near ``total``, differ by chance."""


class Voter(Protocol):
    """A fitted member, made of plain arrays."""

    def scores(self, Z: Floats, /) -> Floats: ...

    def importances(self, variant: int) -> Floats: ...


@dataclass
class TrainingSet:
    X: Floats
    targets: Floats  # Rows × outputs.
    weights: Floats  # Of the rows; their mean is 1.
    strata: Ints  # Which a sample of the rows must all keep: the classes, or zeros.
    splits: InnerSplits
    loss: Loss
    seed: int
    independence: float = 1.0  # How many independent objects a row is worth.
    _seen: dict[View, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.views = Views.of(self.X)

    def seen(self, view: View) -> Floats:
        if view not in self._seen:
            self._seen[view] = self.views.seen(self.X, view)
        return self._seen[view]

    def sample(self, rows: Ints, limit: int) -> Ints:
        strata, random = int(self.strata.max()) + 1, np.random.RandomState(self.seed)
        return rows[stratified_rows(self.strata[rows], max(limit, strata), limit // (4 * strata) + 1, random)]


@dataclass
class Member:
    title: Phrase
    view: View = "unskewed"
    most_rows: int = 10**9  # It learns from a sample of a larger table.

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        raise NotImplementedError

    def held_out_scores(self, training: TrainingSet) -> Floats:
        """For the held-out rows of all splits, in their order."""
        seen, parts = training.seen(self.view), []
        for train, held in training.splits:
            voter = self.fit(training, training.sample(train, self.most_rows))
            parts += [voter.scores(seen[held[batch]]) for batch in _batches(len(held), seen.shape[1])]
        return np.concatenate(parts, axis=1)

    def refit(self, training: TrainingSet, rows: Ints) -> Voter:
        """For the blend itself, after ``held_out_scores``."""
        return self.fit(training, rows)


@dataclass(frozen=True)
class Vote:
    voter: Voter
    view: View
    variant: int
    weight: float
    share: float


@dataclass(frozen=True)
class Blend:
    views: Views
    votes: list[Vote]
    offsets: Floats
    tried: list[MemberShare]

    def scores(self, X: Floats) -> Floats:
        scores = np.tile(self.offsets, (len(X), 1))
        for batch in _batches(*X.shape):
            seen = {view: self.views.seen(X[batch], view) for view in {vote.view for vote in self.votes}}
            for vote in self.votes:
                scores[batch] += vote.weight * vote.voter.scores(seen[vote.view])[vote.variant]
        return scores

    def explain(self) -> list[Explanation]:
        parts = [(vote.share, vote.voter.importances(vote.variant)) for vote in self.votes]
        features = weightiest(np.sum([share * each / (each.sum() or 1) for share, each in parts], axis=0))
        return [features, Members(self.tried)] if len(self.tried) > 1 else [features]


def blended(training: TrainingSet, members: Sequence[Member]) -> Blend:
    """With no split to judge by, the first member answers alone."""
    loss, everything = training.loss, np.arange(len(training.X))
    if not training.splits:
        training.splits, members = [(everything, everything)], members[:1]
    held = np.concatenate([rows for _, rows in training.splits])
    weights = training.weights[held] * training.independence
    targets = loss.softened(training.targets[held], weights.sum())

    trials = [_Trial.of(member.held_out_scores(training), loss, targets, weights) for member in members]
    scores, losses = np.array([each.scores for each in trials]), np.array([each.loss for each in trials])
    shares = _shares(scores, losses, loss, targets, weights)
    whole = _Trial.of(np.tensordot(shares, scores, 1)[None], loss, targets, weights)

    votes, offsets, tried = [], whole.offsets, []
    for member, trial, share in zip(members, trials, shares.tolist(), strict=True):
        rows = training.sample(everything, member.most_rows)
        tried.append(MemberShare(member.title(), share, float(trial.loss / weights.sum()), len(rows)))
        if share:
            weight = whole.slope * share
            votes.append(
                Vote(member.refit(training, rows), member.view, trial.variant, weight * trial.slope, share)
            )
            offsets = offsets + weight * trial.offsets
    return Blend(training.views, votes, offsets, sorted(tried, key=lambda each: (-each.share, each.loss)))


@dataclass(frozen=True)
class _Trial:
    """A member's best variant on the held-out rows, calibrated."""

    variant: int
    slope: float
    offsets: Floats
    scores: Floats
    loss: float

    @staticmethod
    def of(scores: Floats, loss: Loss, targets: Floats, weights: Floats) -> "_Trial":
        slopes, offsets = loss.calibration(scores, targets, weights)
        calibrated = slopes[:, None, None] * scores + offsets[:, None]
        losses = loss.losses(calibrated, targets) @ weights
        best = first_best(-losses.round(6))
        return _Trial(best, float(slopes[best]), offsets[best], calibrated[best], float(losses[best]))


def _shares(scores: Floats, losses: Floats, loss: Loss, targets: Floats, weights: Floats) -> Floats:
    """The sum with the least loss, drawn towards shares by each member's own merit, since rows may be few."""
    noise = loss.chance_difference(losses.min(), weights.sum())
    merits = softmax(-DECISIVENESS * losses / noise)

    def cost(shares: Floats) -> tuple[float, Floats]:
        summed, apart = np.tensordot(shares, scores, 1), shares - merits
        slopes = np.tensordot(scores, (loss.expected(summed) - targets) * weights[:, None], 2)
        return loss.losses(summed, targets) @ weights / noise + apart @ apart, slopes / noise + 2 * apart

    shares = minimize(cost, merits, jac=True, bounds=[(0, None)] * len(merits), method="L-BFGS-B").x
    shares = np.where(shares >= LEAST_SHARE * shares.sum(), shares, 0) if shares.any() else merits
    return shares / shares.sum()


def _batches(rows: int, columns: int) -> list[slice]:
    return list(gen_batches(rows, max(BATCH_CELLS // max(columns, WIDEST_VOTER), 100)))
