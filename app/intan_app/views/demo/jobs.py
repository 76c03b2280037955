"""The job that fills a demo project."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.data import PREPARATION
from intan.evaluation.plan import Plan
from intan.evaluation.sweeps import canonical
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.team.projects.models import Project
from intan_app.views.demo import service
from intan_app.views.demo.samples import SAMPLES, Sample
from intan_app.work.datasets.jobs import map_of, store_table
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import table_hash
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment


def fill(job: Assignment) -> None:
    datasets = [_dataset(job, sample) for sample in SAMPLES]
    with job.finishing() as db:
        db.add_all(datasets)
        db.flush()
        for sample, dataset in zip(SAMPLES, datasets, strict=True):
            if sample.task and dataset.profile:
                candidates = sample.candidates or TASKS[sample.task].default_candidates(dataset.profile.shape)
                plan = Plan(sample.task, preparation=PREPARATION, decision=None)
                _reuse_runs(db, experiments.create(db, None, [dataset], plan, candidates, sample.title))
        service.name_experiments(db, db.get_one(Project, job.claim.project_id))


def _dataset(job: Assignment, sample: Sample) -> Dataset:
    path = job.folder / sample.filename
    sample.write(path)
    table = read_file(path, sample.filename, ReadingOptions(), Limits())
    return Dataset(
        project_id=job.claim.project_id,
        job_id=job.job_id,
        name=sample.filename,
        source_id=blobs.save(path).id,
        options=ReadingOptions(),
        profile=table.profile,
        map=map_of(table),
        files=store_table(table, job.folder / f"{sample.filename}.table"),
    )


def _reuse_runs(db: Session, experiment: Experiment) -> None:
    """Take an earlier demo's own runs, on the same cells and plan, by the same revision of the method."""
    [comparison] = experiment.comparisons
    earlier = select(Experiment).join(Project).where(Project.is_demo, Experiment.author_id.is_(None))
    for other in db.scalars(earlier.where(Experiment.status == "done").order_by(Experiment.id.desc())).all():
        [source] = other.comparisons
        if other.plan != experiment.plan or table_hash(source.dataset) != table_hash(comparison.dataset):
            continue
        comparison.splits_id, comparison.notices = source.splits_id, source.notices
        done = {
            canonical(run.candidate): run for run in source.runs if run.provenance and not run.job.user_id
        }
        for run in comparison.runs:
            given = done.get(canonical(run.candidate))
            if given and (given.provenance or {}).get("revision") == run.candidate.entry.revision:
                run.take_outcome(given)
        experiments.advance(db, experiment, None)
        return
