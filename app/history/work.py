from dataclasses import replace

from algorithms.evaluation.tasks import task_named
from app.experiments import stored
from app.experiments.models import Run
from app.history.models import Contrast
from app.jobs.assignment import Assignment
from app.store.connection import store


def contrast(job: Assignment) -> None:
    """Conclude as if the runs had been one experiment, which their equal splits allow."""
    with store().reading() as db:
        runs = [db.get_one(Run, id) for id in Contrast.of_job(db, job.job_id).run_ids]
        comparison, plan = runs[0].comparison, runs[0].experiment.plan
        problem, splits = stored.problem_of(db, comparison), stored.splits_of(db, comparison)
        results = [stored.result_of(db, run) for run in runs]
    conclusion = task_named(plan.task).conclude(problem, plan, splits, results)
    with job.finishing() as db:
        Contrast.of_job(db, job.job_id).conclusion = replace(conclusion, findings={})
