"""FRiS-Auto: one classifier for tables whose kind of signal is not known, blended on held-out rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.utils import check_consistent_length, check_scalar, gen_batches
from sklearn.utils.class_weight import compute_sample_weight

from intan.arrays import Floats, Ints, Mask, Seed, mean_and_spread
from intan.methods.base import checked_new
from intan.methods.explanations import ChosenFeatures, Explanation, weightiest
from intan.methods.fris.auto.members import Voter, short_tailed, trained_members
from intan.methods.fris.base import RivalClassifier
from intan.methods.selection.search import SEARCH_ON_SAMPLE
from intan.methods.similarity import class_similarities
from intan.methods.training import labelled_rows
from intan.notices import notify

PRIOR_ROWS = 100
BATCH_ROWS = 2000
SEARCHES = {"committee", "subspace"}  # The members that choose features.

FOLDS = 5
ENOUGH_HELD_OUT = 1000
DECISIVENESS = 2.0
LEAST_SHARE = 0.02
_PULL = 0.05  # Towards a slope of 1, which is the answer when no row can be held out.


class FRiSAuto(RivalClassifier):
    """Blend five views of the table by how well each predicts rows that it has not seen.

    The members are a FRiS committee, a FRiS subspace, and three ridge regressions on all the features:
    flat with even weights, flat with weights that follow each feature's merit, and curved.

    Parameters
    ----------
    class_weight : "balanced" or dict, optional
        "balanced" makes every class count the same however few rows it has.
    max_rows : int, default=300
        The two searches use a sample of this size, drawn by ``random_state``. There is a notice if they
        then win most of the vote.

    Attributes
    ----------
    shares_ : dict
        The share of the vote of each member that has one.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each member's share, divided among its features.
    """

    def __init__(
        self, *, class_weight: str | None = None, max_rows: int = 300, random_state: Seed = 0
    ) -> None:
        self.class_weight = class_weight
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows with the same value of ``groups`` stay together in the inner folds."""
        check_scalar(self.max_rows, "max_rows", Integral, min_val=2)
        points, self.classes_, codes = labelled_rows(self, X, y)
        check_consistent_length(codes, groups)
        self.mean_, self.spread_ = mean_and_spread(points, constant=np.inf)
        Z = self._standardised(points)

        counts = compute_sample_weight(self.class_weight, self.classes_[codes])
        # On few rows or many features the members already lean to the larger class.
        heed = len(codes) / (len(codes) + max(PRIOR_ROWS, Z.shape[1]))
        self.prior_ = heed * np.log(np.bincount(codes, counts))
        units = np.arange(len(codes)) if groups is None else np.unique(groups, return_inverse=True)[1]

        members = trained_members(Z, codes, self.max_rows, self.random_state)
        rows, scores = self._held_out_scores(Z, codes, units, members)
        weighings = weigh_members(scores, codes[rows], self.prior_, evidence(counts, codes, units)[rows])
        self.shares_ = {name: each.share for name, each in weighings.items()}
        if len(codes) > self.max_rows and sum(self.shares_.get(name, 0) for name in SEARCHES) > 0.5:
            notify(SEARCH_ON_SAMPLE(limit=self.max_rows))
        self.votes_: list[tuple[Voter, int, float]] = []
        self.feature_importances_ = np.zeros(Z.shape[1])
        for name, each in weighings.items():
            variants = [
                (voter, index) for voter in members[name] for index in range(len(voter.scores(Z[:1])))
            ]
            voter, variant = variants[each.variant]
            self.votes_.append((voter, variant, each.share * each.slope))
            importances = voter.importances(variant)
            self.feature_importances_ += each.share * importances / (importances.sum() or 1)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._chances(checked_new(self, X))

    def explain(self) -> list[Explanation]:
        weights = self.feature_importances_
        if not self.shares_.keys() <= SEARCHES:
            return [weightiest(weights)]
        used = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        return [ChosenFeatures(used.tolist(), weights[used].tolist())]

    def _held_out_scores(
        self, Z: Floats, codes: Ints, units: Ints, members: dict[str, list[Voter]]
    ) -> tuple[Ints, dict[str, Floats]]:
        """The rows held out, and each member's scores for them when trained without them."""
        rows = [np.empty(0, dtype=np.intp)]
        scores = {name: [_variant_scores(voters, Z[:1])[:, :0]] for name, voters in members.items()}
        for held in held_out_rows(codes, units):
            rows.append(np.flatnonzero(held))
            trained = trained_members(Z[~held], codes[~held], self.max_rows, self.random_state)
            for name, voters in trained.items():
                scores[name].append(_variant_scores(voters, Z[held]))
        return np.concatenate(rows), {name: np.concatenate(parts, axis=1) for name, parts in scores.items()}

    def _standardised(self, points: Floats) -> Floats:
        return short_tailed((points - self.mean_) / self.spread_)

    def _chances(self, points: Floats) -> Floats:
        odds = np.tile(self.prior_, (len(points), 1))
        for batch in gen_batches(len(points), BATCH_ROWS):
            Z = self._standardised(points[batch])
            odds[batch] += sum(weight * voter.scores(Z)[variant] for voter, variant, weight in self.votes_)
        return softmax(odds, axis=1)

    def _scores(self, points: Floats) -> Floats:
        return class_similarities(1 - self._chances(points))


def _variant_scores(voters: list[Voter], Z: Floats) -> Floats:
    parts = [
        np.concatenate([each.scores(Z[at]) for each in voters]) for at in gen_batches(len(Z), BATCH_ROWS)
    ]
    return np.concatenate(parts, axis=1)


@dataclass(frozen=True)
class Weighing:
    variant: int
    slope: float  # Turns the variant's scores into log odds.
    share: float


def held_out_rows(codes: Ints, units: Ints) -> Iterator[Mask]:
    """Assign units, which are rows or whole groups, to folds by class, until enough rows are held out.

    Whatever training would need in order to see every class stays in training.
    """
    _, firsts, unit = np.unique(units, return_index=True, return_inverse=True)
    folds = (codes[firsts].argsort(kind="stable").argsort() % FOLDS)[unit]
    total = 0
    for fold in range(FOLDS):
        held = folds == fold
        held &= ~np.isin(unit, unit[~np.isin(codes, codes[~held])])
        if held.any() and total < ENOUGH_HELD_OUT:
            total += int(held.sum())
            yield held


def evidence(weights: Floats, codes: Ints, units: Ints) -> Floats:
    """How many independent objects each row is worth, in proportion to its weight.

    Rows of one class in one group are worth between one object and their number; this takes the middle.
    """
    distinct = len(np.unique(units * (codes.max() + 1) + codes))
    return weights / weights.mean() * np.sqrt(distinct / len(codes))


def weigh_members(
    scores: Mapping[str, Floats], codes: Ints, prior: Floats, counts: Floats
) -> dict[str, Weighing]:
    """Each member's best variant and share, from held-out scores of shape (n_variants, n_rows, n_classes).

    ``prior`` is added to all log odds, and ``counts`` is each row's ``evidence``.
    """
    rows, classes = counts.sum(), len(prior)
    # Softened, so that a few right answers never promise certainty.
    targets = (np.eye(classes)[codes] * rows + 2 / classes) / (rows + 2)
    fits = {name: _calibrated(each, targets, prior, counts) for name, each in scores.items()}
    # Chance differences between summed losses grow as √rows: only a lead beyond that moves the shares far.
    losses = np.array([loss.min() for _, loss in fits.values()]) / np.sqrt(max(rows, 1))
    shares = softmax(-DECISIVENESS * losses)
    shares[shares < LEAST_SHARE] = 0
    return {
        name: Weighing(int(loss.argmin()), float(slopes[loss.argmin()]), float(share / shares.sum()))
        for (name, (slopes, loss)), share in zip(fits.items(), shares, strict=True)
        if share
    }


def _calibrated(scores: Floats, targets: Floats, prior: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """For each variant, the slope with the least log loss, by Newton's method, and that loss."""
    spread = np.sqrt((scores**2).sum(axis=(1, 2)) / max(targets.size, 1))
    spread[spread < 1e-9] = 1
    scores = scores / spread[:, None, None]
    slopes = np.zeros(len(scores))
    for _ in range(12):
        chances = softmax(slopes[:, None, None] * scores + prior, axis=2)
        expected = (chances * scores).sum(axis=2)
        gradient = ((targets * scores).sum(axis=2) - expected) @ counts + _PULL * (1 - slopes)
        curvature = ((chances * scores**2).sum(axis=2) - expected**2) @ counts + _PULL
        slopes = np.maximum(slopes + gradient / curvature, 0.01)
    losses = -(targets * log_softmax(slopes[:, None, None] * scores + prior, axis=2)).sum(axis=2) @ counts
    return slopes / spread, losses
