"""Read a file of results that were computed elsewhere."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from numpy.typing import NDArray
from sqlalchemy.orm import Session

from intan.arrays import Floats
from intan.evaluation.checks import about_table
from intan.evaluation.outcome_files import SUFFIX, OutcomeFile
from intan.evaluation.plan import Candidate
from intan.evaluation.results import Outcome
from intan.messages import VERBATIM, Message, Refusal, phrase
from intan.own_algorithms import given_scores, matching
from intan.own_algorithms.description import Description
from intan.own_algorithms.matching import Columns
from intan.plain import typed
from intan.tables.options import ColumnType, ReadingOptions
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


@dataclass(frozen=True)
class ResultsFile:
    columns: Columns  # Those that the task needs. With several tables, "table" holds each row's dataset id.
    scores: Mapping[str, Floats]

    @classmethod
    def read(cls, db: Session, algorithm: OwnAlgorithm, experiment: Experiment) -> Self:
        task, several = TASKS[experiment.task], len(experiment.comparisons) > 1
        needed = list(task.external_columns) + ["table"] * several
        path, limits = cache.path(db, algorithm.source), settings().limits
        names = [column.name for column in read_plain(path, algorithm.filename, limits).columns]
        places = {name.lower(): place for place, name in enumerate(names)}
        if missing := [name for name in needed if name not in places]:
            raise Refusal(COLUMNS_MISSING(needed=needed, names=missing))
        scored = [name for name in names if task.external_scores and given_scores.HEADING.fullmatch(name)]
        types: dict[str, ColumnType] = {names[places[name]]: "text" for name in needed}
        types |= dict.fromkeys(scored, "numeric")
        table = read_plain(path, algorithm.filename, limits, ReadingOptions(types=types))
        columns = {name: table.cells(places[name]) for name in needed}
        if several:
            columns["table"] = _dataset_ids(columns["table"], experiment)
        return cls(columns, {name: table.values[:, names.index(name)] for name in scored})

    def on(self, db: Session, comparison: Comparison) -> tuple[NDArray[Any], dict[str, Floats]]:
        """The answers for that table's rows, and any scores."""
        columns, scores = self.columns, self.scores
        if "table" in columns:
            rows = [row for row, id in enumerate(columns["table"]) if id == str(comparison.dataset_id)]
            columns = {name: [cells[row] for row in rows] for name, cells in columns.items()}
            scores = {name: cells[rows] for name, cells in scores.items()}
        table, first = stored.tested_table(db, comparison)
        if not TASKS[comparison.experiment.task].supervised:
            return matching.clusters(columns, table.row_ids()), {}
        ids, classes = [""] * first + table.row_ids(), list(profile_of(comparison.dataset).classes)
        folds = stored.splits_of(db, comparison).arrays["fold"]
        answers = matching.predictions(columns, ids, folds, classes)
        return answers, given_scores.by_class(scores, matching.lines(columns, ids, folds), classes)


def checked(db: Session, algorithm: OwnAlgorithm, experiment: Experiment) -> Description:
    """Raises ``Refusal`` unless the file fits every table."""
    description: Description = typed(Description, algorithm.identity | {"task": experiment.task})
    if sent := _from_client(db, algorithm):
        description = replace(description, original=VERBATIM(text=algorithm.name))
        candidate, chances = Candidate(description.key, upload=description), [sent.head.probabilities]
        for place, comparison in enumerate(experiment.comparisons):
            data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
            sent.check(place, TASKS[experiment.task], data, experiment.plan, splits, candidate)
    else:
        file, chances = ResultsFile.read(db, algorithm, experiment), []
        for comparison in experiment.comparisons:
            with about_table(comparison.dataset.name, len(experiment.comparisons)):
                _answers, by_class = file.on(db, comparison)
            stated, splits = (
                by_class.get("probabilities", by_class.get("scores")),
                stored.splits_of(db, comparison),
            )
            chances.append(
                stated is not None and given_scores.are_probabilities(stated, splits.arrays["fold"])
            )
    return replace(description, scores="probabilities" if all(chances) else "none")


def scoring(db: Session, run: Run) -> Callable[[], Outcome]:
    """Matched anew for each run, since a repeat of the experiment may have other splits."""
    assert run.candidate.upload is not None
    algorithm, experiment = access.in_project(db, run.project_id, run.candidate.upload.id), run.experiment
    splits = stored.splits_of(db, run.comparison)
    if sent := _from_client(db, algorithm):
        if isinstance(outcome := sent.on(experiment.comparisons.index(run.comparison), splits), Message):
            raise Refusal(outcome)
        return lambda: outcome
    answers, by_class = ResultsFile.read(db, algorithm, experiment).on(db, run.comparison)
    data, score = stored.data_of(db, run.comparison), TASKS[experiment.task].score_external
    return partial(score, data, experiment.plan, splits, run.candidate, answers, **by_class)


def _from_client(db: Session, algorithm: OwnAlgorithm) -> OutcomeFile | None:
    packed = algorithm.filename.endswith(SUFFIX)
    return OutcomeFile(cache.path(db, algorithm.source), settings().limits) if packed else None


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
