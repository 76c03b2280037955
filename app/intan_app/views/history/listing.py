"""Experiments as the history lists them, and what its filters offer."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

from sqlalchemy import Text, exists, func, select, type_coerce
from sqlalchemy.orm import Session

from intan import catalogue
from intan.evaluation.results import Measure, Verdict
from intan.evaluation.task import Task
from intan.i18n import MessageView, reader, say
from intan.plain import typed
from intan.results.schemas import VerdictView
from intan.tasks import TASKS
from intan_app.team.accounts.models import User
from intan_app.team.projects.models import Membership, Project
from intan_app.team.projects.service import project_ids
from intan_app.views.history.models import Card, Comment, Share, Star, Tag
from intan_app.views.history.schemas import FoundExperiment, FoundRun
from intan_app.views.history.search import all_run_rows
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison, Experiment

Scoreboard = tuple[Measure, list[tuple[str, float]]]  # With each method's label and mean.


def described(db: Session, user_id: int, ids: Sequence[int]) -> list[FoundExperiment]:
    """In the order of ``ids``, which the caller has checked that the user may see."""
    id = Experiment.id
    experiments = select(
        *(id, Experiment.project_id, Experiment.name, Experiment.task, Experiment.status),
        *(Experiment.created_at, Experiment.error, User.name.label("author")),
        type_coerce(Experiment.verdict, Text).label("verdict"),
        exists().where(Star.experiment_id == id, Star.user_id == user_id).label("starred"),
        exists().where(Share.experiment_id == id).label("shared"),
        select(func.count()).where(Comment.experiment_id == id).label("comments"),
    ).outerjoin(Experiment.author)
    found = {}
    for row in db.execute(experiments.where(id.in_(ids))).mappings():
        verdict, error = _verdict(row["verdict"], reader.get().code), MessageView.maybe(row["error"])
        found[row["id"]] = FoundExperiment(**dict(row, verdict=verdict, error=error), tables=[], tags=[])
    tables = select(Comparison.experiment_id, Dataset.name).join(Comparison.dataset).order_by(Comparison.id)
    for owner, name in db.execute(tables.where(Comparison.experiment_id.in_(found))):
        found[owner].tables.append(name)
    tags = select(Tag.experiment_id, Tag.name).order_by(Tag.key)
    for owner, name in db.execute(tags.where(Tag.experiment_id.in_(found))):
        found[owner].tags.append(name)
    return [found[id] for id in ids if id in found]


@lru_cache(maxsize=4096)
def _verdict(stored: str | None, _language: str) -> VerdictView | None:
    """Putting verdicts into words is most of a list's cost, and the same ones are listed over and over."""
    return VerdictView.maybe(typed(Verdict, json.loads(stored)) if stored else None)


def scoreboards(db: Session, experiments: Sequence[FoundExperiment]) -> dict[int, Scoreboard | None]:
    """For each experiment on one table."""
    tasks = {each.id: TASKS[each.task] for each in experiments if len(each.tables) == 1}
    runs = map(FoundRun.of, db.execute(all_run_rows().where(Comparison.experiment_id.in_(tasks))))
    return {id: _scoreboard(tasks[id], own) for id, own in groupby(runs, lambda run: run.experiment_id)}


def _scoreboard(task: Task, runs: Iterable[FoundRun]) -> Scoreboard | None:
    """The methods from the best, by the first measure that all of them have."""
    baseline = task.baseline and task.baseline.algorithm
    finished = [run for run in runs if run.scores and run.algorithm != baseline]
    for measure in sorted(task.measures.values(), key=lambda each: each.guessing is None):
        means = [(run.label, mean) for run in finished if (mean := run.mean(measure.key)) is not None]
        if means and len(means) == len(finished):
            return measure, sorted(means, key=lambda each: -measure.sign * each[1])
    return None


@dataclass(frozen=True)
class Menus:
    """Each maps a filter's values to their names."""

    projects: dict[int, str]
    authors: dict[int, str]
    tags: dict[str, str]
    methods: dict[str, str]

    @classmethod
    def of(cls, db: Session, user: User) -> Self:
        mine = project_ids(user)
        projects = select(Project.id, Project.name).where(Project.id.in_(mine)).order_by(Project.name)
        colleagues = select(Membership.user_id).where(Membership.project_id.in_(mine))
        authors = select(User.id, User.name).where(User.id.in_(colleagues)).order_by(User.name_key)
        tags = (
            select(Tag.key, func.min(Tag.name))
            .join(Card, Card.experiment_id == Tag.experiment_id)
            .where(Card.project_id.in_(mine), ~Card.trashed)
            .group_by(Tag.key)
            .order_by(Tag.key)
        )
        methods = sorted((say(entry.title), entry.key) for entry in catalogue.entries())
        return cls(
            projects=dict(db.execute(projects).all()),
            authors=dict(db.execute(authors).all()),
            tags=dict(db.execute(tags).all()),
            methods={key: title for title, key in methods},
        )
