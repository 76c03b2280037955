"""The question put to a budget analysis, and its answer. Pages read these, so nothing heavy is imported."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from algorithms import catalogue
from algorithms.budget import phrases
from algorithms.budget.costs import MOST_MONEY, costs_of
from algorithms.catalogue import Shape
from algorithms.catalogue.parameters import Integer, Number
from algorithms.evaluation.checks import prepared
from algorithms.evaluation.plan import Candidate, Plan, Step
from algorithms.evaluation.results import Score
from algorithms.messages import N_, Message, Refusal

SELECTOR = "budget"
SECONDS_PER_SOLVE = 1.0  # An analysis solves some two hundred problems.

STEPS = Integer(
    name="steps",
    title=N_("Budgets to try"),
    help=N_("They are evenly spaced, from the cheapest feature up."),
    default=20,
    low=2,
    high=100,
)
UP_TO = Number(
    name="up_to",
    title=N_("Largest budget"),
    help=N_("Where the budgets tried end. Empty means the cost of all features."),
    default=None,
    optional=True,
    low=0,
    high=MOST_MONEY,
)


@dataclass(frozen=True)
class BudgetQuestion:
    params: dict[str, Any] = field(default_factory=dict)  # The selector's. Its budget is one of those tried.
    algorithm: str = "rms_rule"  # The classifier that judges each purchase.
    steps: int = STEPS.default
    up_to: float | None = None
    folds: int = 5
    repeats: int = 2
    seed: int = 0

    @property
    def plan(self) -> Plan:
        return Plan("classification", self.folds, self.repeats, self.seed)

    def candidate(self, budget: float | None) -> Candidate:
        params = {"time_limit": SECONDS_PER_SOLVE, **self.params, "budget": budget}
        return Candidate(self.algorithm, selector=Step(SELECTOR, params))

    def checked(self, shape: Shape, features: Sequence[str]) -> Self:
        """The question with its values in their declared types, or a refusal that names the wrong one."""
        params = catalogue.get(SELECTOR).checked(self.params)
        if params.get("costs"):
            params["costs"] = costs_of(features, params["costs"])
        checked = replace(
            self, params=params, steps=STEPS.checked(self.steps), up_to=UP_TO.checked(self.up_to)
        )
        try:
            prepared(self.plan, [checked.candidate(None)], [shape])
        except Refusal as refusal:
            raise Refusal(refusal.message, (refusal.field or "").rpartition(".")[2]) from None
        return checked


@dataclass(frozen=True)
class BudgetStep:
    """What one budget buys on the whole table, and how well buying anew in every training fold does."""

    budget: float
    features: list[str]
    cost: float
    criterion: float
    proven: bool
    accuracy: Score
    balanced_accuracy: Score


@dataclass(frozen=True)
class BudgetAnswer:
    steps: list[BudgetStep]
    asked: float | None  # The budget of the step that the user asked about.
    total_cost: float
    with_everything: Score  # The balanced accuracy with all features.
    chance: float
    notices: list[Message]

    @property
    def sentences(self) -> list[Message]:
        found = []
        for step in self.steps:
            if step.budget == self.asked:
                score = step.balanced_accuracy
                found.append(phrases.BUY(budget=step.budget, features=step.features, cost=step.cost))
                found.append(phrases.EXPECT(mean=score.mean, low=score.low, high=score.high))
        everything = self.with_everything.mean
        return [*found, phrases.WITH_EVERYTHING(cost=self.total_cost, mean=everything, chance=self.chance)]
