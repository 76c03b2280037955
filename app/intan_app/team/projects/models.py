from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, declared_attr, mapped_column, relationship

from intan_app.core.store.base import Base, CreatedAt, Record
from intan_app.team.accounts.models import User

Role = Literal["viewer", "editor", "owner"]
ROLES: tuple[Role, ...] = ("viewer", "editor", "owner")  # Each may do all that those before it may.


class Project(Record):
    __tablename__ = "projects"

    name: Mapped[str]
    is_demo: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]

    @property
    def project_id(self) -> int:
        return self.id


class Membership(Base):
    __tablename__ = "memberships"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True)
    role: Mapped[Role] = mapped_column(Text)

    user: Mapped[User] = relationship()
    project: Mapped[Project] = relationship()


class Invitation(Record):
    """A single-use link into a project, onto the server, or both. Only its hash is kept."""

    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(unique=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    project_id: Mapped[int | None] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    role: Mapped[Role] = mapped_column(Text, default="viewer")
    expires_at: Mapped[datetime]

    author: Mapped[User] = relationship()
    project: Mapped[Project | None] = relationship()


class PartOfItem:
    """A row that is reached through the item that it belongs to, and is in the trash when that is."""

    @property
    def item(self) -> "InProject":
        raise NotImplementedError

    @property
    def project_id(self) -> int:
        return self.item.project_id

    @property
    def trashed_at(self) -> datetime | None:
        return self.item.trashed_at


class InProject(Record):
    """An item: something that a member made in a project, and that only its members can reach."""

    __abstract__ = True

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    created_at: Mapped[CreatedAt]
    trashed_at: Mapped[datetime | None]

    @declared_attr
    def project(cls) -> Mapped[Project]:
        return relationship(Project)

    @declared_attr
    def author(cls) -> Mapped[User | None]:
        return relationship(User)

    @property
    def author_name(self) -> str | None:
        return self.author.name if self.author else None
