"""An experiment as the API returns it and its page shows it."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel

from intan.evaluation.plan import Plan, TaskName
from intan.evaluation.results import Score, Summary, Verdict
from intan.evaluation.sweeps import folded
from intan.i18n import say
from intan.message_view import MessageView
from intan.plain import plain
from intan_app.core.jobs.models import UNFINISHED, Status
from intan_app.core.store.base import now
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.experiments.requests import NewCandidate, NewExperiment


class ScoreView(BaseModel):
    mean: float | None
    low: float | None
    high: float | None
    undefined: str | None

    @classmethod
    def of(cls, score: Score) -> Self:
        undefined = say(score.undefined) if score.undefined else None
        return cls(mean=score.mean, low=score.low, high=score.high, undefined=undefined)


class VerdictView(BaseModel):
    kind: Literal["winner", "tie", "no_signal", "descriptive"]
    text: str

    @classmethod
    def maybe(cls, verdict: Verdict | None) -> Self | None:
        return None if verdict is None else cls(kind=verdict.kind, text=" ".join(map(say, verdict.sentences)))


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
    steps_done: int
    steps: int

    @classmethod
    def of(cls, run: Run) -> Self:
        conclusion, summary = run.comparison.conclusion, run.summary or Summary({})
        difference = conclusion.differences.get(run.id) if conclusion else None
        return cls(
            run_id=run.id,
            label=say(run.candidate.title),
            algorithm=run.candidate.algorithm,
            dataset_id=run.comparison.dataset_id,
            status=run.status,
            scores={key: ScoreView.of(score) for key, score in summary.scores.items()},
            difference=ScoreView.of(difference) if difference else None,
            features_used=summary.features_used,
            model_size=summary.model_size,
            fit_seconds=summary.fit_seconds,
            notices=MessageView.each(summary.notices),
            error=MessageView.maybe(run.job.error),
            steps_done=run.job.steps_done,
            steps=run.job.steps,
        )


class ComparisonView(BaseModel):
    dataset_id: int
    test_dataset_id: int | None
    name: str
    measure: str | None
    chance: float | None
    verdict: VerdictView | None
    notices: list[MessageView]

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        conclusion = comparison.conclusion
        return cls(
            dataset_id=comparison.dataset_id,
            test_dataset_id=comparison.test_dataset_id,
            name=comparison.dataset.name,
            measure=conclusion.measure if conclusion else comparison.experiment.plan.measure,
            chance=conclusion.chance if conclusion else None,
            verdict=VerdictView.maybe(conclusion.verdict if conclusion else None),
            notices=MessageView.each([*profile_of(comparison.dataset).warnings, *comparison.notices]),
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
            task=experiment.task,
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
        share_done = sum(run.job.share_done for run in experiment.runs) / len(experiment.runs)
        return cls(
            **dict(ExperimentBrief.of(experiment)),
            note=experiment.note,
            plan=experiment.plan,
            tables=[ComparisonView.of(comparison) for comparison in experiment.comparisons],
            results=[ResultView.of(run) for run in experiment.runs],
            share_done=share_done,
            seconds_left=_seconds_left(experiment),
        )


def repeating(experiment: Experiment) -> NewExperiment:
    """The request that would make this experiment again."""
    return NewExperiment(
        dataset_ids=[comparison.dataset_id for comparison in experiment.comparisons],
        candidates=[NewCandidate.repeating(candidate) for candidate in folded(experiment.candidates)],
        test_dataset_ids=[each.test_dataset_id for each in experiment.comparisons if each.test_dataset_id],
        **plain(experiment.plan),
    )


def _seconds_left(experiment: Experiment) -> float | None:
    """At the pace kept since the oldest unfinished run was queued."""
    unfinished = [run for run in experiment.runs if run.status in UNFINISHED]
    if not unfinished:
        return None
    since = min(run.job.created_at for run in unfinished).timestamp()
    batch = [run for run in experiment.runs if run.job.ended is None or run.job.ended > since]
    starts = [run.job.started for run in batch if run.job.started]
    share = sum(run.job.share_done for run in batch) / len(batch)
    return max(now().timestamp() - min(starts), 0) * (1 - share) / share if starts and share > 0.05 else None
