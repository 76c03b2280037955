"""The problem that both solvers face: what is on offer, what is wanted, and how a choice is judged."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.methods.budget.spreads import Spreads

Objective = Literal["maximin", "priors", "ratio", "compactness"]
SLACK = 1 + 1e-12  # So that 0.1 and 0.2 fit a budget of 0.3.


@dataclass(frozen=True)
class Prices:
    own: Floats  # Each feature's cost without the fees that it shares.
    fees: Floats
    members: Mask  # Shape (fees, features).

    @property
    def alone(self) -> Floats:
        return self.own + self.fees @ self.members

    @property
    def total(self) -> float:
        return self.of(np.ones(len(self.own), dtype=bool))

    def of(self, chosen: Mask) -> float:
        return float(self.own @ chosen + self.fees @ (self.members @ chosen))

    def least(self, kept: Mask) -> float:
        """The smallest budget that buys something, and all of ``kept``."""
        return self.of(kept) if kept.any() else float(self.alone.min())


@dataclass(frozen=True)
class Purchase:
    spreads: Spreads
    prices: Prices
    budget: float
    kept: Mask
    objective: Objective = "maximin"
    floor: float | None = None  # On every squared spread between classes.
    ceiling: float | None = None  # On every squared spread within a class.

    @property
    def gains(self) -> Floats:
        """Rows whose smallest sum over the chosen features is to be made largest. The ratio's numerators."""
        if self.objective == "compactness":
            return -self.spreads.within
        return self.spreads.expected if self.objective == "priors" else self.spreads.between

    def merit(self, chosen: Mask) -> float:
        """The objective, signed so that more is better."""
        divisors = self.spreads.pooled @ chosen if self.objective == "ratio" else 1
        return float((self.gains @ chosen / divisors).min())

    @property
    def by_worth(self) -> Ints:
        """The features by falling spread between classes per unit of cost."""
        worth = self.spreads.between.mean(axis=0) / np.maximum(self.prices.alone, 1e-12)
        return np.argsort(-worth, kind="stable")

    def fill(self, order: Ints) -> Mask:
        """The kept features, then each in turn that still fits the budget."""
        chosen, prices = self.kept.copy(), self.prices
        left = self.budget * SLACK - prices.of(chosen)
        asked = prices.own + (prices.fees * ~(prices.members @ chosen)) @ prices.members
        for feature in order[~chosen[order]].tolist():
            if asked[feature] <= left:
                left -= asked[feature]
                chosen[feature] = True
                if asked[feature] > prices.own[feature]:
                    asked = prices.own + (prices.fees * ~(prices.members @ chosen)) @ prices.members
        return chosen


@dataclass(frozen=True)
class Solution:
    chosen: Mask
    proven: bool
    bound: float | None = None  # No choice has more merit than this.
