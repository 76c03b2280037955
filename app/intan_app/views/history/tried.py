"""All that a project has tried on one file."""

import math

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from intan.evaluation.plan import TaskName
from intan.i18n import _, ngettext
from intan.results.overview import leading_measures
from intan.results.panels import Cell, Grid, Heading, Note, Panel, Row
from intan.tasks import TASKS
from intan_app.views.history.search import readings_of
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.experiments.snapshots import result_view

MOST_SHOWN = 1000


class Tried(BaseModel):
    experiments: int
    runs: int  # Finished, without the baselines.
    panels: list[Panel]


def tried_on(db: Session, dataset: Dataset) -> Tried:
    finished = (
        select(Run.id, Run.candidate, Comparison.experiment_id)
        .join(Run.comparison)
        .join(Comparison.experiment)
        .where(Comparison.dataset_id.in_(readings_of(dataset.id)), Experiment.trashed_at.is_(None))
        .where(Run.summary.is_not(None))
        .order_by(Run.id.desc())
    )
    runs = [run for run in db.execute(finished) if not run.candidate.entry.is_baseline]
    newest = (
        select(Run)
        .where(Run.id.in_([run.id for run in runs[:MOST_SHOWN]]))
        .options(selectinload(Run.comparison).joinedload(Comparison.experiment))
        .order_by(Run.id.desc())
    )
    by_task: dict[TaskName, list[Run]] = {}
    for run in db.scalars(newest):
        by_task.setdefault(run.experiment.task, []).append(run)
    panels: list[Panel] = []
    if len(runs) > 1:
        caution = ngettext(
            "{count} run has been tried on this table. The best of many tries owes something to luck, "
            "so its score is optimistic. To trust it, test it on new objects.",
            "{count} runs have been tried on this table. The best of many tries owes something to luck, "
            "so its score is optimistic. To trust it, test it on new objects.",
            len(runs),
        )
        panels.append(Note(text=caution, tone="warning"))
    if len(runs) > MOST_SHOWN:
        panels.append(Note(text=_("Only the newest {limit} are shown.", limit=MOST_SHOWN)))
    panels += [_grid(task, group, dataset) for task, group in by_task.items()]
    return Tried(experiments=len({run.experiment_id for run in runs}), runs=len(runs), panels=panels)


def _grid(task: TaskName, runs: list[Run], dataset: Dataset) -> Grid:
    results = [result_view(run) for run in runs]
    conclusion = runs[0].comparison.conclusion
    measures = leading_measures(TASKS[task], conclusion.measure if conclusion else None, results)
    rows: list[tuple[float, Row]] = []
    for run, result in zip(runs, results, strict=True):
        means = [score.mean if (score := result.scores.get(measure.key)) else None for measure in measures]
        experiment = run.experiment
        reading = "" if run.comparison.dataset_id == dataset.id else _("another reading of the file")
        method = Cell(value=result.label, link=f"/runs/{run.id}")
        origin = Cell(value=experiment.name, link=f"/experiments/{experiment.id}", note=reading)
        rank = -measures[0].sign * means[0] if means and means[0] is not None else math.inf
        rows.append(
            (rank, [method, *means, origin, experiment.author_name, f"{experiment.created_at:%Y-%m-%d}"])
        )
    scores = [Heading(text=_(each.title), help=_(each.help), numeric=True, places=3) for each in measures]
    about = [Heading(text=text) for text in (_("Experiment"), _("Author"), _("Date"))]
    return Grid(
        title=_(TASKS[task].title),
        caption=_(
            "Experiments may differ in splits, rows and classes. To compare fairly, put them side by side."
        ),
        headings=[Heading(text=_("Method")), *scores, *about],
        rows=[cells for _rank, cells in sorted(rows, key=lambda row: row[0])],
    )
