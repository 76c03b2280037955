import unicodedata

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, declared_attr, mapped_column, relationship, validates

from intan.evaluation.plan import TaskName
from intan.evaluation.results import Conclusion
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Base, CreatedAt, Json, Record
from intan_app.team.accounts.models import User
from intan_app.team.projects.models import InProject, PartOfItem
from intan_app.work.experiments.models import Experiment

IN_BYTE_ORDER = Text().with_variant(Text(collation="C"), "postgresql")


def folded(text: str) -> str:
    """Without letter case, or the dots over ё that Russians type as they please."""
    return unicodedata.normalize("NFKC", text).casefold().replace("ё", "е")


def searchable(text: str) -> str:
    """Done here, since neither database knows the letter case of every language."""
    return " ".join(folded(text).split())


class Card(Base):
    """What an experiment is found by. The rows are short, so that a filter can read them all."""

    __tablename__ = "history_cards"

    experiment_id: Mapped[int] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    )
    project_id: Mapped[int]
    author_id: Mapped[int | None]
    trashed: Mapped[bool]
    task: Mapped[TaskName] = mapped_column(Text)
    status: Mapped[str]
    verdict: Mapped[str | None]
    name_key: Mapped[str] = mapped_column(index=True)
    methods: Mapped[str]  # Catalogue keys, each between spaces.
    words: Mapped[str]  # A searchable line for each text, so that no phrase spans two.
    layout: Mapped[int]


class Fragment(Base):
    """A part of a word on a card."""

    __tablename__ = "history_fragments"

    text: Mapped[str] = mapped_column(IN_BYTE_ORDER, primary_key=True)
    experiment_id: Mapped[int] = mapped_column(
        ForeignKey("history_cards.experiment_id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Tag(Base):
    __tablename__ = "tags"

    experiment_id: Mapped[int] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True, index=True)
    name: Mapped[str]


class Star(Base):
    __tablename__ = "stars"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    experiment_id: Mapped[int] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Remark(PartOfItem, Record):
    """Something that a member attached to an experiment."""

    __abstract__ = True

    experiment_id: Mapped[int] = mapped_column(ForeignKey("experiments.id", ondelete="CASCADE"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    @declared_attr
    def experiment(cls) -> Mapped[Experiment]:
        return relationship(Experiment)

    @declared_attr
    def author(cls) -> Mapped[User]:
        return relationship(User)

    @property
    def item(self) -> InProject:
        return self.experiment


class Comment(Remark):
    __tablename__ = "comments"

    text: Mapped[str]
    words: Mapped[str]  # Not on the card, which each comment would otherwise write anew.

    @validates("text")
    def _keep_words(self, _name: str, text: str) -> str:
        self.words = searchable(text)
        return text


class Share(Remark):
    """A link at which anyone may read the experiment's report."""

    __tablename__ = "shares"

    token_hash: Mapped[str] = mapped_column(unique=True)


class Contrast(Worked, Record):
    """Tests between runs of several experiments that met the same splits."""

    __tablename__ = "contrasts"

    first_run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    run_ids: Mapped[list[int]] = mapped_column(Json(list[int]))
    conclusion: Mapped[Conclusion | None] = mapped_column(Json(Conclusion))
