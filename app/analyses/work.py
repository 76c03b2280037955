from pkgutil import resolve_name

from app.analyses.kind import Material, kinds
from app.analyses.models import Part
from app.experiments import stored
from app.experiments.models import Run
from app.jobs.assignment import Assignment
from app.store.connection import store


def compute(job: Assignment) -> None:
    with store().reading() as db:
        part = Part.of_job(db, job.job_id)
        analysis = part.analysis
        material = Material(
            problem=stored.problem_of(db, analysis.comparison),
            plan=analysis.comparison.experiment.plan,
            splits=stored.splits_of(db, analysis.comparison),
            results=[stored.result_of(db, db.get_one(Run, run_id)) for run_id in analysis.run_ids],
            params=analysis.params,
            part=part.position,
            parts=len(analysis.parts),
            progress=job.progress,
        )
    result = resolve_name(kinds()[analysis.kind].compute)(material)
    with job.finishing() as db:
        Part.of_job(db, job.job_id).result = result
