from typing import Any, TypeVar

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from app.accounts.models import User
from app.errors import Forbidden, NotFound
from app.projects import phrases
from app.projects.models import ROLES, InProject, Membership, Project, Role
from app.store.base import Record

Loaded = TypeVar("Loaded", bound=Record)


def create(db: Session, name: str, owner: User) -> Project:
    project = Project(name=name)
    db.add(Membership(user=owner, project=project, role="owner"))
    db.flush()
    return project


def welcome(db: Session, user: User) -> None:
    """Give a new user a project of their own, and the first administrator the demo as well."""
    create(db, user.name, user)
    if user.is_admin:
        adopt_demo(db, user)


def adopt_demo(db: Session, admin: User) -> None:
    unowned = select(Project).where(Project.is_demo, ~exists().where(Membership.project_id == Project.id))
    db.add_all(Membership(user=admin, project=demo, role="owner") for demo in db.scalars(unowned).all())


def role_of(db: Session, user: User, project_id: int) -> Role | None:
    membership = db.get(Membership, (user.id, project_id))
    return membership.role if membership else None


def project_ids(user: User) -> Select[Any]:
    return select(Membership.project_id).filter_by(user_id=user.id)


def visible(model: type[InProject], user: User, project_id: int | None = None) -> Select[Any]:
    """The rows of ``model`` in the user's projects, or in one of them, less those in the trash."""
    query = select(model).where(model.project_id.in_(project_ids(user)), model.trashed_at.is_(None))
    return query if project_id is None else query.where(model.project_id == project_id)


def load(db: Session, user: User, model: type[Loaded], id: int, role: Role = "viewer") -> Loaded:
    """The only way from an id in a request to a row, which must have a ``project_id``.

    To an outsider, another project's row does not exist.
    """
    row: Any = db.get(model, id)
    held = role_of(db, user, row.project_id) if row else None
    if held is None or getattr(row, "trashed_at", None):
        raise NotFound
    if ROLES.index(held) < ROLES.index(role):
        raise Forbidden(phrases.OWNERS_ONLY() if role == "owner" else phrases.VIEWERS_CANNOT())
    return row
