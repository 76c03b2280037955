from pkgutil import resolve_name

from intan.results.analyses import kind_named
from intan.results.views import AnalysisInput
from intan.tasks import TASKS
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.analyses.models import Part
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Run


def compute(job: Assignment) -> None:
    with store().reading() as db:
        part = Part.of_job(db, job.job_id)
        analysis = part.analysis
        comparison, plan = analysis.comparison, analysis.comparison.experiment.plan
        task = TASKS[plan.task]
        given = AnalysisInput(
            task.resampling(stored.data_of(db, comparison), plan, stored.splits_of(db, comparison)),
            results=[stored.result_of(db, db.get_one(Run, run_id)) for run_id in analysis.run_ids],
            params=analysis.params,
            part=part.position,
            parts=len(analysis.parts),
            progress=job.progress,
        )
    result = resolve_name(kind_named(task, analysis.kind).compute)(given)
    with job.finishing() as db:
        Part.of_job(db, job.job_id).result = result
