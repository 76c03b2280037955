"""The three jobs of an experiment."""

import platform
from dataclasses import replace
from functools import cache
from importlib.metadata import version

from algorithms.evaluation.results import Conclusion, Verdict
from algorithms.evaluation.tasks import task_named
from algorithms.messages import Refusal
from app.blobs import service as blobs
from app.datasets.service import table_hash
from app.experiments import phrases, service, stored
from app.experiments.models import Comparison, Experiment, Run
from app.jobs.assignment import Assignment
from app.store.connection import store

LIBRARIES = ("intan", "numpy", "scipy", "scikit-learn", "numba")


@cache
def library_versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}


def split(job: Assignment) -> None:
    experiment = _experiment(job)
    made = []
    for comparison in experiment.comparisons:
        with store().reading() as db:
            problem = stored.problem_of(db, db.get_one(Comparison, comparison.id))
        splits = task_named(experiment.task).split(problem, experiment.plan)
        with store().writing() as db:
            made.append((blobs.put_arrays(db, splits.arrays).id, list(splits.notices)))
    with job.finishing() as db:
        for comparison, (blob_id, notices) in zip(
            service.of_job(db, job.job_id).comparisons, made, strict=True
        ):
            comparison.splits_id, comparison.notices = blob_id, notices


def run(job: Assignment) -> None:
    with store().reading() as db:
        run = Run.of_job(db, job.job_id)
        plan, candidate = run.experiment.plan, run.candidate
        problem, splits = stored.problem_of(db, run.comparison), stored.splits_of(db, run.comparison)
        provenance = {
            "table_hash": table_hash(run.comparison.dataset),
            "seed": plan.seed,
            "params": candidate.entry.defaults | candidate.params,
            "revision": candidate.entry.revision,
            "versions": library_versions(),
        }
    outcome = task_named(plan.task).run(problem, plan, splits, candidate, job.progress)
    with store().writing() as db:
        arrays = blobs.put_arrays(db, outcome.arrays)
    with job.finishing() as db:
        run = Run.of_job(db, job.job_id)
        run.summary, run.explanations = outcome.summary, list(outcome.explanations)
        run.arrays_id, run.provenance = arrays.id, provenance


def sum_up(job: Assignment) -> None:
    experiment = _experiment(job)
    conclusions = [_conclude(comparison.id) for comparison in experiment.comparisons]
    with job.finishing() as db:
        experiment = service.of_job(db, job.job_id)
        for comparison, conclusion in zip(experiment.comparisons, conclusions, strict=True):
            comparison.conclusion = replace(conclusion, findings={})
            comparison.findings = dict(conclusion.findings)
        several = Verdict("descriptive", [phrases.SEVERAL_TABLES()])
        experiment.verdict = conclusions[0].verdict if len(conclusions) == 1 else several


def _experiment(job: Assignment) -> Experiment:
    with store().reading() as db:
        experiment = service.of_job(db, job.job_id)
        db.refresh(experiment, ["comparisons"])
        return experiment


def _conclude(comparison_id: int) -> Conclusion:
    with store().reading() as db:
        comparison = db.get_one(Comparison, comparison_id)
        done = [run for run in comparison.runs if run.status == "done"]
        failed = [run for run in comparison.runs if run.job.error]
        if failed and all(run.is_baseline for run in done):
            raise Refusal(
                phrases.EVERY_RUN_FAILED(method=failed[0].candidate.title, cause=failed[0].job.error)
            )
        plan, results = comparison.experiment.plan, [stored.result_of(db, run) for run in done]
        problem, splits = stored.problem_of(db, comparison), stored.splits_of(db, comparison)
    return task_named(plan.task).conclude(problem, plan, splits, results)
