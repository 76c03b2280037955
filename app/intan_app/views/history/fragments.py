"""An index of the parts of words, so that a rare word is found without reading every card.

It only narrows a search: the cards still decide what matches. Neither database has a substring index
that needs no extension and that a backup could carry to the other.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from intan_app.views.history.models import Card, Fragment

LETTERS = 8
MOST_WHEN_RARE = 500
LAST_LETTER = "\U0010ffff"


def of_card(words: str, methods: str) -> set[str]:
    """What follows each letter of each word, and each method's key after a space, which no word has."""
    tails = {word[start : start + LETTERS] for word in words.split() for start in range(len(word))}
    return tails | {f" {key}" for key in methods.split()}


def rewrite(db: Session, card: Card) -> None:
    db.execute(delete(Fragment).filter_by(experiment_id=card.experiment_id))
    texts = of_card(card.words, card.methods)
    db.execute(insert(Fragment), [{"text": text, "experiment_id": card.experiment_id} for text in texts])


def few_holders(db: Session, word: str, methods: Collection[str]) -> Sequence[int] | None:
    """The experiments that may have the word or one of the methods, or ``None`` if there are many."""
    start, keys = word[:LETTERS], [f" {key}" for key in methods]
    holders = select(Fragment.experiment_id).order_by(Fragment.text).limit(MOST_WHEN_RARE + 1)
    ids = list(db.scalars(holders.where(Fragment.text >= start, Fragment.text <= start + LAST_LETTER)))
    if keys and len(ids) <= MOST_WHEN_RARE:
        ids += db.scalars(holders.where(Fragment.text.in_(keys)))
    return ids if len(ids) <= MOST_WHEN_RARE else None
