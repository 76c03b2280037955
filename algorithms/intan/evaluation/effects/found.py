"""Effects as they are stored and shown. Light enough for the web process."""

from dataclasses import dataclass
from typing import Literal

Direction = Literal["up", "down", "mixed"]


@dataclass(frozen=True)
class Importance:
    """The rise in held-out squared error, as a share of the target's variance, with a 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Dependence:
    """The mean answer when every row is given each of these values."""

    values: list[float] | list[str]
    answers: list[list[float]]  # For each of ``Effects.outputs``.


@dataclass(frozen=True)
class Effect:
    column: str
    importance: Importance  # When it is shuffled together with its twins, if it has any.
    direction: Direction | None  # None for a category, among many classes, and if the column does not help.
    twins: list[str]  # The closest of them.
    alone: Importance
    dependence: Dependence | None = None


@dataclass(frozen=True)
class Coefficient:
    """For one unit of a column, or for a level against the reference. With odds, the log of their ratio."""

    column: str
    level: str | None  # Empty for a missing category.
    reference: str | None
    estimate: float | None  # None where the rows cannot tell.
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Linear:
    terms: list[Coefficient]
    odds: bool
    rows: int
    # "plain" is a regression on all columns without a penalty; the others say why that was not done.
    fit: Literal["plain", "selected", "penalised"]
    clustered: bool = False


@dataclass(frozen=True)
class Effects:
    items: list[Effect]  # The most important first.
    outputs: list[str]  # The classes whose probability is followed. Empty for a numeric target.
    rows: int
    screened: bool  # Only each fold's leading columns were shuffled.
    linear: Linear | None


@dataclass(frozen=True)
class Push:
    column: str | None  # None stands for all columns that are not listed.
    value: float | str | None
    push: float


@dataclass(frozen=True)
class Reasons:
    """``usual`` and the pushes add up to ``answer``."""

    towards: str | None  # The class whose probability is explained.
    usual: float
    answer: float
    items: list[Push]  # The largest first.
