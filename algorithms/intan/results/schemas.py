"""An experiment as the API returns it and its page shows it."""

from dataclasses import replace
from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from intan.evaluation.doubts import FOR_THE_VERDICT
from intan.evaluation.plan import Plan, TaskName, Validation
from intan.evaluation.results import Conclusion, Doubt, Score, Summary, Verdict, VerdictKind
from intan.i18n import MessageView, say
from intan.messages import Message
from intan.notation import number
from intan.own_algorithms.description import printed_with
from intan.results.snapshot import Comparison, Experiment, Run, Status


class ScoreView(BaseModel):
    mean: float | None
    low: float | None
    high: float | None
    undefined: str | None

    @classmethod
    def of(cls, score: Score) -> Self:
        undefined = say(score.undefined) if score.undefined else None
        return cls(mean=score.mean, low=score.low, high=score.high, undefined=undefined)


class FigureView(ScoreView):
    measure: str
    title: str

    def __str__(self) -> str:
        return f"{self.title}  {number(self.mean, 3)} ({number(self.low, 3)} … {number(self.high, 3)})"


class DoubtView(BaseModel):
    code: str
    columns: list[str]
    text: str
    question: str
    key: str | None
    score_with: float | None
    score_without: float | None

    @classmethod
    def of(cls, doubt: Doubt) -> Self:
        flattered, honest = doubt.scores or (None, None)
        return cls(
            code=doubt.code,
            columns=list(doubt.columns),
            text=say(doubt.text),
            question=say(Message(**doubt.text.params["question"])),
            key=doubt.key,
            score_with=flattered,
            score_without=honest,
        )


class VerdictView(BaseModel):
    kind: VerdictKind
    text: str
    recommended: int | None  # A run's id.
    in_the_running: list[int]
    headline: list[FigureView]
    doubts: list[DoubtView]
    details: list[str] = Field([], description="The last sentences of `text`, which make a list.")
    footnotes: list[str] = Field([], description="Lesser remarks, for which `text` has no room.")
    groups: int | None = Field(None, description="How many groups a clustered table holds; 1 means none.")
    groups_sure: bool | None = None
    groups_runner_up: int | None = None

    @property
    def opening(self) -> str:
        return self.text.removesuffix(" ".join(self.details))

    @classmethod
    def maybe(cls, verdict: Verdict | None) -> Self | None:
        if verdict is None:
            return None
        details, groups = list(map(say, verdict.details)), verdict.groups
        return cls(
            kind=verdict.kind,
            text=" ".join([*map(say, verdict.sentences), *details]),
            details=details,
            footnotes=list(map(say, verdict.footnotes)),
            recommended=verdict.recommended,
            doubts=[DoubtView.of(doubt) for doubt in verdict.doubts],
            in_the_running=list(verdict.in_the_running),
            headline=[
                FigureView(measure=each.measure, title=say(each.title), **dict(ScoreView.of(each.score)))
                for each in verdict.headline
            ],
            groups=groups.count if groups else None,
            groups_sure=groups.sure if groups else None,
            groups_runner_up=groups.runner_up if groups else None,
        )


class ResultView(BaseModel):
    run_id: int
    label: str
    algorithm: str
    dataset_id: int
    status: Status
    scores: dict[str, ScoreView]
    difference: ScoreView | None  # From the leader.
    features_used: float | None
    model_size: float | None
    fit_seconds: float | None
    notices: list[MessageView]
    error: MessageView | None
    printed: str = ""  # By an own algorithm that failed: the end of its output, with any traceback.
    steps_done: int
    steps: int
    provisional: float | None  # While it runs: the ranking measure on the splits done so far.

    @classmethod
    def of(cls, run: Run, dataset_id: int, conclusion: Conclusion | None) -> Self:
        summary = run.summary or Summary({})
        difference = conclusion.differences.get(run.id) if conclusion else None
        return cls(
            run_id=run.id,
            label=say(run.candidate.title),
            algorithm=run.candidate.algorithm,
            dataset_id=dataset_id,
            status=run.status,
            scores={key: ScoreView.of(score) for key, score in summary.scores.items()},
            difference=ScoreView.of(difference) if difference else None,
            features_used=summary.features_used,
            model_size=summary.model_size,
            fit_seconds=summary.fit_seconds,
            notices=MessageView.each(summary.notices),
            error=MessageView.maybe(run.error),
            printed=printed_with(run.error),
            steps_done=run.steps_done,
            steps=run.steps,
            provisional=run.provisional,
        )


class ComparisonView(BaseModel):
    dataset_id: int
    test_dataset_id: int | None
    name: str
    measure: str | None
    chance: float | None
    protocol: Validation | None  # As asked for, or as the audit chose.
    protocol_reason: str | None  # Why it chose so.
    verdict: VerdictView | None
    notices: list[MessageView]

    @classmethod
    def of(cls, comparison: Comparison, plan: Plan) -> Self:
        conclusion, chosen = comparison.conclusion, comparison.chosen_protocol
        notices = [notice for notice in comparison.notices if notice.code not in FOR_THE_VERDICT]
        return cls(
            protocol=comparison.protocol(plan),
            protocol_reason=say(chosen) if chosen else None,
            dataset_id=comparison.dataset.id,
            test_dataset_id=comparison.test_dataset.id if comparison.test_dataset else None,
            name=comparison.dataset.name,
            measure=conclusion.measure if conclusion else plan.measure,
            chance=conclusion.chance if conclusion else None,
            verdict=VerdictView.maybe(conclusion.verdict if conclusion else None),
            notices=MessageView.each([*comparison.dataset.profile.warnings, *notices]),
        )


class ExperimentBrief(BaseModel):
    id: int
    project_id: int
    name: str
    task: TaskName
    status: Status
    author: str | None
    created_at: datetime
    verdict: VerdictView | None
    error: MessageView | None

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        return cls(
            id=experiment.id,
            project_id=experiment.project_id,
            name=experiment.name,
            task=experiment.plan.task,
            status=experiment.status,
            author=experiment.author_name,
            created_at=experiment.created_at,
            verdict=VerdictView.maybe(experiment.verdict),
            error=MessageView.maybe(experiment.error),
        )


class ExperimentView(ExperimentBrief):
    note: str
    plan: Plan
    tables: list[ComparisonView]
    results: list[ResultView]  # In the order in which they were asked for.
    share_done: float
    seconds_left: float | None

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        protocol, *others = {each.protocol(experiment.plan) for each in experiment.comparisons}
        return cls(
            **dict(ExperimentBrief.of(experiment)),
            note=experiment.note,
            plan=experiment.plan if others else replace(experiment.plan, protocol=protocol),
            tables=[ComparisonView.of(comparison, experiment.plan) for comparison in experiment.comparisons],
            results=[
                ResultView.of(run, each.dataset.id, each.conclusion)
                for each in experiment.comparisons
                for run in each.runs
            ],
            share_done=experiment.share_done,
            seconds_left=experiment.seconds_left,
        )
