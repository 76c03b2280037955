"""Read a file of results that were computed elsewhere."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from intan.arrays import Ints
from intan.messages import Refusal, phrase
from intan.own_algorithms import matching
from intan.own_algorithms.matching import Columns
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_plain
from intan.tasks import TASKS
from intan_app.core.blobs import cache
from intan_app.core.settings import settings
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.own_algorithms import access
from intan_app.work.own_algorithms.models import OwnAlgorithm

COLUMNS_MISSING = phrase(
    "results_columns_missing", "The file needs the columns {needed:q}, but lacks {names:q}."
)
TABLES_UNKNOWN = phrase(
    "results_tables_unknown", "The column “table” must hold {names:orq}, or their ids, not {found:q}."
)


def given_answers(db: Session, run: Run) -> Ints:
    """Matched anew for each run, since a repeat of the experiment may have other splits."""
    assert run.candidate.upload is not None
    algorithm = access.in_project(db, run.project_id, run.candidate.upload.id)
    return answers_in(db, read_columns(db, algorithm, run.experiment), run.comparison)


def read_columns(db: Session, algorithm: OwnAlgorithm, experiment: Experiment) -> Columns:
    """The needed columns as text. With several tables, "table" holds each row's dataset id."""
    several = len(experiment.comparisons) > 1
    needed = list(TASKS[experiment.task].external_columns) + ["table"] * several
    path, limits = cache.path(db, algorithm.source), settings().limits
    names = [column.name for column in read_plain(path, algorithm.filename, limits).columns]
    places = {name.lower(): place for place, name in enumerate(names)}
    if missing := [name for name in needed if name not in places]:
        raise Refusal(COLUMNS_MISSING(needed=needed, names=missing))
    as_text = ReadingOptions(types={names[places[name]]: "text" for name in needed})
    table = read_plain(path, algorithm.filename, limits, as_text)
    columns = {name: table.cells(places[name]) for name in needed}
    return columns | {"table": _dataset_ids(columns["table"], experiment)} if several else columns


def answers_in(db: Session, columns: Columns, comparison: Comparison) -> Ints:
    if "table" in columns:
        rows = [row for row, id in enumerate(columns["table"]) if id == str(comparison.dataset_id)]
        columns = {name: [cells[row] for row in rows] for name, cells in columns.items()}
    table, first = stored.tested_table(db, comparison)
    if not TASKS[comparison.experiment.task].supervised:
        return matching.clusters(columns, table.row_ids())
    folds, classes = stored.splits_of(db, comparison).arrays["fold"], profile_of(comparison.dataset).classes
    return matching.predictions(columns, [""] * first + table.row_ids(), folds, list(classes))


def _dataset_ids(cells: Sequence[str], experiment: Experiment) -> list[str]:
    datasets = [comparison.dataset for comparison in experiment.comparisons]
    ids = {
        spelling: str(each.id)
        for place, each in enumerate(datasets, 1)
        for spelling in (each.name, str(each.id), f"#{place}")  # A bundle knows only the places.
    }
    if unknown := sorted({*cells} - ids.keys()):
        raise Refusal(TABLES_UNKNOWN(names=[each.name for each in datasets], found=unknown[:10]))
    return [ids[cell] for cell in cells]
