"""What to buy within a budget: exactly, by mixed-integer programs, or by the penalty method."""

import time
from dataclasses import dataclass, replace
from math import ceil, floor
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp, minimize

from intan.arrays import Floats, Ints, Mask
from intan.messages import Refusal, phrase
from intan.methods.budget.spreads import Spreads

Objective = Literal["maximin", "priors", "ratio", "compactness"]
SLACK = 1 + 1e-12  # So that 0.1 and 0.2 fit a budget of 0.3.

MOST_RATIO_STEPS = 30
RATIO_RISE = 1e-9
OPTIMAL, INFEASIBLE = 0, 2

FLOOR_TOO_HIGH = phrase(
    "budget_floor_too_high",
    "Within this budget the classes cannot be set {floor} apart. Lower the floor to {reachable} or less.",
)
CEILING_TOO_LOW = phrase(
    "budget_ceiling_too_low",
    "No affordable features keep every class's spread within {ceiling}. Raise the ceiling to {reachable} "
    "or more.",
)
OUT_OF_TIME = phrase(
    "budget_out_of_time", "The solver found no set of features in time. Raise its time limit."
)

FACTORS = (1.0, 10.0, 100.0, 1000.0, 10_000.0)
STARTS = 5
MOST_ITERATIONS = 200

PENALTY_CANNOT = phrase(
    "budget_penalty_cannot",
    "The penalty method handles only the maximin and priors objectives, without shared fees, a floor or a "
    "ceiling. Use the exact solver.",
)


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


def solve_exactly(purchase: Purchase, seconds: float, gap: float) -> Solution:
    """The best choice to within the relative ``gap``, or the best found in ``seconds``."""
    if purchase.objective == "compactness" and purchase.floor is None:
        maximin = replace(purchase, objective="maximin")
        widest = solve_exactly(maximin, seconds / 2, gap)
        found = solve_exactly(replace(purchase, floor=maximin.merit(widest.chosen) / 2), seconds / 2, gap)
        return found if widest.proven else Solution(found.chosen, proven=False)
    deadline = time.monotonic() + seconds
    solution = _largest_minimum(purchase, purchase.gains, seconds, gap)
    if solution is None:
        raise _why_infeasible(purchase, seconds, gap)
    return _best_ratio(purchase, solution, deadline, gap) if purchase.objective == "ratio" else solution


def _best_ratio(purchase: Purchase, best: Solution, deadline: float, gap: float) -> Solution:
    """Dinkelbach's iteration: look for a choice that beats the best ratio so far in every pair."""
    pooled = purchase.spreads.pooled
    for _ in range(MOST_RATIO_STEPS):
        ratio = purchase.merit(best.chosen)
        gains = (purchase.gains - ratio * pooled) / (pooled @ best.chosen)[:, None]
        found = _largest_minimum(purchase, gains, max(deadline - time.monotonic(), 0.01), gap)
        if found is None or purchase.merit(found.chosen) < ratio + RATIO_RISE:
            return Solution(best.chosen, proven=found is not None and found.proven)
        best = found
    return Solution(best.chosen, proven=False)


def _largest_minimum(purchase: Purchase, gains: Floats, seconds: float, gap: float) -> Solution | None:
    """Maximise the smallest row of ``gains`` summed over the choice. ``None`` if no choice is allowed.

    The variables are one switch per feature, one per shared fee, and that smallest sum.
    """
    prices, spreads = purchase.prices, purchase.spreads
    features, size = len(prices.own), len(prices.own) + len(prices.fees) + 1

    def padded(rows: Floats, last: float = 0) -> Floats:
        return np.hstack([rows, np.zeros((len(rows), len(prices.fees))), np.full((len(rows), 1), last)])

    groups, members = np.nonzero(prices.members)
    unit = min(purchase.budget, 1) or 1  # The solver's tolerance is absolute, and would swallow tiny costs.
    switches = sparse.eye_array(size, format="csr")
    constraints = [
        LinearConstraint(padded(gains, last=-1), lb=0),
        LinearConstraint(
            np.concatenate([prices.own, prices.fees, [0]]) / unit, ub=purchase.budget * SLACK / unit
        ),
        LinearConstraint(padded(np.ones((1, features))), lb=1),
        LinearConstraint(switches[members] - switches[features + groups], ub=0),
    ]
    if purchase.floor is not None:
        constraints.append(LinearConstraint(padded(spreads.between), lb=purchase.floor))
    if purchase.ceiling is not None:
        constraints.append(LinearConstraint(padded(spreads.within), ub=purchase.ceiling))
    lower, upper, aim = np.zeros(size), np.ones(size), np.zeros(size)
    lower[:features], upper[:features] = purchase.kept, prices.alone <= purchase.budget * SLACK
    lower[-1], upper[-1], aim[-1] = -np.inf, np.inf, -1
    result = milp(
        aim,
        integrality=np.arange(size) < size - 1,
        bounds=Bounds(lower, upper),
        constraints=constraints,
        options={"time_limit": seconds, "mip_rel_gap": gap},
    )
    if result.status == INFEASIBLE:
        return None
    if result.x is not None:
        return Solution(result.x[:features] > 0.5, result.status == OPTIMAL, -result.mip_dual_bound)
    if purchase.floor is None and purchase.ceiling is None:
        return Solution(purchase.fill(purchase.by_worth), proven=False)
    raise Refusal(OUT_OF_TIME(), "time_limit")


def _why_infeasible(purchase: Purchase, seconds: float, gap: float) -> Refusal:
    """Name the bound that cannot be met and a value that can, rounded to the side that works."""
    unfloored = replace(purchase, objective="maximin", floor=None)
    if widest := _largest_minimum(unfloored, unfloored.gains, seconds, gap):
        reachable = floor(unfloored.merit(widest.chosen) * 1000) / 1000
        return Refusal(FLOOR_TOO_HIGH(floor=purchase.floor, reachable=reachable), "floor")
    free = replace(purchase, objective="compactness", floor=0.0, ceiling=None)
    reachable = ceil(-free.merit(solve_exactly(free, seconds, gap).chosen) * 1000) / 1000
    return Refusal(CEILING_TOO_LOW(ceiling=purchase.ceiling, reachable=reachable), "ceiling")


def solve_by_penalties(purchase: Purchase, random: np.random.RandomState) -> Solution:
    """The best choice met on the way. It is within the budget, but not proven optimal."""
    bounded = purchase.floor is not None or purchase.ceiling is not None
    if purchase.objective not in ("maximin", "priors") or purchase.prices.fees.any() or bounded:
        raise Refusal(PENALTY_CANNOT(), "solver")
    by_worth = purchase.by_worth
    choices = [purchase.fill(by_worth)]
    gains = purchase.gains / ((purchase.gains @ choices[0]).mean() or 1.0)
    shares = purchase.prices.own / (purchase.budget or 1.0)
    bounds = Bounds(np.append(purchase.kept, -np.inf), np.append(np.ones(len(shares)), np.inf))
    for _ in range(STARTS):
        point = np.append(np.maximum(random.random_sample(len(shares)), purchase.kept), 0)
        for factor in FACTORS:
            point = minimize(
                penalised_loss,
                point,
                args=(gains, shares, factor),
                method="L-BFGS-B",
                jac=True,
                bounds=bounds,
                options={"maxiter": MOST_ITERATIONS},
            ).x
            choices.append(purchase.fill(by_worth[np.argsort(-point[by_worth], kind="stable")]))
    return Solution(max(choices, key=purchase.merit), proven=False)


def penalised_loss(point: Floats, gains: Floats, shares: Floats, factor: float) -> tuple[float, Floats]:
    """What is minimised, and its gradient. ``point`` is the relaxed choice, then the level to be reached."""
    amounts, level = point[:-1], point[-1]
    shortfalls = np.maximum(level - gains @ amounts, 0)
    overspent = max(float(shares @ amounts) - 1, 0)
    indecision = amounts @ (1 - amounts) / len(amounts)
    loss = factor * (shortfalls @ shortfalls + overspent**2 + indecision**2) - level
    by_amounts = overspent * shares - shortfalls @ gains + indecision * (1 - 2 * amounts) / len(amounts)
    return loss, np.append(2 * factor * by_amounts, 2 * factor * shortfalls.sum() - 1)
