"""Stored rows as the plain data that the library shows."""

from dataclasses import replace
from functools import partial
from operator import truediv
from statistics import fmean

from sqlalchemy.orm import Session

from intan.results import snapshot
from intan.results.schemas import ResultView
from intan.tasks import TASKS
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.core.store.base import now
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import open_table, profile_of
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Comparison, Experiment, Run


def result_view(run: Run) -> ResultView:
    return ResultView.of(_run(run), run.comparison.dataset_id, run.comparison.conclusion)


def snapshot_of(db: Session, experiment: Experiment) -> snapshot.Experiment:
    return snapshot.Experiment(
        id=experiment.id,
        project_id=experiment.project_id,
        name=experiment.name,
        note=experiment.note,
        author_name=experiment.author_name,
        created_at=experiment.created_at,
        task=TASKS[experiment.task],
        plan=experiment.plan,
        comparisons=[comparison_of(db, comparison) for comparison in experiment.comparisons],
        status=experiment.status,
        error=experiment.error,
        verdict=experiment.verdict,
        share_done=sum(map(_share_done, experiment.runs)) / len(experiment.runs),
        seconds_left=_seconds_left(experiment),
        load_findings=lambda: experiment.findings or {},
    )


def comparison_of(db: Session, comparison: Comparison) -> snapshot.Comparison:
    return snapshot.Comparison(
        dataset=dataset_of(db, comparison.dataset),
        test_dataset=dataset_of(db, comparison.test_dataset) if comparison.test_dataset else None,
        runs=[replace(_run(run), load_arrays=partial(stored.arrays_of, db, run)) for run in comparison.runs],
        conclusion=comparison.conclusion,
        notices=comparison.notices,
        load_splits=lambda: stored.splits_of(db, comparison) if comparison.splits else None,
        load_findings=lambda: comparison.findings or {},
    )


def dataset_of(db: Session, dataset: Dataset) -> snapshot.Dataset:
    load = partial(open_table, db, dataset)
    return snapshot.Dataset(id=dataset.id, name=dataset.name, profile=profile_of(dataset), load_table=load)


def _run(run: Run) -> snapshot.Run:
    steps_done, steps = _steps(run)
    return snapshot.Run(
        id=run.id,
        position=run.position,
        candidate=run.candidate,
        status=run.status,
        summary=run.summary,
        error=run.job.error,
        steps_done=steps_done,
        steps=steps,
        provisional=_provisional(run),
        cluster_names=run.cluster_names or {},
        load_explanations=lambda: run.explanations or (),
        load_provenance=lambda: run.provenance,
    )


def _jobs(run: Run) -> list[Job]:
    """Those that fit its folds."""
    return [part.job for part in run.parts] if run.is_spread else [run.job]


def _steps(run: Run) -> tuple[int, int]:
    if not run.is_spread:
        return run.job.steps_done, run.job.steps
    done = sum((part.stop - part.first) * part.job.share_done for part in run.parts)
    return round(done), run.parts[-1].stop


def _share_done(run: Run) -> float:
    return truediv(*_steps(run)) if run.is_spread else run.job.share_done


def _provisional(run: Run) -> float | None:
    reports = (job.interim for job in _jobs(run) if job.interim and run.status == "running")
    scored = [(each.score, each.steps) for each in reports if each.score is not None]
    return fmean(*zip(*scored, strict=True)) if scored else None


def _seconds_left(experiment: Experiment) -> float | None:
    """At the pace kept since the oldest unfinished run was queued."""
    unfinished = [run for run in experiment.runs if run.status in UNFINISHED]
    if not unfinished:
        return None
    since = min(run.job.created_at for run in unfinished).timestamp()
    batch = [run for run in experiment.runs if run.job.ended is None or run.job.ended > since]
    starts = [job.started for run in batch for job in _jobs(run) if job.started]
    share = sum(map(_share_done, batch)) / len(batch)
    return max(now().timestamp() - min(starts), 0) * (1 - share) / share if starts and share > 0.05 else None
