"""What an evaluation gives back. Everything but the arrays is plain enough to store as JSON."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from intan.evaluation.plan import Candidate
from intan.messages import Message, Refusal, counted, phrase
from intan.methods.explanations import Explanation

Arrays = Mapping[str, NDArray[Any]]
VerdictKind = Literal["winner", "tie", "no_signal", "descriptive", "doubtful"]
Judgement = Literal["better", "worse", "equivalent", "cannot_tell"]
Drawn = Literal["objects", "groups", "stretches"]
OPPOSITE: dict[Judgement, Judgement] = {"better": "worse", "worse": "better"}
LIBRARIES = ("intan", "numpy", "scipy", "scikit-learn", "numba")

RAISED = phrase("job_raised", "It failed with an error: {cause}")
LEFT_OUT = counted(
    "verdict_left_out",
    "{methods} did not finish and is not part of this comparison.",
    "{methods} did not finish and are not part of this comparison.",
)


@dataclass(frozen=True, kw_only=True)
class Measure:
    """What a key of ``Summary.scores`` means. A task declares its own."""

    key: str
    title: str
    help: str
    in_sentence: str | None = None  # The title as it is written inside a sentence, if that differs.
    code: str | None = None  # Of its name's phrase, where another task has the same key.
    higher_is_better: bool = True
    low: float = 0.0  # May be minus infinity.
    high: float | None = 1.0
    in_units: bool = False  # Those of the target, so that no fixed amount of it is small.
    # What compares methods with the baseline when this ranks them, if a tossed coin would win by this one.
    against_guessing: str | None = None
    guessing: float | None = None  # What it scores on any table, in a measure that needs no cut-off.

    def __post_init__(self) -> None:
        phrase(self.name.code, self.in_sentence or self.title)

    @property
    def name(self) -> Message:
        return Message(f"measure.{self.code or self.key}")

    @property
    def signal_key(self) -> str:
        return self.against_guessing or self.key

    @property
    def sign(self) -> int:
        """What to multiply by so that higher is better."""
        return 1 if self.higher_is_better else -1


def by_key(*measures: Measure) -> dict[str, Measure]:
    return {measure.key: measure for measure in measures}


@dataclass(frozen=True)
class Score:
    """A measure with its 95% interval where one applies. An undefined one has no mean, and says why."""

    mean: float | None
    low: float | None = None
    high: float | None = None
    undefined: Message | None = None


@dataclass(frozen=True)
class Summary:
    """A run's row in the results table."""

    scores: dict[str, Score]
    notices: Sequence[Message] = ()
    features_used: float | None = None
    model_size: float | None = None  # Prototypes or clusters kept.
    fit_seconds: float | None = None


@dataclass(frozen=True)
class Outcome:
    """One candidate on one table, or on one of its splits."""

    summary: Summary
    arrays: Arrays  # Out-of-fold predictions or cluster labels, from which all scores derive.
    explanations: Sequence[Explanation] = ()

    def with_summary(self, **changes: Any) -> "Outcome":
        return replace(self, summary=replace(self.summary, **changes))


@dataclass(frozen=True)
class Result:
    run_id: int
    candidate: Candidate
    outcome: Outcome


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


@dataclass(frozen=True)
class Figure:
    """A score that stands beside the verdict."""

    measure: str
    title: Message
    score: Score


@dataclass(frozen=True)
class Doubt:
    code: str
    columns: Sequence[str]
    text: Message
    key: str | None  # What it goes by among the reading option ``answers``, if an answer would help.
    scores: Sequence[float] | None  # A quick method's, with what is doubted and without it.


@dataclass(frozen=True)
class GroupCount:
    count: int  # 1 stands for "no groups".
    sure: bool
    runner_up: int


@dataclass(frozen=True)
class Verdict:
    kind: VerdictKind
    sentences: Sequence[Message]
    recommended: int | None = None  # A run's id.
    in_the_running: Sequence[int] = ()  # The runs that may yet be the best.
    headline: Sequence[Figure] = ()  # Of the recommended run, or else of the leader.
    groups: GroupCount | None = None
    details: Sequence[Message] = ()  # Said last, as a list.
    doubts: Sequence[Doubt] = ()
    footnotes: Sequence[Message] = ()  # What a recommendation has to say beyond its three sentences.

    def adding(self, *sentences: Message) -> "Verdict":
        return replace(self, sentences=[*self.sentences, *sentences])

    def shortened(self) -> "Verdict":
        if self.kind not in ("winner", "tie"):
            return self
        return replace(self, sentences=self.sentences[:3], footnotes=self.sentences[3:])

    @property
    def without_advice(self) -> list[Message]:
        """The sentences but the second, which says what to use if anything is recommended."""
        return [each for at, each in enumerate(self.sentences) if at != 1 or self.recommended is None]


@dataclass(frozen=True)
class Conclusion:
    """All candidates on one table."""

    verdict: Verdict
    measure: str | None  # What the results are ranked by, if anything may rank them.
    ranking: Sequence[int]  # Run ids, best first.
    differences: Mapping[int, Score] = field(default_factory=dict)  # From the leader, by run id.
    chance: float | None = None
    findings: Mapping[str, Any] = field(default_factory=dict)  # Frozen dataclasses for the tabs, by name.
    sketches: Sequence[Sequence[int]] = ()  # Of the table, to recognise another version of it.


@dataclass(frozen=True)
class Duel:
    """On how many tables the first candidate did better than, as well as and worse than the second."""

    first: int
    second: int
    wins: int
    ties: int
    losses: int
    p: float | None  # Wilcoxon's, adjusted by Holm's method, if it was tested.


@dataclass(frozen=True)
class TablesConclusion:
    """All candidates over many tables. Candidates go by their position in the experiment."""

    verdict: Verdict
    measure: str
    ranking: Sequence[int] = ()  # Best first, without the baseline.
    mean_ranks: Sequence[float] = ()  # In the order of ``ranking``.
    duels: Sequence[Duel] = ()
    friedman_p: float | None = None
    # First and last places in ``ranking`` of the runs that no test tells apart; ``None`` with too few tables.
    cliques: Sequence[tuple[int, int]] | None = None


def chosen_shares(arrays: Arrays, width: int) -> NDArray[np.float64] | None:
    """For each of the table's features, the share of splits that chose it, if the run chooses."""
    if "chosen" not in arrays:
        return None
    return np.bincount(arrays["chosen"], minlength=width) / len(arrays["chosen_counts"])


def noting_failures(verdict: Verdict, failed: Sequence[Candidate]) -> Verdict:
    titles = [candidate.title for candidate in failed]
    return verdict.adding(LEFT_OUT(methods=titles, count=len(titles))) if failed else verdict


def failure_of(error: Exception) -> Message:
    if isinstance(error, Refusal):
        return error.message
    return RAISED(cause=(str(error).partition("\n")[0] or type(error).__name__)[:500])


@cache
def library_versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}
