"""Experiments as the history lists them, and what its filters offer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from sqlalchemy import Text, func, select, type_coerce
from sqlalchemy.orm import Session

from algorithms import catalogue
from algorithms.evaluation.results import Verdict
from app.accounts.models import User
from app.datasets.models import Dataset
from app.experiments.models import Comparison, Experiment
from app.experiments.schemas import VerdictView
from app.history.models import Card, Comment, Star, Tag
from app.history.schemas import FoundExperiment
from app.i18n import reader, say
from app.projects.models import Membership, Project
from app.projects.service import project_ids
from app.store.base import typed
from app.web.schemas import MessageView


def described(db: Session, user_id: int, ids: Sequence[int]) -> list[FoundExperiment]:
    """In the order of ``ids``, which the caller has checked that the user may see."""
    plain = (Experiment.id, Experiment.project_id, Experiment.name, Experiment.task, Experiment.status)
    rows = select(
        *plain,
        Experiment.created_at,
        Experiment.error,
        User.name.label("author"),
        type_coerce(Experiment.verdict, Text).label("verdict"),
    ).outerjoin(Experiment.author)
    found, language = {}, reader.get().code
    for row in db.execute(rows.where(Experiment.id.in_(ids))).mappings():
        said = {"verdict": _verdict(row["verdict"], language), "error": MessageView.maybe(row["error"])}
        found[row["id"]] = FoundExperiment(**{**row, **said}, tables=[], tags=[])
    tables = select(Comparison.experiment_id, Dataset.name).join(Comparison.dataset).order_by(Comparison.id)
    for id, name in db.execute(tables.where(Comparison.experiment_id.in_(ids))):
        found[id].tables.append(name)
    tags = select(Tag.experiment_id, Tag.name).where(Tag.experiment_id.in_(ids))
    for id, name in db.execute(tags.order_by(Tag.experiment_id, Tag.key)):
        found[id].tags.append(name)
    for id in db.scalars(
        select(Star.experiment_id).where(Star.user_id == user_id, Star.experiment_id.in_(ids))
    ):
        found[id].starred = True
    comments = select(Comment.experiment_id, func.count()).group_by(Comment.experiment_id)
    for id, count in db.execute(comments.where(Comment.experiment_id.in_(ids))):
        found[id].comments = count
    return [found[id] for id in ids if id in found]


@lru_cache(maxsize=4096)
def _verdict(stored: str | None, _language: str) -> VerdictView | None:
    """Putting verdicts into words is most of a list's cost, and the same ones are listed over and over."""
    return VerdictView.maybe(typed(Verdict, json.loads(stored)) if stored else None)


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
