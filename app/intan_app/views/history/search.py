"""Find experiments, and their runs, by their cards."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    Text,
    case,
    or_,
    select,
    tuple_,
    type_coerce,
)
from sqlalchemy.orm import Session, aliased

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from intan_app.team.accounts.models import User
from intan_app.team.projects.service import project_ids, role_of
from intan_app.views.history.cards import MOST_WHEN_RARE, few_holders, methods_named
from intan_app.views.history.models import Card, Comment, Star, Tag, folded, searchable
from intan_app.views.history.schemas import Filters, Search
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison, Experiment, Run

QUOTES = '"“”„«»'
TERM = re.compile(f"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]|([^{QUOTES} ]+)")  # A quoted phrase, or a word.


def all_run_rows() -> Select[*tuple[Any, ...]]:
    """What ``FoundRun`` is made of."""
    is_spread = (Job.status == "queued") & Run.parts.any()  # Its own job waits while its parts run.
    return (
        select(
            *(Run.id, Comparison.experiment_id, Experiment.name, Comparison.dataset_id),
            *(case((is_spread, "running"), else_=Job.status), Job.created_at),
            *(type_coerce(Run.candidate, Text), type_coerce(Run.summary, Text)),
        )
        .join_from(Comparison, Comparison.experiment)
        .join(Comparison.runs)
        .join(Run.job)
        .order_by(Comparison.experiment_id.desc(), Run.id.desc())
    )


def experiment_ids(db: Session, user: User, search: Search) -> Sequence[int]:
    """A page of them, and one more if there is another page."""
    query, id = _matching(db, user, search), Card.experiment_id
    if search.sort == "name":
        query = query.order_by(Card.name_key, id)
        if search.cursor is not None:
            last = db.get(Card, search.cursor)
            name_key = last.name_key if last and role_of(db, user, last.project_id) else ""
            query = query.where(tuple_(Card.name_key, id) > (name_key, search.cursor))
    else:
        newest = search.sort == "newest"
        query = query.order_by(id.desc() if newest else id)
        if search.cursor is not None:
            query = query.where(id < search.cursor if newest else id > search.cursor)
    return db.scalars(query.limit(search.limit + 1)).all()


def run_rows(db: Session, user: User, search: Filters) -> Sequence[Sequence[Any]]:
    """Likewise for runs, those of the newest experiments first. Their JSON is left as text."""
    cards, runs = _matching(db, user, search), all_run_rows()
    if search.method:
        runs = runs.where(_holds(type_coerce(Run.candidate, Text), f'"algorithm":"{search.method}"'))
    if search.dataset_id:
        runs = runs.where(Comparison.dataset_id.in_(readings_of(search.dataset_id)))
    if search.cursor is not None:
        last = db.scalar(
            select(Comparison.experiment_id).join(Comparison.runs).where(Run.id == search.cursor)
        )
        cards = cards.where(Card.experiment_id <= (last or 0))
        runs = runs.where(tuple_(Comparison.experiment_id, Run.id) < (last or 0, search.cursor))
    # Each experiment found has a run to show, but for the one at the cursor.
    found = db.scalars(cards.order_by(Card.experiment_id.desc()).limit(search.limit + 2)).all()
    return db.execute(runs.where(Comparison.experiment_id.in_(found)).limit(search.limit + 1)).all()


def readings_of(dataset_id: int) -> Select[Any]:
    """The project's tables that come from the same bytes as this one, however they were read or uploaded."""
    given, source = aliased(Dataset), aliased(Blob)
    origin = select(given.project_id, source.sha256).join(source, given.source_id == source.id)
    return (
        select(Dataset.id)
        .join(Dataset.source)
        .where(tuple_(Dataset.project_id, Blob.sha256).in_(origin.where(given.id == dataset_id)))
    )


def _matching(db: Session, user: User, search: Filters) -> Select[Any]:
    query = select(id := Card.experiment_id)
    terms = ((quoted or word).strip() for quoted, word in TERM.findall(searchable(search.q)))
    words = {term: methods_named(term) for term in terms if term}
    rare = (_few_holders(db, word, methods) for word, methods in words.items())
    if (few := next((ids for ids in rare if ids is not None), None)) is not None:
        query = query.where(id.in_(few))
    for word, methods in words.items():
        query = query.where(or_(_holds(Card.words, word), *map(_uses, methods), id.in_(_commented(word))))
    for name in ("project_id", "author_id", "task", "status", "verdict"):
        if value := getattr(search, name):
            query = query.where(getattr(Card, name) == value)
    if search.method:
        query = query.where(_uses(search.method))
    if search.tag:
        query = query.where(id.in_(select(Tag.experiment_id).filter_by(key=folded(search.tag))))
    if search.starred:
        query = query.where(id.in_(select(Star.experiment_id).filter_by(user_id=user.id)))
    if search.dataset_id:
        on_table = Comparison.dataset_id.in_(readings_of(search.dataset_id))
        query = query.where(id.in_(select(Comparison.experiment_id).where(on_table)))
    return query.where(Card.project_id.in_(project_ids(user)), ~Card.trashed)


def _few_holders(db: Session, word: str, methods: Sequence[str]) -> list[int] | None:
    if (ids := few_holders(db, word, methods)) is None:
        return None
    commented = db.scalars(_commented(word).distinct().limit(MOST_WHEN_RARE + 1)).all()
    return [*ids, *commented] if len(commented) <= MOST_WHEN_RARE else None


def _commented(word: str) -> Select[Any]:
    return select(Comment.experiment_id).where(_holds(Comment.words, word))


def _holds(column: SQLColumnExpression[str], text: str) -> ColumnElement[bool]:
    return column.contains(text, autoescape=True)


def _uses(method: str) -> ColumnElement[bool]:
    return _holds(Card.methods, f" {method} ")
