"""An experiment's life: split each table, run every candidate, sum up."""

from collections.abc import Mapping, Sequence

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from intan.evaluation.checks import prepared, prepared_for
from intan.evaluation.plan import Candidate, Plan, told_apart
from intan.evaluation.sizing import Sized, Wishes, sized
from intan.evaluation.sweeps import canonical
from intan.messages import Message, Refusal, phrase
from intan.tasks import TASKS
from intan_app.core.jobs import presence
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import UNFINISHED, Job, Status
from intan_app.core.settings import settings
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments import parts, stored
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.own_algorithms.access import described

MOST_TABLES_NAMED = 3
STOPPED: tuple[Status, ...] = ("cancelled", "failed")

TOO_MANY_RUNS = phrase(
    "too_many_runs", "That would make {runs} runs; an experiment may have {limit} (INTAN_MAX_RUNS)."
)
SEVERAL_PROJECTS = phrase("several_projects", "All the tables of an experiment must be in one project.")
ALREADY_COMPARED = phrase("already_compared", "The experiment already has this method with these settings.")
TESTED_ON_ITSELF = phrase(
    "tested_on_itself", "A table cannot be its own test table. Choose another, or use k-fold validation."
)


def planned(
    db: Session,
    author_id: int | None,
    datasets: Sequence[Dataset],
    plan: Plan,
    candidates: Sequence[Candidate],
    tests: Mapping[int, Dataset],
    wishes: Wishes,
) -> Sized:
    """What would run, checked and fitted to the tables and the workers, and how long it would take."""
    if len({dataset.project_id for dataset in (*datasets, *tests.values())}) > 1:
        raise Refusal(SEVERAL_PROJECTS(), "dataset_ids")
    for id, test in tests.items():
        if test.id == id:
            raise Refusal(TESTED_ON_ITSELF(), "test_dataset_ids")
        profile_of(test)
    candidates = _checked(plan, described(db, author_id, datasets, candidates), datasets, len(tests))
    shapes = [profile_of(dataset).shape for dataset in datasets]
    return sized(TASKS[plan.task], plan, candidates, shapes, wishes, presence.slots(db) or 1)


def create(
    db: Session,
    author_id: int | None,
    datasets: Sequence[Dataset],
    plan: Plan,
    candidates: Sequence[Candidate],
    name: str | None = None,
    tests: Mapping[int, Dataset] | None = None,
    wishes: Wishes | None = None,
) -> Experiment:
    """``tests`` gives each table's separate test table, by the id of the former."""
    tests = tests or {}
    sizing = planned(db, author_id, datasets, plan, candidates, tests, wishes or Wishes(plan.repeats))
    plan, candidates = sizing.plan, sizing.candidates
    project_id = datasets[0].project_id
    experiment = Experiment(
        project_id=project_id,
        author_id=author_id,
        name=name or _default_name(datasets),
        task=plan.task,
        plan=plan,
        job=jobs.enqueue(db, SPLIT, project_id, author_id),
        comparisons=[
            Comparison(dataset=dataset, test_dataset=tests.get(dataset.id), notices=sizing.notices)
            for dataset in datasets
        ],
    )
    db.add(experiment)
    _queue_runs(db, experiment, candidates, [], author_id)
    return experiment


def add_candidate(db: Session, experiment: Experiment, candidate: Candidate, user_id: int | None) -> None:
    """Queue the candidate on the stored splits, or again where it did not finish. Nothing else reruns."""
    datasets = [comparison.dataset for comparison in experiment.comparisons]
    present = set(map(canonical, experiment.candidates))
    tests = sum(comparison.test_dataset is not None for comparison in experiment.comparisons)
    asked = described(db, user_id, datasets, [candidate])
    expanded = {canonical(new): new for new in _checked(experiment.plan, asked, datasets, tests)}
    added = [new for key, new in expanded.items() if key not in present]
    again = [run for run in _stopped(experiment) if canonical(run.candidate) in expanded]
    if not added and not again:
        raise Refusal(ALREADY_COMPARED(), "candidates.0.algorithm")
    # A verdict needs the baseline.
    again += [run for run in _stopped(experiment) if run.is_baseline and run not in again]
    _check_run_count(len(datasets) * (len(present) + len(added)))
    _queue_runs(db, experiment, told_apart(added, experiment.candidates), again, user_id)
    advance(db, experiment, user_id)


def retry(db: Session, experiment: Experiment, user_id: int | None) -> None:
    """Do again whatever was cancelled or failed. Finished runs are not refitted."""
    if (again := _stopped(experiment)) or experiment.status in STOPPED:
        _queue_runs(db, experiment, [], again, user_id)
        advance(db, experiment, user_id)


def cancel(db: Session, experiment: Experiment) -> None:
    """Stop the unfinished runs. Those that have finished still get their verdict."""
    if not (unfinished := [run for run in experiment.runs if run.status in UNFINISHED]):
        return
    jobs.cancel(db, [run.job for run in unfinished])
    parts.drop(db, unfinished)
    had_verdict = experiment.comparisons[0].findings is not None
    if had_verdict or any(run.status == "done" and not run.is_baseline for run in experiment.runs):
        advance(db, experiment, unfinished[0].job.user_id)
    else:
        _stop(db, experiment, "cancelled")


def advance(db: Session, experiment: Experiment, user_id: int | None) -> None:
    """After its runs have changed: drop the verdict, and queue whatever is next on the way to a new one."""
    experiment.status, experiment.verdict, experiment.error = "running", None, None
    for comparison in experiment.comparisons:
        comparison.conclusion = None
    if _is_split(experiment):
        jobs.cancel(db, [experiment.job])  # A summary under way is of the runs as they were.
        jobs.release(db, [run.job for run in experiment.runs if not run.is_spread])
        _sum_up_if_last(db, experiment, user_id)
    elif experiment.job.status not in UNFINISHED:
        experiment.job = jobs.enqueue(db, SPLIT, experiment.project_id, user_id)


def _stopped(experiment: Experiment) -> list[Run]:
    return [run for run in experiment.runs if run.status in STOPPED]


def _default_name(datasets: Sequence[Dataset]) -> str:
    """In no language, since it is stored."""
    if len(datasets) <= MOST_TABLES_NAMED:
        return ", ".join(dataset.name for dataset in datasets)[:200]
    return f"{datasets[0].name[:190]} + {len(datasets) - 1}"


def _checked(
    plan: Plan, candidates: Sequence[Candidate], datasets: Sequence[Dataset], tests: int
) -> list[Candidate]:
    task, tables = TASKS[plan.task], [(dataset.name, profile_of(dataset).shape) for dataset in datasets]
    _check_run_count(len(prepared(task, plan, candidates, [])) * len(datasets))
    expanded = prepared_for(task, plan, candidates, tables, tests)
    _check_run_count(len(expanded) * len(datasets))  # On pixels, more candidates may prove distinct.
    return expanded


def _check_run_count(runs: int) -> None:
    if runs > settings().max_runs:
        raise Refusal(TOO_MANY_RUNS(runs=runs, limit=settings().max_runs), "candidates")


def _is_split(experiment: Experiment) -> bool:
    return all(comparison.splits_id for comparison in experiment.comparisons)


def _queue_runs(
    db: Session, experiment: Experiment, new: Sequence[Candidate], again: Sequence[Run], user_id: int | None
) -> None:
    """Jobs are taken in the order of queueing, so the baseline and the quickest give the first scores."""
    held, runs = not _is_split(experiment), list(again)
    with db.no_autoflush:
        for comparison in experiment.comparisons:
            added = [Run(position=at, candidate=each) for at, each in enumerate(new, len(comparison.runs))]
            comparison.runs.extend(added)
            runs += added
        for run in sorted(runs, key=lambda run: (not run.is_baseline, stored.fold_seconds(run))):
            run.job = jobs.enqueue(db, RUN, experiment.project_id, user_id, held=held)
    db.flush()


def _stop(db: Session, experiment: Experiment, status: Status, error: Message | None = None) -> None:
    jobs.cancel(db, [experiment.job, *(run.job for run in experiment.runs)])
    experiment.status, experiment.error = status, error


def of_job(db: Session, job_id: int) -> Experiment:
    return db.scalars(select(Experiment).filter_by(job_id=job_id)).one()


def _split_ended(db: Session, job: Job) -> None:
    experiment = of_job(db, job.id)
    if job.error:
        _stop(db, experiment, "failed", job.error)
    else:
        experiment.status = "running"
        jobs.release(db, [run.job for run in experiment.runs])


def _run_ended(db: Session, job: Job) -> None:
    run = Run.of_job(db, job.id)
    parts.drop(db, [run])
    _sum_up_if_last(db, run.experiment, job.user_id)


def _sum_up_if_last(db: Session, experiment: Experiment, user_id: int | None) -> None:
    runs = select(Run).join(Run.comparison).join(Run.job).where(Comparison.experiment_id == experiment.id)
    if not db.scalar(select(exists(runs.where(Job.status.in_(UNFINISHED))))):
        experiment.job = jobs.enqueue(db, SUM_UP, experiment.project_id, user_id)


def _summary_ended(db: Session, job: Job) -> None:
    _stop(db, of_job(db, job.id), job.status, job.error)


SPLIT = jobs.JobKind(
    "experiment.split", "intan_app.work.experiments.jobs:split", quick=True, retried=True, ended=_split_ended
)
RUN = jobs.JobKind("experiment.run", "intan_app.work.experiments.fitting:fit_run", ended=_run_ended)
SUM_UP = jobs.JobKind(
    "experiment.sum_up",
    "intan_app.work.experiments.jobs:sum_up",
    quick=True,
    retried=True,
    ended=_summary_ended,
)
