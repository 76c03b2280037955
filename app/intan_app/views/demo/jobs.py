from intan.evaluation.plan import Plan
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.team.projects.models import Project
from intan_app.views.demo import service
from intan_app.views.demo.samples import SAMPLES, Sample
from intan_app.work.datasets.jobs import map_of, store_table
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments import service as experiments


def fill(job: Assignment) -> None:
    datasets = [_dataset(job, sample) for sample in SAMPLES]
    with job.finishing() as db:
        db.add_all(datasets)
        db.flush()
        for sample, dataset in zip(SAMPLES, datasets, strict=True):
            if sample.task and dataset.profile:
                candidates = sample.candidates or TASKS[sample.task].default_candidates(dataset.profile.shape)
                experiments.create(db, None, [dataset], Plan(sample.task), candidates, sample.title)
        service.name_experiments(db, db.get_one(Project, job.claim.project_id))


def _dataset(job: Assignment, sample: Sample) -> Dataset:
    path = job.folder / sample.filename
    sample.write(path)
    table = read_file(path, sample.filename, ReadingOptions(), Limits())
    with store().writing() as db, path.open("rb") as file:
        source = blobs.put(db, file)
    return Dataset(
        project_id=job.claim.project_id,
        job_id=job.job_id,
        name=sample.filename,
        source_id=source.id,
        options=ReadingOptions(),
        profile=table.profile,
        map=map_of(table),
        files=store_table(table, job.folder / f"{sample.filename}.table"),
    )
