"""Feature selection under a cost budget."""

from collections.abc import Sequence
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from intan.arrays import Floats, Ints, Mask, Seed
from intan.messages import Refusal, phrase
from intan.methods.budget.solvers import (
    SLACK,
    Objective,
    Prices,
    Purchase,
    Solution,
    solve_by_penalties,
    solve_exactly,
)
from intan.methods.budget.spreads import Measure, spreads_of
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.training import labelled_rows
from intan.notices import notify

Solver = Literal["exact", "penalty"]
DEFAULT_SHARE = 0.3

TOO_SMALL = phrase(
    "budget_too_small", "A budget of {budget} buys nothing: the cheapest feature, {feature:q}, costs {cost}."
)
KEPT_TOO_DEAR = phrase(
    "budget_kept_too_dear",
    "The features that must be kept cost {cost}, which is over the budget of {budget}. "
    "Raise the budget or keep fewer.",
)
NOT_PROVEN = phrase(
    "budget_not_proven",
    "The solver ran out of time, so the features bought are not proven to be the best. Their criterion is "
    "{value}; the best cannot be beyond {bound}.",
)
NOT_PROVEN_UNBOUNDED = phrase(
    "budget_not_proven_unbounded",
    "The solver ran out of time, so the features bought are not proven to be the best.",
)
RATIO_OF_TWO = phrase(
    "budget_ratio_of_two",
    "With two classes a single feature always has the best ratio, whatever the budget. "
    "Choose the maximin objective to make use of more.",
)


class BudgetSelector(SelectorMixin, BaseEstimator):
    """Buy the features that set the classes furthest apart without overspending.

    Columns are standardised here, and NaNs are skipped. Features are judged singly, so two that repeat
    one another both count.

    Parameters
    ----------
    budget : float or None, default=None
        ``None`` is 30% of the cost of everything, or the least that buys something.
    costs : sequence of shape (n_features,) or None, default=None
        What each column costs when bought alone. ``None`` is 1 each.
    fees : sequence of (fee, columns), default=()
        Parts of those costs that are paid only once for all the columns listed.
    sources : sequence of str or None, default=None
        Each column's name. Columns of one name, such as one-hot ones, are bought together at one cost.
    objective : {"maximin", "priors", "ratio", "compactness"}, default="maximin"
        Widen the least separation between classes, the mean one, or its worst ratio to the spread; or
        narrow the widest class.
    measure : {"mean_gap", "rms"}, default="mean_gap"
        Separation is between class means, or between their objects; the latter rewards cheap noise.
    solver : {"exact", "penalty"}, default="exact"
    keep : sequence of int, default=()
        Columns that must be bought.
    floor, ceiling : float or None, default=None
        Bounds on every squared separation and every squared spread. For compactness no floor means half
        the maximin optimum.
    priors : "equal", sequence of shape (n_classes,) or None, default=None
        ``None`` is the class frequencies.
    time_limit : float, default=10
        Seconds for the exact solver.
    gap : float, default=1e-4
        How near the optimum, relatively, counts as reaching it.

    Attributes
    ----------
    objective_ : float
        The objective's value. Lower is better for compactness, higher for the others.
    cost_ : float
    proven_ : bool
        Whether the choice is proven optimal.

    Examples
    --------
    >>> X = [[0, 0, 0], [0, 1, 1], [1, 1, 0], [1, 2, 1]]
    >>> BudgetSelector(budget=3, costs=[5, 3, 1]).fit(X, list("AABB")).get_support()
    array([False,  True, False])
    """

    def __init__(
        self,
        *,
        budget: float | None = None,
        costs: Sequence[float] | None = None,
        fees: Sequence[tuple[float, Sequence[int]]] = (),
        sources: Sequence[str] | None = None,
        objective: Objective = "maximin",
        measure: Measure = "mean_gap",
        solver: Solver = "exact",
        keep: Sequence[int] | None = (),
        floor: float | None = None,
        ceiling: float | None = None,
        priors: Literal["equal"] | Sequence[float] | None = None,
        time_limit: float = 10.0,
        gap: float = 1e-4,
        random_state: Seed = 0,
    ) -> None:
        self.budget = budget
        self.costs = costs
        self.fees = fees
        self.sources = sources
        self.objective = objective
        self.measure = measure
        self.solver = solver
        self.keep = keep
        self.floor = floor
        self.ceiling = ceiling
        self.priors = priors
        self.time_limit = time_limit
        self.gap = gap
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name, kind in (("objective", Objective), ("measure", Measure), ("solver", Solver)):
            if getattr(self, name) not in get_args(kind):
                raise ValueError(f"{name} must be one of {get_args(kind)}, not {getattr(self, name)!r}.")
        points, _, codes = labelled_rows(self, X, y)
        sizes = np.bincount(codes)
        if self.objective == "ratio" and len(sizes) == 2:
            notify(RATIO_OF_TWO())

        names, owners, prices, kept = self.offer(points.shape[1])
        spreads = spreads_of(points, codes, owners, self.measure, self._priors(sizes))
        budget = self._budget(names, prices, kept)
        purchase = Purchase(spreads, prices, budget, kept, self.objective, self.floor, self.ceiling)
        solution = self._solve(purchase)
        # To the solver a feature that adds nothing is as good bought as not.
        useful = solution.chosen & (kept | spreads.between.any(axis=0))
        chosen = useful if useful.any() else solution.chosen

        self.support_, self.cost_, self.proven_ = chosen[owners], prices.of(chosen), solution.proven
        self.objective_ = abs(purchase.merit(chosen))
        self.scores_ = spreads.expected[0, owners]
        return self

    def offer(self, columns: int) -> tuple[list[str], Ints, Prices, Mask]:
        """The features' names, each column's position among them, their prices, and which must be kept."""
        sources = [str(column) for column in range(columns)] if self.sources is None else self.sources
        costs = np.ones(columns) if self.costs is None else np.asarray(self.costs, dtype=np.float64)
        if len(sources) != columns or costs.shape != (columns,):
            raise ValueError(f"costs and sources need one item for each of the {columns} columns.")
        positions = {name: position for position, name in enumerate(dict.fromkeys(sources))}
        owners = np.array([positions[name] for name in sources])

        def features_of(listed: Sequence[int]) -> Mask:
            return np.isin(np.arange(len(positions)), owners[list(listed)])

        fees = np.array([fee for fee, _ in self.fees], dtype=np.float64)
        members = np.array([features_of(listed) for _, listed in self.fees], dtype=bool)
        members = members.reshape(len(fees), len(positions))
        own = costs[np.unique(owners, return_index=True)[1]] - fees @ members
        if not (np.isfinite(own).all() and (own >= 0).all() and (fees >= 0).all()):
            raise ValueError("Costs and fees must be finite and not negative, and a cost includes its fee.")
        kept = features_of(() if self.keep is None else self.keep)
        return list(positions), owners, Prices(own, fees, members), kept

    def explain(self) -> list[Explanation]:
        order = np.argsort(-self.scores_, kind="stable")
        bought = order[self.support_[order]]
        return [ChosenFeatures(bought.tolist(), self.scores_[bought].tolist())]

    def _priors(self, sizes: Ints) -> Floats:
        if isinstance(self.priors, str) and self.priors == "equal":
            return np.ones(len(sizes))
        priors = np.asarray(sizes if self.priors is None else self.priors, dtype=np.float64)
        if priors.shape != sizes.shape or not (priors > 0).all():
            raise ValueError(f"priors needs a positive number for each of the {len(sizes)} classes.")
        return priors

    def _budget(self, names: list[str], prices: Prices, kept: Mask) -> float:
        least = prices.least(kept)
        if self.budget is None:
            return max(least, DEFAULT_SHARE * prices.total)
        if least <= self.budget * SLACK:
            return self.budget
        if kept.any():
            raise Refusal(KEPT_TOO_DEAR(cost=least, budget=self.budget), "budget")
        cheapest = names[prices.alone.argmin()]
        raise Refusal(TOO_SMALL(budget=self.budget, feature=cheapest, cost=least), "budget")

    def _solve(self, purchase: Purchase) -> Solution:
        if self.solver == "penalty":
            return solve_by_penalties(purchase, check_random_state(self.random_state))
        solution = solve_exactly(purchase, self.time_limit, self.gap)
        if not solution.proven and solution.bound is not None and np.isfinite(solution.bound):
            notify(NOT_PROVEN(value=abs(purchase.merit(solution.chosen)), bound=abs(solution.bound)))
        elif not solution.proven:
            notify(NOT_PROVEN_UNBOUNDED())
        return solution

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags
