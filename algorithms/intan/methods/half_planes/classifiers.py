"""Fisher's discriminant, and classifiers made of one such rule for each pair of classes."""

from itertools import combinations
from math import isfinite
from typing import Literal, Self, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, ClassifierMixin

from intan.arrays import Floats, Mask, mean_and_spread
from intan.messages import phrase
from intan.methods.base import checked_new
from intan.methods.explanations import ChosenFeatures, Explanation, LinearRule, Measured
from intan.methods.half_planes.criteria import best_cuts, fisher
from intan.methods.half_planes.search import Term, best_pairs, generalised_features, term_values
from intan.methods.training import labelled_rows

Threshold = Literal["interval", "mean", "midpoint"]
RIDGE = 1e-10

PAIRS_LISTED = 20

FISHER = phrase("half_plane_fisher", "Fisher criterion")
INTERVAL = phrase("half_plane_interval", "Interval criterion")
ERRORS_AT_CUT = phrase("half_plane_errors_at_cut", "Training errors, best cut")
ERRORS_AT_MEAN = phrase("half_plane_errors_at_mean", "Training errors, cut at the mean")
ACCEPTABLE = phrase("half_plane_acceptable", "Acceptable")
FISHER_HELP = phrase(
    "half_plane_fisher_help",
    "The squared difference of the class means over the scatter within the classes. Higher is better. "
    "The density criterion ranks rules just as this does.",
)
INTERVAL_HELP = phrase(
    "half_plane_interval_help",
    "How well the best cut parts the classes. It is 1 when the cut makes no error.",
)
ERRORS_AT_CUT_HELP = phrase(
    "half_plane_errors_at_cut_help", "With the threshold where the interval criterion is largest."
)
ERRORS_AT_MEAN_HELP = phrase("half_plane_errors_at_mean_help", "With the threshold at the mean of all rows.")
ACCEPTABLE_HELP = phrase(
    "half_plane_acceptable_help", "Whether it makes no more training errors than the rule on all features."
)


class Plane(TypedDict):
    """Answer the first class when the weighted sum exceeds the threshold. The rest describes training."""

    weights: Floats
    threshold: float
    spread: float  # The sum's standard deviation, which makes margins comparable.
    fisher: float
    interval: float
    errors: dict[Threshold, int]


def fit_plane(X: Floats, first: Mask, threshold: Threshold) -> Plane:
    weights = fisher_weights(X, first)
    sums = X @ weights
    interval, cut = best_cuts(sums[:, None], first)
    thresholds: dict[Threshold, float] = {
        "interval": float(cut[0]),
        "mean": float(sums.mean()),
        "midpoint": float(sums[first].mean() + sums[~first].mean()) / 2,
    }
    if not weights.any():  # The features say nothing, so the larger class is the best answer.
        thresholds = dict.fromkeys(thresholds, -1.0 if first.mean() >= 0.5 else 1.0)
    return Plane(
        weights=weights,
        threshold=thresholds[threshold],
        spread=float(sums.std()) or 1.0,
        fisher=float(fisher(sums[:, None], first)[0]),
        interval=float(interval[0]),
        errors={kind: int(((sums > value) != first).sum()) for kind, value in thresholds.items()},
    )


def fisher_weights(X: Floats, first: Mask) -> Floats:
    """The solution of S·w = M1 − M2 in the units of ``X``, scaled so that its strongest term weighs ±1."""
    mean, spread = mean_and_spread(X, constant=np.inf)
    deviations = (X - mean) / spread
    means = deviations[first].mean(axis=0), deviations[~first].mean(axis=0)
    deviations[first] -= means[0]
    deviations[~first] -= means[1]
    difference = means[0] - means[1]
    rows, features = X.shape
    ridge = RIDGE * max(1.0, np.linalg.norm(deviations) ** 2 / features) * np.eye(min(rows, features))
    if features <= rows:
        direction = np.linalg.solve(deviations.T @ deviations + ridge, difference)
    else:  # The same direction by Woodbury's identity, without a features × features matrix.
        direction = difference - deviations.T @ np.linalg.solve(
            deviations @ deviations.T + ridge, deviations @ difference
        )
    weights = direction / spread
    return weights / (abs(weights[np.abs(direction).argmax()]) or 1.0)


class Rule(TypedDict):
    terms: list[Term]
    plane: Plane
    acceptable: bool | None  # Whether it errs no more in training than the discriminant of all features.


class _PairwiseRules(ClassifierMixin, BaseEstimator):
    """``rules_`` has a list for each pair of classes. Its first rule votes; ties go to the larger class."""

    threshold: Threshold

    def _rules(self, points: Floats, first: Mask) -> list[Rule]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.threshold not in get_args(Threshold):
            raise ValueError(f"threshold must be one of {get_args(Threshold)}, not {self.threshold!r}.")
        points, self.classes_, codes = labelled_rows(self, X, y)
        self.class_sizes_ = np.bincount(codes)
        self.rules_ = []
        for above, below in self._class_pairs():
            rows = (codes == above) | (codes == below)
            self.rules_.append(self._rules(points[rows], codes[rows] == above))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes, the margin towards the second. Otherwise votes, with fractions that break ties."""
        points = checked_new(self, X)
        votes, margins = np.zeros((2, len(points), len(self.classes_)))
        for (above, below), (rule, *_) in zip(self._class_pairs(), self.rules_, strict=True):
            plane = rule["plane"]
            sums = term_values(points, rule["terms"]) @ plane["weights"]
            margin = (sums - plane["threshold"]) / plane["spread"]
            votes[:, [above, below]] += np.column_stack([margin > 0, margin <= 0])
            margins[:, [above, below]] += np.column_stack([margin, -margin])
        if len(self.classes_) == 2:
            return margins[:, 1]
        ties = rankdata(self.class_sizes_, method="dense") + expit(margins) / 2
        return votes + ties / (len(self.classes_) + 1)

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        scores = self.decision_function(X)
        return self.classes_[(scores >= 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def explain(self) -> list[Explanation]:
        return [
            _explained(rule, above, below, runner_up=place > 0)
            for (above, below), rules in zip(self._class_pairs(), self.rules_, strict=True)
            for place, rule in enumerate(rules)
        ]

    def _class_pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.classes_)), 2))


class FisherDiscriminant(_PairwiseRules):
    """Fisher's linear discriminant on all features.

    Parameters
    ----------
    threshold : {"interval", "mean", "midpoint"}, default="interval"
        Where the weighted sum is cut: where the interval criterion is largest, at its mean over the
        training rows, or halfway between its class means.

    Examples
    --------
    >>> X = [[5], [8], [9], [1], [2], [3], [7]]
    >>> FisherDiscriminant().fit(X, list("AAABBBB")).explain()[0].threshold
    7.5
    """

    def __init__(self, *, threshold: Threshold = "interval") -> None:
        self.threshold = threshold

    def _rules(self, points: Floats, first: Mask) -> list[Rule]:
        terms = [[feature] for feature in range(points.shape[1])]
        return [Rule(terms=terms, plane=fit_plane(points, first, self.threshold), acceptable=None)]


class HalfPlane(_PairwiseRules):
    """Fisher's discriminant on the best pair among the features and their products.

    Give it raw values: centring changes the products. ``explain`` lists the twenty best pairs.

    Parameters
    ----------
    threshold : {"interval", "mean", "midpoint"}, default="interval"
        As in ``FisherDiscriminant``.
    products : bool, default=True
        Whether products of two features take part.
    squares : bool, default=False
        Whether squares do.
    """

    def __init__(
        self, *, threshold: Threshold = "interval", products: bool = True, squares: bool = False
    ) -> None:
        self.threshold = threshold
        self.products = products
        self.squares = squares

    def _rules(self, points: Floats, first: Mask) -> list[Rule]:
        allowed = fit_plane(points, first, self.threshold)["errors"][self.threshold]
        terms = generalised_features(points, first, products=self.products, squares=self.squares)
        rules = []
        for pair in best_pairs(points, first, terms, PAIRS_LISTED):
            plane = fit_plane(term_values(points, pair), first, self.threshold)
            rules.append(Rule(terms=pair, plane=plane, acceptable=plane["errors"][self.threshold] <= allowed))
        return rules

    def explain(self) -> list[Explanation]:
        used = dict.fromkeys(
            feature for rules in self.rules_ for term in rules[0]["terms"] for feature in term
        )
        return [*super().explain(), ChosenFeatures(list(used))]


def _explained(rule: Rule, above: int, below: int, *, runner_up: bool) -> LinearRule:
    plane = rule["plane"]
    measures = [
        Measured(FISHER(), FISHER_HELP(), plane["fisher"] if isfinite(plane["fisher"]) else None),
        Measured(INTERVAL(), INTERVAL_HELP(), plane["interval"]),
        Measured(ERRORS_AT_CUT(), ERRORS_AT_CUT_HELP(), plane["errors"]["interval"]),
        Measured(ERRORS_AT_MEAN(), ERRORS_AT_MEAN_HELP(), plane["errors"]["mean"]),
    ]
    if rule["acceptable"] is not None:
        measures.append(Measured(ACCEPTABLE(), ACCEPTABLE_HELP(), rule["acceptable"]))
    weights = plane["weights"].tolist()
    return LinearRule(
        rule["terms"], weights, plane["threshold"], above, below, runner_up=runner_up, measures=measures
    )
