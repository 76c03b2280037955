from datetime import datetime
from typing import Self

from pydantic import BaseModel

from intan_app.core.web.dependencies import Name
from intan_app.core.web.schemas import Body
from intan_app.team.accounts.schemas import Secret
from intan_app.team.projects.models import Invitation, Membership, Project, Role


class NewProject(Body):
    name: Name


class GivenRole(Body):
    role: Role = "editor"


class NewMember(GivenRole):
    name: Name


class Acceptance(Body):
    token: Secret


class SignUp(Acceptance):
    name: Name
    password: Secret


class MemberView(BaseModel):
    user_id: int
    name: str
    role: Role

    @classmethod
    def of(cls, membership: Membership) -> Self:
        return cls(user_id=membership.user_id, name=membership.user.name, role=membership.role)


class InvitationView(BaseModel):
    id: int
    author: str
    role: Role | None
    expires_at: datetime
    link: str | None  # Only in the reply that creates it.

    @classmethod
    def of(cls, invitation: Invitation, link: str | None = None) -> Self:
        role = invitation.role if invitation.project_id else None
        return cls(
            id=invitation.id,
            author=invitation.author.name,
            role=role,
            expires_at=invitation.expires_at,
            link=link,
        )


class ProjectView(BaseModel):
    id: int
    name: str
    role: Role | None
    is_demo: bool
    created_at: datetime

    @classmethod
    def of(cls, project: Project, role: Role | None) -> Self:
        return cls(
            id=project.id,
            name=project.name,
            role=role,
            is_demo=project.is_demo,
            created_at=project.created_at,
        )
