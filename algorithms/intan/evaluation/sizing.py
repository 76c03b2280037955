"""Fit a plan to its tables, and to the time that a person will wait."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Number
from intan.data import MetaFeatures
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.task import Task
from intan.evaluation.timing import fit_seconds, size_of, split_count, usual_repeats
from intan.messages import N_, Message, phrase

SCORING = Growth(0.15, 0.01, columns=0, classes=0.5)  # A run's intervals, curves and share of the verdict.

TIME_BUDGET = Number(
    name="time_budget",
    title=N_("Time budget, seconds"),
    help=N_("To keep within it, rows are split fewer times, unless you set that. Then methods are left out."),
    default=None,
    optional=True,
    low=1,
    high=10**7,
)

FEWER_REPEATS = phrase("budget_fewer_repeats", "To fit the time budget, repeats were cut to {repeats}.")
LEFT_OUT = phrase("budget_methods_left_out", "To fit the time budget, these were left out: {methods}.")
OVER_BUDGET = phrase(
    "over_time_budget", "Even the quickest of the methods will probably outlast the time budget."
)


@dataclass(frozen=True)
class Wishes:
    """What a request leaves to be worked out."""

    repeats: int | None = None
    time_budget: float | None = None

    def stated_in(self, plan: Plan) -> Plan:
        """The plan to check, before it is sized."""
        return plan if self.repeats is None else replace(plan, repeats=self.repeats)


@dataclass(frozen=True)
class Sized:
    plan: Plan
    candidates: list[Candidate]
    seconds: float  # The estimated wait, on idle cores.
    notices: list[Message] = field(default_factory=list)


def sized(
    task: Task,
    plan: Plan,
    candidates: Sequence[Candidate],
    tables: Sequence[MetaFeatures],
    wishes: Wishes,
    cores: int,
) -> Sized:
    """For prepared candidates. Under a budget the earlier ones have the first claim."""
    budget = TIME_BUDGET.checked(wishes.time_budget) or float("inf")

    def seconds(chosen: Sequence[Candidate], repeats: int) -> float:
        total = sum(
            _run_seconds(task, replace(plan, repeats=repeats), each, meta)
            for each in chosen
            for meta in tables
        )
        return total / cores

    usual = int(wishes.repeats or (min(map(usual_repeats, tables)) if task.supervised else plan.repeats))
    repeats, kept, notices = usual, list(candidates), []
    while not wishes.repeats and seconds(kept, repeats) > max(budget, seconds(kept, 1)):
        repeats -= 1
    if repeats < usual:
        notices.append(FEWER_REPEATS(repeats=repeats))
    if seconds(kept, repeats) > budget:
        costs = [seconds([each], repeats) for each in candidates]
        methods = [at for at, each in enumerate(candidates) if not each.entry.is_baseline]
        left, dropped = budget - sum(costs) + sum(costs[at] for at in methods), set(methods)
        for at in methods:
            if costs[at] <= left:
                left -= costs[at]
                dropped.remove(at)
        if len(dropped) == len(methods):
            dropped -= {min(methods, key=costs.__getitem__, default=0)}
            notices.append(OVER_BUDGET())
        kept = [each for at, each in enumerate(candidates) if at not in dropped]
        if dropped:
            notices.append(LEFT_OUT(methods=[candidates[at].title for at in sorted(dropped)]))
    return Sized(replace(plan, repeats=repeats), kept, seconds(kept, repeats), notices)


def _run_seconds(task: Task, plan: Plan, candidate: Candidate, meta: MetaFeatures) -> float:
    fits = split_count(plan, meta) + 1 if task.supervised else 1  # The final fit too.
    return fit_seconds(candidate, meta) * fits + SCORING(size_of(meta))
