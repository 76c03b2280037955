from dataclasses import replace

from intan.tasks import TASKS
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.views.history.models import Contrast
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Run


def contrast(job: Assignment) -> None:
    """Conclude as if the runs had been one experiment, which their equal splits allow."""
    with store().reading() as db:
        runs = [db.get_one(Run, id) for id in Contrast.of_job(db, job.job_id).run_ids]
        comparison, plan = runs[0].comparison, runs[0].experiment.plan
        data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
        results = [stored.result_of(db, run) for run in runs]
    conclusion = TASKS[plan.task].conclude(data, plan, splits, results)
    with job.finishing() as db:
        Contrast.of_job(db, job.job_id).conclusion = replace(conclusion, findings={})
