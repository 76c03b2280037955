"""What the tabs of a classification experiment show. Pages read these, so nothing heavy is imported."""

from dataclasses import dataclass

from intan.evaluation.results import Optimism, Pairwise, Score
from intan.messages import Message

LEARNING_SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Validation:
    """How the rows were really split, which may be more modest than the plan."""

    folds: int
    repeats: int
    tested_rows: int
    groups: int | None
    classes: list[str]
    positive: int | None


@dataclass(frozen=True)
class Curves:
    """Means over the splits, at evenly spaced points from 0 to 1."""

    run_id: int
    roc: list[float]  # Sensitivity by share of false alarms.
    precision: list[float]  # By recall.


@dataclass(frozen=True)
class Calibration:
    """By bin: the mean chance stated for the positive class, or else the answer, and how often it held."""

    run_id: int
    stated: list[float]
    observed: list[float]
    objects: list[float]
    slope: float | None = None
    intercept: float | None = None


@dataclass(frozen=True)
class ClassScores:
    objects: int
    sensitivity: float | None
    specificity: float | None
    precision: float | None


@dataclass(frozen=True)
class Confusion:
    run_id: int
    counts: list[list[float]]  # True class × answer, averaged over the repeats; empty with too many classes.
    classes: list[ClassScores]


@dataclass(frozen=True)
class HardObject:
    row: int
    label: int
    mistaken_for: int
    wrong_share: float  # Of all answers about it, by all methods but the baseline.
    wrong_by_leader: float


@dataclass(frozen=True)
class FeatureChoice:
    """The features that a run chose most often, with the share of splits that chose each."""

    run_id: int
    features: list[int]
    names: list[str]
    shares: list[float]
    ever_chosen: int
    stability: float | None


@dataclass(frozen=True)
class Findings:
    """``Conclusion.findings["classification"]``. Lists by run hold the leading runs, best first."""

    validation: Validation
    pairwise: Pairwise | None
    optimism: Optimism | None
    curves: list[Curves]
    calibration: list[Calibration]
    confusion: list[Confusion]
    hard_objects: list[HardObject]
    features: list[FeatureChoice]


@dataclass(frozen=True)
class LearningPoint:
    rows: float  # The mean number trained on.
    score: Score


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
