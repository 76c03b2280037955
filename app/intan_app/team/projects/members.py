"""Who is in a project, and the links that let others in."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan_app.core.errors import Conflict, Forbidden, NotFound
from intan_app.core.store.base import now
from intan_app.team.accounts.models import User
from intan_app.team.accounts.service import LINK_LIFE, LINK_SPENT
from intan_app.team.accounts.tokens import hashed, new_token
from intan_app.team.projects.models import ROLES, Invitation, Membership, Project, Role

LAST_OWNER = phrase("last_owner", "A project needs an owner. Make another member its owner first.")


def of_project(db: Session, project: Project) -> Sequence[Membership]:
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


def change(db: Session, project: Project, user_id: int, role: Role | None) -> Membership:
    """Give a member another role, or with ``None`` remove them."""
    members = of_project(db, project)
    membership = next((each for each in members if each.user_id == user_id), None)
    if membership is None:
        raise NotFound
    if role != "owner":
        if not any(each.role == "owner" and each is not membership for each in members):
            raise Conflict(LAST_OWNER())
        # Else they could let themselves back in.
        db.execute(delete(Invitation).filter_by(project_id=project.id, author_id=user_id))
    if role is None:
        db.delete(membership)
    else:
        membership.role = role
    return membership


def invite(
    db: Session, author: User, project: Project | None, role: Role = "viewer"
) -> tuple[Invitation, str]:
    token = new_token()
    invitation = Invitation(
        token_hash=hashed(token), author=author, project=project, role=role, expires_at=now() + LINK_LIFE
    )
    db.add(invitation)
    db.flush()
    return invitation, f"/join/{token}"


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
