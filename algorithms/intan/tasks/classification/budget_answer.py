"""The answer of a budget analysis. Pages read it, so nothing heavy is imported."""

from dataclasses import dataclass

from intan.evaluation.results import Score
from intan.messages import Message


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
    total_cost: float
    with_everything: Score  # The balanced accuracy with all features.
    chance: float
    notices: list[Message]
