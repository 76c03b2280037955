"""The decision rule: which class to answer with, given the probabilities of all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any, Self

import numpy as np

from intan.arrays import TIE, Floats, Ints, Mask, mean_and_spread
from intan.evaluation.plan import Decision
from intan.messages import Message, Refusal, phrase

RATES = ("sensitivity", "specificity")
KINDS = (*RATES, "threshold", "costs")
ERRORS = ("false_negative", "false_positive")
# A measure is highest for the class with the largest probability ÷ prior to this power; for the rest it is 1.
POWERS = {"accuracy": 0.0, "log_loss": 0.0, "brier": 0.0, "macro_f1": 0.5, "mcc": 0.5}

UNKNOWN_DECISION = phrase(
    "unknown_decision", "The decision must be {own:q}, or give a value to exactly one of {kinds:orq}."
)
NOT_A_SHARE = phrase("decision_not_a_share", "{name:q} must be a number above 0 and below 1, such as 0.9.")
NEEDS_POSITIVE = phrase(
    "decision_needs_positive",
    "With more than two classes, this decision needs the positive class. Choose it.",
)
BAD_COSTS = phrase(
    "decision_bad_costs",
    "Give the costs as positive numbers: for {errors:q}, or for missing each of the classes {classes:q}, "
    "or for each wrong answer to each class.",
)
BY_MEASURE = phrase("rule_by_measure", "The answer is the class that is best for {measure}.")
OWN_RULE = phrase("rule_own", "The answer follows the method's own rule.")
BY_COSTS = phrase("rule_by_costs", "The answer is the class with the least expected cost of errors.")
BY_KIND = {
    "sensitivity": phrase("rule_sensitivity", "The threshold for {name:q} aims at a sensitivity of {value}."),
    "specificity": phrase("rule_specificity", "The threshold for {name:q} aims at a specificity of {value}."),
    "threshold": phrase("rule_threshold", "The answer is {name:q} when its probability is at least {value}."),
}


def check_decision(decision: Decision, classes: Sequence[str], *, has_positive: bool) -> None:
    if decision is None or decision == "own":
        return
    if not isinstance(decision, Mapping) or len(decision) != 1 or not decision.keys() <= {*KINDS}:
        raise Refusal(UNKNOWN_DECISION(own="own", kinds=list(KINDS)), "decision")
    [(kind, value)] = decision.items()
    if kind == "costs":
        _costs(value, classes, 0)
    elif not (_is_cost(value) and 0 < value < 1):
        raise Refusal(NOT_A_SHARE(name=kind), "decision")
    if not has_positive and (kind != "costs" or not value.keys() <= {*classes}):
        raise Refusal(NEEDS_POSITIVE(), "positive_class")


def described(decision: Decision, measure: Message, positive: str | None) -> Message:
    if not isinstance(decision, Mapping):
        return OWN_RULE() if decision else BY_MEASURE(measure=measure)
    [(kind, value)] = decision.items()
    return BY_COSTS() if kind == "costs" else BY_KIND[kind](name=positive, value=value)


def wanted_rate(decision: Decision) -> tuple[str, float] | None:
    """The sensitivity or specificity asked for, which only held-out rows can turn into a threshold."""
    asked = decision.items() if isinstance(decision, Mapping) else ()
    return next(((kind, value) for kind, value in asked if kind in RATES), None)


@dataclass(frozen=True)
class TieBreak:
    """Five neighbours give six probabilities, and no cut between them need hit a wanted rate.

    So objects exactly at the threshold are ordered along the line between the means of the two sides.
    """

    centre: Floats
    direction: Floats
    cut: float

    @classmethod
    def passing(cls, share: float, tied: Ints, X: Floats, inside: Mask) -> Self:
        """To pass this share of such objects as the rows ``tied`` of ``X``, each left out of its mean."""
        centre, spread = mean_and_spread(X, constant=np.inf)
        Z = np.nan_to_num((X - centre) / spread)
        means = Z[inside].mean(axis=0), Z[~inside].mean(axis=0)
        own, sign = (0, 1) if inside[tied[0]] else (1, -1)
        others = max(np.count_nonzero(inside == inside[tied[0]]) - 1, 1)
        directions = means[0] - means[1] - sign * (Z[tied] - means[own]) / others
        places = np.einsum("ij,ij->i", Z[tied], directions)
        return cls(centre, (means[0] - means[1]) / spread, float(np.quantile(places, 1 - share)))

    def passes(self, X: Floats) -> Mask:
        return np.nan_to_num(X - self.centre) @ self.direction >= self.cut


@dataclass(frozen=True)
class Rule:
    """The answer with the highest expected gain, unless a threshold decides about the positive class."""

    gains: Floats  # True class × answer.
    positive: int | None = None
    threshold: float | None = None
    tie_break: TieBreak | None = None

    @classmethod
    def of(
        cls, decision: Decision, measure: str, classes: Sequence[str], priors: Floats, positive: int | None
    ) -> Self:
        """All that needs no held-out rows. For a wanted rate, ``at_rate`` comes next."""
        asked = decision if isinstance(decision, Mapping) else {}
        if "costs" in asked:
            return cls(-_costs(asked["costs"], classes, positive or 0), positive)
        weights = np.where(priors > 0, priors, 1) ** -POWERS.get(measure, 1.0)
        return cls(np.diag(weights), positive, asked.get("threshold"))

    def at_rate(self, kind: str, rate: float, rows: Ints, risks: Floats, X: Any, inside: Mask) -> "Rule":
        """``risks`` are those of the held-out ``rows`` of ``X``; ``inside`` marks all its positive rows."""
        side = inside[rows] == (kind == "sensitivity")
        rows, risks, called = rows[side], risks[side], rate if kind == "sensitivity" else 1 - rate
        # These quantiles leave the wanted share above them among new objects, not among these.
        threshold = float(np.quantile(risks, 1 - called, method="weibull"))
        tied = np.abs(risks - threshold) <= TIE
        if len(np.unique(rows[tied])) > 1 and isinstance(X, np.ndarray):
            share = np.clip((called - np.mean(risks > threshold + TIE)) / tied.mean(), 0, 1)
            return Rule(self.gains, self.positive, threshold, TieBreak.passing(share, rows[tied], X, inside))
        return Rule(self.gains, self.positive, threshold + (0 if kind == "sensitivity" else 2 * TIE))

    @property
    def cut(self) -> float | None:
        """The probability from which the answer is the positive class, where one number says it all."""
        if self.threshold is not None or self.positive is None or len(self.gains) != 2:
            return self.threshold
        gained, lost = (
            self.gains[at, at] - self.gains[at, 1 - at] for at in (self.positive, 1 - self.positive)
        )
        return float(lost / (gained + lost)) if gained + lost else None

    def answers(self, probabilities: Floats, X: Any) -> Ints:
        """``X`` is as the method sees it."""
        gains = probabilities @ self.gains
        if self.threshold is not None:
            risks = probabilities[:, self.positive]
            called = risks >= self.threshold - TIE
            if self.tie_break:
                called &= (risks > self.threshold + TIE) | self.tie_break.passes(X)
            gains[:, self.positive] = np.where(called, np.inf, -np.inf)
        return gains.argmax(axis=1)


def _is_cost(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value) and value >= 0


def _costs(given: Any, classes: Sequence[str], positive: int) -> Floats:
    """True class × answer. An error that is not named costs 1."""
    refusal = Refusal(BAD_COSTS(errors=list(ERRORS), classes=list(classes)), "decision")
    if not isinstance(given, Mapping) or not given:
        raise refusal
    wrong, places = 1 - np.eye(len(classes)), {name: place for place, name in enumerate(classes)}
    costs = wrong.copy()
    for name, cost in given.items():
        if name in places and isinstance(cost, Mapping):
            if not (cost.keys() <= places.keys() and all(map(_is_cost, cost.values()))):
                raise refusal
            costs[places[name], [places[answer] for answer in cost]] = list(cost.values())
        elif not (_is_cost(cost) and cost > 0 and (name in places or name in ERRORS)):
            raise refusal
        elif name == "false_positive" and name not in places:
            costs[:, positive] = wrong[:, positive] * cost
        else:
            costs[places.get(name, positive)] = wrong[places.get(name, positive)] * cost
    return costs
