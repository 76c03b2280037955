"""Projects, who is in them, and the links that let others in."""

from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan_app.core.errors import Conflict, Forbidden, NotFound
from intan_app.core.feature import installed
from intan_app.core.jobs.models import Job
from intan_app.core.store.base import Record, added, now
from intan_app.team.accounts.models import User
from intan_app.team.accounts.service import LINK_LIFE, LINK_SPENT, Ending, end_access, hashed, new_token
from intan_app.team.projects.models import ROLES, InProject, Invitation, Membership, Project, Role

Loaded = TypeVar("Loaded", bound=Record)

VIEWERS_CANNOT = phrase("viewers_cannot", "You may view this project but not change it. Ask its owner.")
OWNERS_ONLY = phrase("owners_only", "Only the project's owner may do this.")
PROJECT_NOT_EMPTY = phrase(
    "project_not_empty",
    "Only an empty project can be deleted. Delete what it holds and empty its trash first.",
)

LAST_OWNER = phrase("last_owner", "A project needs an owner. Make another member its owner first.")


def create(db: Session, name: str, owner: User) -> Project:
    project = Project(name=name)
    db.add(Membership(user=owner, project=project, role="owner"))
    db.flush()
    return project


def create_personal(db: Session, user: User) -> None:
    create(db, user.name, user)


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
        raise Forbidden(OWNERS_ONLY() if role == "owner" else VIEWERS_CANNOT())
    return row


def remove(db: Session, project: Project) -> None:
    for drop in installed.drop_leftovers:
        drop(db, Job.project_id == project.id)
    db.execute(delete(Job).where(Job.project_id == project.id, Job.unreferenced()))
    if not db.scalar(select(Project.id).where(Project.id == project.id, Project.unreferenced())):
        raise Conflict(PROJECT_NOT_EMPTY())
    # A demo stays, with no members, or the next start might take the server for a new one.
    gone = delete(Membership).filter_by(project_id=project.id)
    db.execute(gone if project.is_demo else delete(Project).filter_by(id=project.id))


def tidy(db: Session) -> None:
    db.execute(delete(Invitation).where(Invitation.expires_at < now()))


def members_of(db: Session, project: Project) -> Sequence[Membership]:
    members = select(Membership).join(Membership.user).where(Membership.project_id == project.id)
    return db.scalars(members.order_by(User.name_key)).all()


def admit(db: Session, project: Project, user: User, role: Role) -> Membership:
    """Let the user in. One who is in already keeps the higher of the two roles."""
    membership = db.get(Membership, (user.id, project.id))
    if membership is None:
        membership = Membership(user=user, project=project, role=role)
        db.add(membership)
    membership.role = max(membership.role, role, key=ROLES.index)
    db.flush()
    return membership


def change_role(db: Session, project: Project, user_id: int, role: Role | None) -> Membership:
    """Give a member another role, or with ``None`` remove them."""
    members = members_of(db, project)
    membership = next((each for each in members if each.user_id == user_id), None)
    if membership is None:
        raise NotFound
    owners = [each for each in members if each.role == "owner" and not each.user.disabled]
    if role != "owner" and owners == [membership]:
        raise Conflict(LAST_OWNER())
    if role is None:
        db.delete(membership)
    else:
        membership.role = role
    end_access(db, membership.user, "role")
    return membership


def invite(
    db: Session, author: User, project: Project | None, role: Role = "viewer"
) -> tuple[Invitation, str]:
    token = new_token()
    invitation = Invitation(
        token_hash=hashed(token), author=author, project=project, role=role, expires_at=now() + LINK_LIFE
    )
    return added(db, invitation), f"/join/{token}"


def drop_invitations(db: Session, user: User, ending: Ending) -> None:
    made = delete(Invitation).filter_by(author_id=user.id)
    if ending == "role":  # Else they could let themselves back in.
        owned = project_ids(user).filter_by(role="owner")
        made = made.where(Invitation.project_id.is_not(None), Invitation.project_id.not_in(owned))
    db.execute(made)


def open_invitation(db: Session, token: str) -> Invitation:
    current = select(Invitation).where(Invitation.token_hash == hashed(token), Invitation.expires_at > now())
    invitation = db.scalar(current.with_for_update())
    if invitation is None or invitation.author.disabled:
        raise Forbidden(LINK_SPENT())
    return invitation


def accept(db: Session, invitation: Invitation, user: User) -> None:
    if invitation.project:
        admit(db, invitation.project, user, invitation.role)
    db.delete(invitation)
