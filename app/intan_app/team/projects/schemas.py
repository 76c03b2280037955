from datetime import datetime
from typing import Self

from pydantic import BaseModel

from intan_app.core.web.dependencies import Name
from intan_app.core.web.schemas import Body, RowView
from intan_app.team.accounts.schemas import Secret
from intan_app.team.projects.models import Invitation, Membership, Role


class NewProject(Body, example={"name": "Pilot study"}):
    name: Name


class GivenRole(Body, example={"role": "viewer"}):
    role: Role = "editor"


class NewMember(GivenRole, example={"name": "ann", "role": "editor"}):
    name: Name


class Acceptance(Body, example={"token": "END_OF_THE_LINK"}):
    token: Secret


class SignUp(Acceptance, example={"token": "END_OF_THE_LINK", "name": "ann", "password": "PASSWORD"}):
    name: Name
    password: Secret


class MemberView(BaseModel):
    user_id: int
    name: str
    role: Role
    disabled: bool

    @classmethod
    def of(cls, membership: Membership) -> Self:
        user = membership.user
        return cls(user_id=user.id, name=user.name, role=membership.role, disabled=user.disabled)


class InvitationView(RowView):
    id: int
    author: str
    role: Role | None
    expires_at: datetime
    link: str | None  # Only in the reply that creates it.


class ProjectView(RowView):
    id: int
    name: str
    role: Role | None
    is_demo: bool
    created_at: datetime


def invitation_view(invitation: Invitation, link: str | None = None) -> InvitationView:
    return InvitationView.of(invitation, role=invitation.role if invitation.project_id else None, link=link)
