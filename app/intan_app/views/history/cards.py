"""Keeps each experiment's card true, in the very transaction that changes the experiment.

Fragments index the parts of a card's words, so that a rare word is found without reading every card. They
only narrow a search. Neither database has a substring index that needs no extension and that a backup could
carry to the other.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from sqlalchemy import delete, event, insert, inspect, select
from sqlalchemy.orm import Session

from intan import catalogue, i18n
from intan_app.views.history.models import Card, Fragment, Tag, folded, searchable
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison, Experiment, Run

LAYOUT = 2  # Raise it when cards come to hold something else, and they are all written anew.
SORTED_LETTERS = 100
STALE = "stale_cards"

LETTERS = 8
MOST_WHEN_RARE = 500
LAST_LETTER = "\U0010ffff"


def methods_named(word: str) -> list[str]:
    """The methods whose key, or name in any language, holds the folded word. Cards keep only the keys."""
    return [key for key, names in _method_names().items() if word in names]


@cache
def _method_names() -> dict[str, str]:
    languages = [i18n.language(code) for code in i18n.LANGUAGES]
    names: dict[str, list[str]] = {}
    for entry in catalogue.entries():
        names.setdefault(entry.key, [entry.key]).extend(language.say(entry.title) for language in languages)
    return {key: folded(" ".join(each)) for key, each in names.items()}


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
        words="\n".join(dict.fromkeys(map(searchable, texts))),
        layout=LAYOUT,
    )
    earlier = db.get(Card, experiment.id)
    reworded = earlier is None or (earlier.words, earlier.methods) != (card.words, card.methods)
    db.merge(card)
    if reworded:
        _rewrite_fragments(db, card)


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


def fragments_of(words: str, methods: str) -> set[str]:
    """What follows each letter of each word, and each method's key after a space, which no word has."""
    tails = {word[start : start + LETTERS] for word in words.split() for start in range(len(word))}
    return tails | {f" {key}" for key in methods.split()}


def _rewrite_fragments(db: Session, card: Card) -> None:
    db.execute(delete(Fragment).filter_by(experiment_id=card.experiment_id))
    texts = fragments_of(card.words, card.methods)
    db.execute(insert(Fragment), [{"text": text, "experiment_id": card.experiment_id} for text in texts])


def few_holders(db: Session, word: str, methods: Collection[str]) -> Sequence[int] | None:
    """The experiments that may have the word or phrase, or one of the methods; ``None`` if many do."""
    start, keys = max(word.split(), key=len)[:LETTERS], [f" {key}" for key in methods]
    holders = select(Fragment.experiment_id).order_by(Fragment.text).limit(MOST_WHEN_RARE + 1)
    ids = list(db.scalars(holders.where(Fragment.text >= start, Fragment.text <= start + LAST_LETTER)))
    if keys and len(ids) <= MOST_WHEN_RARE:
        ids += db.scalars(holders.where(Fragment.text.in_(keys)))
    return ids if len(ids) <= MOST_WHEN_RARE else None
