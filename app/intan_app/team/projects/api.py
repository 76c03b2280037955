from datetime import datetime
from typing import Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from sqlalchemy import select

from intan.messages import Refusal, phrase
from intan_app.core.errors import Forbidden, NotFound
from intan_app.core.jobs.service import lock_project
from intan_app.core.store.base import now
from intan_app.core.web.dependencies import Db, Name, PathId, full_link
from intan_app.core.web.schemas import Body, Listing, Paging, RowView
from intan_app.team.accounts import service as accounts
from intan_app.team.accounts.identity import Admin, CurrentUser, start_session
from intan_app.team.accounts.schemas import Secret, UserView
from intan_app.team.projects import service
from intan_app.team.projects.access import OwnedProject, ViewableProject
from intan_app.team.projects.models import Invitation, Membership, Project, Role
from intan_app.team.projects.receipts import Once

router = APIRouter(tags=["Projects"])

NOT_A_USER = phrase("not_a_user", "There is no user named {name:q}. An administrator can invite them.")
FOR_USERS_ONLY = phrase(
    "invitation_for_users_only",
    "This invitation is for someone with an account. Ask an administrator for one.",
)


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


@router.get("/projects")
def list_projects(user: CurrentUser, paging: Paging, db: Db) -> Listing[ProjectView]:
    """List your projects."""
    mine = select(Project).where(Project.id.in_(service.project_ids(user)))
    return paging.list(db, mine, lambda project: get_project(project, user, db))


@router.post("/projects", status_code=201)
def create_project(body: NewProject, user: CurrentUser, db: Db, once: Once) -> ProjectView:
    """Make a project, with you as its owner."""
    return get_project(once(Project, lambda: service.create(db, body.name, user)), user, db)


@router.get("/projects/{id}")
def get_project(project: ViewableProject, user: CurrentUser, db: Db) -> ProjectView:
    """Get a project, with your role in it."""
    return ProjectView.of(project, role=service.role_of(db, user, project.id))


@router.patch("/projects/{id}")
def rename_project(project: OwnedProject, body: NewProject) -> ProjectView:
    """Rename a project."""
    project.name = body.name
    return ProjectView.of(project, role="owner")


@router.delete("/projects/{id}", status_code=204)
def delete_project(project: OwnedProject, db: Db) -> None:
    """Delete an empty project. Its contents must pass through the trash first."""
    service.remove(db, project)


@router.get("/projects/{id}/members")
def list_members(project: ViewableProject, db: Db) -> Listing[MemberView]:
    """List a project's members and their roles."""
    return Listing(items=[MemberView.of(each) for each in service.members_of(db, project)])


@router.post("/projects/{id}/members", status_code=201)
def add_member(project: OwnedProject, body: NewMember, db: Db) -> MemberView:
    """Add a user to the project, by name."""
    user = accounts.user_named(db, body.name)
    if user is None:
        raise Refusal(NOT_A_USER(name=body.name), "name")
    return MemberView.of(service.admit(db, project, user, body.role))


@router.patch("/projects/{id}/members/{user_id}")
def change_role(project: OwnedProject, user_id: PathId, body: GivenRole, db: Db) -> MemberView:
    """Change a member's role. Links that only the former role could make stop working."""
    return MemberView.of(service.change_role(db, project, user_id, body.role))


@router.delete("/projects/{id}/members/{user_id}", status_code=204)
def remove_member(project: OwnedProject, user_id: PathId, db: Db) -> None:
    """Remove a member. The invitations and report links that they made there stop working."""
    service.change_role(db, project, user_id, None)


@router.post("/projects/{id}/leave", status_code=204)
def leave_project(project: ViewableProject, user: CurrentUser, db: Db) -> None:
    """Leave a project. Its last owner cannot."""
    lock_project(db, project.id)
    service.change_role(db, project, user.id, None)


@router.get("/projects/{id}/invitations")
def list_invitations(project: OwnedProject, paging: Paging, db: Db) -> Listing[InvitationView]:
    """List the project's unused invitations."""
    current = select(Invitation).where(Invitation.project_id == project.id, Invitation.expires_at > now())
    return paging.list(db, current, invitation_view)


@router.post("/projects/{id}/invitations", status_code=201)
def invite_to_project(
    project: OwnedProject, body: GivenRole, user: CurrentUser, request: Request, db: Db
) -> InvitationView:
    """Make a single-use link into the project. An administrator's also lets a newcomer sign up."""
    invitation, path = service.invite(db, user, project, body.role)
    return invitation_view(invitation, full_link(request, path))


@router.get("/invitations")
def list_server_invitations(_admin: Admin, paging: Paging, db: Db) -> Listing[InvitationView]:
    """List the unused invitations to the server."""
    current = select(Invitation).where(Invitation.project_id.is_(None), Invitation.expires_at > now())
    return paging.list(db, current, invitation_view)


@router.post("/invitations", status_code=201)
def invite_to_server(admin: Admin, request: Request, db: Db) -> InvitationView:
    """Make a single-use link at which a newcomer makes an account."""
    invitation, path = service.invite(db, admin, None)
    return invitation_view(invitation, full_link(request, path))


@router.delete("/invitations/{id}", status_code=204)
def revoke_invitation(id: PathId, user: CurrentUser, db: Db) -> None:
    """Revoke an invitation."""
    invitation = db.get(Invitation, id)
    if invitation is None or not (invitation.project_id or user.is_admin):
        raise NotFound
    if invitation.project_id:
        service.load(db, user, Project, invitation.project_id, "owner")
    db.delete(invitation)


@router.post("/join", status_code=204)
def accept_invitation(body: Acceptance, user: CurrentUser, db: Db) -> None:
    """Join a project with an invitation's token."""
    service.accept(db, service.open_invitation(db, body.token), user)


@router.post("/sign-up", status_code=201)
def sign_up(body: SignUp, request: Request, response: Response, db: Db) -> UserView:
    """Make an account with the token of an administrator's invitation, and sign in."""
    invitation = service.open_invitation(db, body.token)
    if not invitation.author.is_admin:
        raise Forbidden(FOR_USERS_ONLY())
    user = accounts.add_user(db, body.name)
    accounts.set_password(db, user, body.password)
    service.accept(db, invitation, user)
    start_session(request, response, db, user)
    return UserView.of(user)
