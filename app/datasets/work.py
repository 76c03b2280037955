from pathlib import Path

from app.blobs import cache
from app.blobs import service as blobs
from app.datasets.models import Dataset, TableFile
from app.jobs.assignment import Assignment
from app.settings import settings
from app.store.connection import store
from app.tables.reader import read_table
from app.tables.table import Table


def read(job: Assignment) -> None:
    with store().reading() as db:
        dataset = Dataset.of_job(db, job.job_id)
        source = cache.path(db, dataset.source)
        labels = (cache.path(db, dataset.labels), dataset.labels_name or "") if dataset.labels else None
        options = dataset.options
    table = read_table(source, dataset.name, options, settings().limits, labels)
    files = store_table(table, job.folder / "table")
    with job.finishing() as db:
        dataset = Dataset.of_job(db, job.job_id)
        dataset.profile, dataset.files = table.profile, files


def store_table(table: Table, folder: Path) -> list[TableFile]:
    folder.mkdir()
    table.save(folder)
    files = []
    with store().writing() as db:
        for path in sorted(folder.iterdir()):
            with path.open("rb") as file:
                files.append(TableFile(name=path.name, blob_id=blobs.put(db, file).id))
    return files
