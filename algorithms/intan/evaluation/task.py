"""What a kind of experiment declares. Each lives in a folder of ``intan.tasks``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from numpy.typing import NDArray

from intan import catalogue
from intan.catalogue import Entry
from intan.data import Data, MetaFeatures
from intan.evaluation.doubts import doubting
from intan.evaluation.plan import Candidate, Plan, TaskName, Validation
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Measure, Outcome, Result, Verdict, noting_failures
from intan.evaluation.sketches import sketches_of
from intan.evaluation.splits import SETTLED, Splits
from intan.evaluation.timing import out_of_proportion
from intan.messages import Message, Phrase, Refusal, phrase
from intan.notices import Progress, unwatched
from intan.own_algorithms.description import NOT_REFITTED

if TYPE_CHECKING:
    from intan.evaluation.fitted import FittedModel

CANNOT_PREDICT = phrase("cannot_predict", "{method} cannot answer for new objects, so it has no model.")
NO_REASONS = phrase("no_reasons", "The answers of this model cannot be traced to single columns.")
NOTHING_TO_DECIDE = phrase("nothing_to_decide", "A decision rule applies only to classification.")
NOT_VOUCHED = phrase(
    "results_not_vouched",
    "These results were computed elsewhere, so IntAn cannot vouch that the method never saw the answers.",
)


class Engine(Protocol):
    """The module that does a task's computing."""

    def split(self, data: Data, plan: Plan) -> Splits: ...

    def fit_fold(
        self, resampling: Resampling, candidate: Candidate, number: int, progress: Progress = ...
    ) -> Outcome:
        """Fit the candidate on one split. Nothing else fits one for a score."""

    def fit_final(self, resampling: Resampling, candidate: Candidate) -> Outcome:
        """Fit on all rows, for what the method has to show. Only for a task that makes several splits."""

    def aggregate(self, resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
        """Combine and score what ``fit_fold`` gave for every split, in their order.

        What ``fit_final`` gave may follow them. Otherwise it is called here, if it is needed.
        """

    def score_folds(self, resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
        """The ranking measure on the splits with these numbers. Only for a task that makes several."""

    def conclude(self, resampling: Resampling, results: Sequence[Result]) -> Conclusion: ...

    def score_external(
        self, resampling: Resampling, candidate: Candidate, given: NDArray[Any], **by_class: Any
    ) -> Outcome:
        """Score predictions (repeats × rows) made elsewhere. Only for a task with ``external_columns``."""

    def fit_model(self, resampling: Resampling, result: Result, revision: int | None) -> "FittedModel":
        """Fit on the whole table. ``revision`` is the method's when the run was made. See ``has_model``."""


@dataclass(frozen=True)
class Advice:
    entry: Entry
    reason: str | None  # Why it is ticked by default, if it is.
    objection: Message | None  # Why it cannot handle the table, if it cannot.
    too_slow: float | None = None  # The CPU seconds of its run, if only they keep it unticked.


class Task:
    """Light enough for the web process: scikit-learn comes only with ``engine``."""

    name: TaskName
    title: str  # This and the next are marked with N_.
    description: str
    views: str  # "module:name" of its ``intan.results.views.Views``, which say how it is shown.
    measures: Mapping[str, Measure]  # The default first.
    estimator_type: str | None = None  # Of its methods, in scikit-learn's tags.
    baseline: Candidate | None = None  # Joins every comparison.
    # Set where the score to beat is the conclusion's ``chance``, not the baseline's: shown when it is alone.
    only_baseline: Phrase | None = None
    protocols: Sequence[str] = ()  # The ways to hold rows out. With any, selectors and tuning apply too.
    numeric: bool = False  # Whether it learns the target as numbers.
    rewording: Mapping[str, Phrase] = {}  # By code, what it says in place of a phrase that speaks of classes.
    decides: bool = False  # Whether a plan's ``decision`` applies.
    prepares: bool = True  # Whether methods come after imputing, encoding and scaling.
    shared_parameters: Sequence[str] = ()  # Asked for once, for all methods.
    optional_categories: bool = False  # Whether a candidate chooses to see them.
    external_columns: Sequence[str] = ()  # Those of a file of results computed elsewhere, if it takes one.
    external_scores: bool = False  # Whether that file may also give each class a score.

    @property
    def supervised(self) -> bool:
        return bool(self.protocols)

    @property
    def engine(self) -> Engine:
        return cast(Engine, import_module(f"intan.tasks.{self.name}.engine"))

    def measure(self, key: str | None) -> Measure:
        return self.measures[key or next(iter(self.measures))]

    def suits(self, meta: MetaFeatures) -> bool:
        """Whether to propose it for such a table."""
        return False

    def seen(self, data: Data) -> Data:
        """The table as this task learns from it."""
        return data

    def check_table(self, plan: Plan, meta: MetaFeatures) -> None:
        """Refuse a table on which the plan cannot work."""

    def check_decision(self, plan: Plan, meta: MetaFeatures) -> None:
        if isinstance(plan.decision, dict):
            raise Refusal(NOTHING_TO_DECIDE(), "decision")

    def check_candidate(self, plan: Plan, candidate: Candidate) -> None:
        """Refuse a candidate that the plan cannot judge."""

    def companions(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """What to run beside these, apart from the baseline."""
        return []

    def has_model(self, entry: Entry) -> bool:
        """Whether the fitted method can answer for new rows."""
        return self.supervised

    def no_model(self, candidate: Candidate) -> Message | None:
        """Why a finished run of it cannot become a model, if it cannot."""
        if candidate.external:
            return NOT_REFITTED(method=candidate.entry.title)
        return None if self.has_model(candidate.entry) else CANNOT_PREDICT(method=candidate.entry.title)

    def no_reasons(self, candidate: Candidate) -> Message | None:
        """Why one answer of its model cannot be traced to the columns, if it cannot."""
        apart = (
            "sequences" in candidate.entry.capabilities
            or candidate.own_algorithms
            or candidate.correct_batches
        )
        return NO_REASONS() if apart or not self.supervised else None

    def advise(self, meta: MetaFeatures) -> list[Advice]:
        """Every method but the baseline, the recommended ones first."""
        advice = []
        for entry in catalogue.entries(self.name):
            if not entry.is_baseline:
                objection = entry.objection(meta)
                advice.append(Advice(entry, None if objection else entry.advice(meta), objection))
        slow = (
            out_of_proportion([each.entry for each in advice if each.reason], meta) if self.supervised else {}
        )
        advice = [
            replace(each, reason=None, too_slow=slow[each.entry.key]) if each.entry.key in slow else each
            for each in advice
        ]
        return sorted(advice, key=lambda each: (each.reason is None, each.too_slow is None))

    def default_candidates(self, meta: MetaFeatures) -> list[Candidate]:
        return [Candidate.for_entry(each.entry) for each in self.advise(meta) if each.reason]

    def split(self, data: Data, plan: Plan) -> Splits:
        """Where rows are held out, the audit has its say, and leaves notes for the verdict."""
        if not self.supervised:
            return self.engine.split(data, plan)
        from intan.evaluation import protocols, weighing

        data = self.seen(data)
        found = protocols.audited(data)
        used = protocols.arranged(data, found, plan.protocol)
        splits = self.engine.split(used, replace(plan, protocol=_protocol(plan, used)))
        notices = [*protocols.explained(used, found, plan), *splits.notices]
        notices += weighing.notes(data, used, found, plan)
        return replace(splits, notices=[notice.reworded(self.rewording) for notice in notices])

    def resampling(self, data: Data, plan: Plan, splits: Splits) -> Resampling:
        if "positive" in splits.arrays:
            names = (data.classes[at] for at in splits.arrays["positive"])
            plan = replace(plan, positive_class=next(names, None))
        settled: dict[str, Any] = {name: splits.arrays[name] for name in SETTLED if name in splits.arrays}
        if plan.protocol == "plain_kfold":
            settled["groups"] = None
        data = replace(self.seen(data), **settled, preparation=plan.preparation)
        plan = replace(plan, protocol=_protocol(plan, data))
        return Resampling(data, plan, splits, self.measures)

    def run(
        self, data: Data, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress = unwatched
    ) -> Outcome:
        """All of a candidate's folds, one after another."""
        resampling, count = self.resampling(data, plan, splits), len(splits)
        folds: list[Outcome] = []

        def within_fold(done: int, total: int) -> None:
            progress(len(folds) * total + done, count * total)

        for number in range(count):
            folds.append(self.engine.fit_fold(resampling, candidate, number, within_fold))
        return self.engine.aggregate(resampling, candidate, folds)

    def score_external(
        self,
        data: Data,
        plan: Plan,
        splits: Splits,
        candidate: Candidate,
        given: NDArray[Any],
        **by_class: Any,
    ) -> Outcome:
        resampling = self.resampling(data, plan, splits)
        outcome = self.engine.score_external(resampling, candidate, given, **by_class)
        return outcome.with_summary(notices=[NOT_VOUCHED(), *outcome.summary.notices])

    def conclude(
        self,
        data: Data,
        plan: Plan,
        splits: Splits,
        results: Sequence[Result],
        unfinished: Sequence[Candidate] = (),
    ) -> Conclusion:
        if results:
            conclusion = self.engine.conclude(self.resampling(data, plan, splits), results)
        else:
            conclusion = Conclusion(Verdict("descriptive", []), None, [])
        verdict = noting_failures(doubting(conclusion.verdict, splits.notices).shortened(), unfinished)
        return replace(conclusion, verdict=verdict, sketches=() if plan.as_released else sketches_of(data.X))


def _protocol(plan: Plan, arranged: Data) -> Validation:
    return plan.protocol or ("kfold" if arranged.order is None else "blocks")
