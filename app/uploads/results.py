"""Read a file of results that were computed elsewhere."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from algorithms.arrays import Ints
from algorithms.messages import Refusal
from app.blobs import cache
from app.datasets.service import profile_of
from app.experiments import stored
from app.experiments.models import Comparison, Experiment, Run
from app.settings import settings
from app.tables.options import ReadingOptions
from app.tables.reader import read_plain
from app.uploads import access, matching, phrases
from app.uploads.matching import Columns
from app.uploads.models import Upload

NEEDED = {"classification": ["id", "repeat", "fold", "class"], "clustering": ["id", "cluster"]}


def given_answers(db: Session, run: Run) -> Ints:
    """Matched anew for each run, since a repeat of the experiment may have other splits."""
    assert run.candidate.upload is not None
    upload = access.in_project(db, run.project_id, run.candidate.upload.id)
    return answers_in(db, read_columns(db, upload, run.experiment), run.comparison)


def read_columns(db: Session, upload: Upload, experiment: Experiment) -> Columns:
    """The needed columns as text. With several tables, "table" holds each row's dataset id."""
    several = len(experiment.comparisons) > 1
    needed = NEEDED[experiment.task] + ["table"] * several
    path, limits = cache.path(db, upload.source), settings().limits
    names = [column.name for column in read_plain(path, upload.filename, limits).columns]
    places = {name.lower(): place for place, name in enumerate(names)}
    if missing := [name for name in needed if name not in places]:
        raise Refusal(phrases.COLUMNS_MISSING(needed=needed, names=missing))
    as_text = ReadingOptions(types={names[places[name]]: "text" for name in needed})
    table = read_plain(path, upload.filename, limits, as_text)
    columns = {name: table.cells(places[name]) for name in needed}
    return columns | {"table": _dataset_ids(columns["table"], experiment)} if several else columns


def answers_in(db: Session, columns: Columns, comparison: Comparison) -> Ints:
    if "table" in columns:
        rows = [row for row, id in enumerate(columns["table"]) if id == str(comparison.dataset_id)]
        columns = {name: [cells[row] for row in rows] for name, cells in columns.items()}
    table, first = stored.tested_table(db, comparison)
    if comparison.experiment.task == "clustering":
        return matching.clusters(columns, table.row_ids())
    folds, classes = stored.splits_of(db, comparison).arrays["fold"], profile_of(comparison.dataset).classes
    return matching.predictions(columns, [""] * first + table.row_ids(), folds, list(classes))


def _dataset_ids(cells: Sequence[str], experiment: Experiment) -> list[str]:
    datasets = [comparison.dataset for comparison in experiment.comparisons]
    ids = {spelling: str(each.id) for each in datasets for spelling in (each.name, str(each.id))}
    if unknown := sorted({*cells} - ids.keys()):
        raise Refusal(phrases.TABLES_UNKNOWN(names=[each.name for each in datasets], found=unknown[:10]))
    return [ids[cell] for cell in cells]
