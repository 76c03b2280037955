from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan_app.core.store.base import CreatedAt, Record

CredentialKind = Literal["session", "api"]
LinkPurpose = Literal["first_admin", "password"]


class User(Record):
    __tablename__ = "users"

    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)  # The name without its letter case.
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    disabled: Mapped[bool] = mapped_column(default=False)
    may_upload_code: Mapped[bool] = mapped_column(default=False)
    had_demo: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]


class Credential(Record):
    """A browser's sign-in or an API token. Only the hash of the secret is kept."""

    __tablename__ = "credentials"

    kind: Mapped[CredentialKind] = mapped_column(Text)
    token_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str] = mapped_column(default="")
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined")


class Link(Record):
    """A single-use link at which someone chooses a password."""

    __tablename__ = "links"

    purpose: Mapped[LinkPurpose] = mapped_column(Text)
    token_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    author_id: Mapped[int | None]  # The administrator who made it, unless a command did.
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship()
