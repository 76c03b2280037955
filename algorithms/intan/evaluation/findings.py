"""What the tests between methods found, for any measure. Pages read these, so nothing heavy is imported."""

from dataclasses import dataclass
from typing import Literal

from intan.evaluation.results import Score

Judgement = Literal["better", "worse", "equivalent", "cannot_tell"]
Drawn = Literal["objects", "groups", "stretches"]
OPPOSITE: dict[Judgement, Judgement] = {"better": "worse", "worse": "better"}


@dataclass(frozen=True)
class Pair:
    """The first run against the second. A positive difference favours the first, whatever the measure."""

    first: int
    second: int
    difference: Score
    judgement: Judgement
    p: float | None  # Adjusted by Holm's method.
    chance_better: float | None = None
    chance_equivalent: float | None = None
    chance_worse: float | None = None
    measure: str | None = None  # Against guessing, where a method may lack the one that the others have.

    def reversed(self) -> "Pair":
        ends = (self.difference.mean, self.difference.high, self.difference.low)
        mean, low, high = (None if end is None else -end for end in ends)
        judgement = OPPOSITE.get(self.judgement, self.judgement)
        chances = self.chance_worse, self.chance_equivalent, self.chance_better
        return Pair(self.second, self.first, Score(mean, low, high), judgement, self.p, *chances)


@dataclass(frozen=True)
class Pairwise:
    pairs: list[Pair]  # Among the leading methods.
    against_baseline: list[Pair]
    baseline_measure: str
    negligible: float | None = None  # In the measure's units; ``None`` means the plan's ``equivalence``.
    drawn: Drawn | None = None  # What a bootstrap drew; ``None`` under the corrected t.


@dataclass(frozen=True)
class Optimism:
    """The leader's score beside what picking the leader can be expected to give on new objects."""

    apparent: float
    corrected: Score
