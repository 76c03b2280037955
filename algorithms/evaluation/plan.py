"""What the user asks for: how to compare, and what."""

from dataclasses import dataclass, field
from typing import Any, Literal

from algorithms import catalogue
from algorithms.catalogue.entry import Scaling
from algorithms.messages import VERBATIM, Message

TaskName = Literal["classification", "clustering", "imputation"]


@dataclass(frozen=True)
class Plan:
    task: TaskName
    folds: int = 5
    repeats: int = 5
    seed: int = 0


@dataclass(frozen=True)
class Step:
    """A gap filler or a selector of the catalogue, with its parameters."""

    algorithm: str
    params: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Candidate:
    """One pipeline: fill gaps, encode, scale, select, then the method itself. ``None`` means its default."""

    algorithm: str
    params: dict[str, Any] = field(default_factory=dict)
    label: str | None = None
    imputer: Step | None = None
    scaling: Scaling | None = None
    selector: Step | None = None

    @property
    def entry(self) -> catalogue.Entry:
        return catalogue.get(self.algorithm)

    @property
    def title(self) -> Message:
        return VERBATIM(text=self.label) if self.label else self.entry.title
