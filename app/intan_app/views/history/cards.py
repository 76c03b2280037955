"""Keeps each experiment's card true, in the very transaction that changes the experiment."""

import unicodedata
from functools import cache
from typing import Any

from sqlalchemy import event, inspect, select
from sqlalchemy.orm import Session

from intan import catalogue, i18n
from intan_app.views.history import fragments
from intan_app.views.history.models import Card, Tag
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison, Experiment, Run

SORTED_LETTERS = 100
STALE = "stale_cards"


def folded(text: str) -> str:
    """Without letter case, or the dots over ё that Russians type as they please."""
    return unicodedata.normalize("NFKC", text).casefold().replace("ё", "е")


def methods_named(word: str) -> list[str]:
    """The methods whose key, or name in any language, holds the folded word. Cards keep only the keys."""
    return [key for key, names in _method_names().items() if word in names]


@cache
def _method_names() -> dict[str, str]:
    languages = [i18n.language(code) for code in i18n.LANGUAGES]
    return {
        entry.key: folded(" ".join([entry.key, *(language.say(entry.title) for language in languages)]))
        for entry in catalogue.entries()
    }


def write(db: Session, experiment: Experiment) -> None:
    candidates = experiment.candidates
    steps = [step for each in candidates for step in (each, each.selector, each.imputer) if step]
    keys = sorted({step.algorithm for step in steps})
    own = [step.upload.title for step in steps if step.upload]
    texts = [
        experiment.name,
        experiment.note,
        *(comparison.dataset.name for comparison in experiment.comparisons),
        *db.scalars(select(Tag.name).filter_by(experiment_id=experiment.id)),
        *(candidate.label or "" for candidate in candidates),
        *(i18n.language(code).say(title) for title in own for code in i18n.LANGUAGES),
    ]
    card = Card(
        experiment_id=experiment.id,
        project_id=experiment.project_id,
        author_id=experiment.author_id,
        trashed=experiment.trashed_at is not None,
        task=experiment.task,
        status=experiment.status,
        verdict=experiment.verdict.kind if experiment.verdict else None,
        name_key=folded(experiment.name)[:SORTED_LETTERS],
        methods=f" {' '.join(keys)} ",
        words=" ".join(dict.fromkeys(folded(" ".join(texts)).split())),
    )
    earlier = db.get(Card, experiment.id)
    reworded = earlier is None or (earlier.words, earlier.methods) != (card.words, card.methods)
    db.merge(card)
    if reworded:
        fragments.rewrite(db, card)


@event.listens_for(Session, "after_flush")
def _note_changes(db: Session, _flush: Any) -> None:
    stale = db.info.setdefault(STALE, set())
    for row in (*db.new, *db.dirty, *db.deleted):
        if isinstance(row, Experiment):
            stale.add(row.id)
        elif isinstance(row, Tag):
            stale.add(row.experiment_id)
        elif isinstance(row, Run) and row in db.new:
            stale.add(row.comparison.experiment_id)
        elif isinstance(row, Dataset) and inspect(row).attrs.name.history.deleted:
            stale.update(db.scalars(select(Comparison.experiment_id).filter_by(dataset_id=row.id)))


@event.listens_for(Session, "before_commit")
def _rewrite_stale(db: Session) -> None:
    db.flush()
    for experiment_id in sorted(db.info.pop(STALE, ())):
        if experiment := db.get(Experiment, experiment_id):
            write(db, experiment)
