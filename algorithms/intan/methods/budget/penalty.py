"""The penalty method: relax the choice to the unit cube and punish violations harder and harder."""

import numpy as np
from scipy.optimize import Bounds, minimize

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.methods.budget.purchase import Purchase, Solution

FACTORS = (1.0, 10.0, 100.0, 1000.0, 10_000.0)
STARTS = 5
MOST_ITERATIONS = 200

PENALTY_CANNOT = phrase(
    "budget_penalty_cannot",
    "The penalty method handles only the maximin and priors objectives, without shared fees, a floor or a "
    "ceiling. Use the exact solver.",
)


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
