import math
from pathlib import Path

import numpy as np

from intan.evaluation.maps import make_map
from intan.tables.reader import read_file
from intan.tables.table import Table
from intan_app.core.blobs import cache
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.work.datasets.models import Dataset, TableFile, TableMap

MOST_MAPPED_FEATURES = 2_000
MOST_MAPPED_CELLS = 25_000_000


def read(job: Assignment) -> None:
    with store().reading() as db:
        dataset = Dataset.of_job(db, job.job_id)
        source = cache.path(db, dataset.source)
        labels = (cache.path(db, dataset.labels), dataset.labels_name or "") if dataset.labels else None
        options = dataset.options
    table = read_file(source, dataset.name, options, settings().limits, labels)
    files = store_table(table, job.folder / "table")
    shown = map_of(table)
    with job.finishing() as db:
        dataset = Dataset.of_job(db, job.job_id)
        dataset.profile, dataset.files, dataset.map = table.profile, files, shown


def map_of(table: Table) -> TableMap | None:
    features = table.having("feature")
    most = max(min(MOST_MAPPED_FEATURES, MOST_MAPPED_CELLS // table.profile.rows), 2)
    used = features[:: max(math.ceil(len(features) / most), 1)]
    if not used or all(table.columns[at].missing == table.profile.rows for at in used):
        return None
    data = table.data(used)
    try:
        shown = make_map(data)
    except ValueError:  # Numbers too large to square, say. The table is of use without its map.
        return None
    rows = np.array(shown.rows, dtype=np.intp)
    labels = [] if data.y is None else data.y[rows].tolist()
    return TableMap(shown, labels, dict(zip(shown.rows, table.row_ids(rows), strict=True)), len(used))


def store_table(table: Table, folder: Path) -> list[TableFile]:
    folder.mkdir()
    table.save(folder)
    return [TableFile(name=path.name, blob_id=blobs.save(path).id) for path in sorted(folder.iterdir())]
