"""The jobs before and after an experiment's runs: splitting and summing up."""

from dataclasses import replace

from intan.evaluation import many_tables
from intan.evaluation.checks import about_table, check_some_finished
from intan.evaluation.results import Conclusion
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.errors import DISK_FULL
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.protocol import CRASHED, LOST
from intan_app.core.store.connection import store
from intan_app.work.experiments import service, stored
from intan_app.work.experiments.models import Comparison, Experiment, Run


def split(job: Assignment) -> None:
    experiment = _experiment(job)
    made = []
    for comparison in experiment.comparisons:
        with about_table(comparison.dataset.name, len(experiment.comparisons)):
            with store().reading() as db:
                data, notices = stored.data_with_notices(db, db.get_one(Comparison, comparison.id))
            splits = TASKS[experiment.task].split(data, experiment.plan)
        made.append((blobs.save_arrays(splits.arrays).id, [*notices, *splits.notices]))
    with job.finishing() as db:
        for comparison, (blob_id, notices) in zip(
            service.of_job(db, job.job_id).comparisons, made, strict=True
        ):
            comparison.splits_id, comparison.notices = blob_id, [*comparison.notices, *notices]


def sum_up(job: Assignment) -> None:
    experiment = _experiment(job)
    with store().reading() as db:
        runs = [comparison.runs for comparison in service.of_job(db, job.job_id).comparisons]
        check_some_finished(
            [(run.candidate, run.job.error, run.status == "done") for row in runs for run in row]
        )
        interrupted = [[_was_interrupted(run) for run in row] for row in runs]
    conclusions = [(each.dataset.name, _conclude(each.id)) for each in experiment.comparisons]
    verdict, findings = many_tables.sum_up(
        TASKS[experiment.task], experiment.plan, conclusions, runs, interrupted
    )
    with job.finishing() as db:
        experiment = service.of_job(db, job.job_id)
        for comparison, (_, conclusion) in zip(experiment.comparisons, conclusions, strict=True):
            comparison.conclusion = replace(conclusion, findings={})
            comparison.findings = dict(conclusion.findings)
        experiment.verdict, experiment.findings = verdict, findings or None


def _was_interrupted(run: Run) -> bool:
    """Stopped by something that says nothing about the method."""
    code = run.job.error and run.job.error.code
    return run.status == "cancelled" or code in (LOST.code, CRASHED.code, DISK_FULL.code)


def _experiment(job: Assignment) -> Experiment:
    with store().reading() as db:
        experiment = service.of_job(db, job.job_id)
        db.refresh(experiment, ["comparisons"])
        return experiment


def _conclude(comparison_id: int) -> Conclusion:
    with store().reading() as db:
        comparison = db.get_one(Comparison, comparison_id)
        results = [stored.result_of(db, run) for run in comparison.runs if run.status == "done"]
        unfinished = [run.candidate for run in comparison.runs if run.status != "done"]
        plan = comparison.experiment.plan
        data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
    return TASKS[plan.task].conclude(data, plan, splits, results, unfinished)
