"""What an administrator does with accounts."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from sqlalchemy import select

from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, PathId, full_link
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts import service
from intan_app.team.accounts.identity import Admin
from intan_app.team.accounts.models import User
from intan_app.team.accounts.schemas import LinkView, UserChange, UserView

router = APIRouter(tags=["Administration"])


def _managed(id: PathId, _admin: Admin, db: Db) -> User:
    user = db.get(User, id)
    if user is None:
        raise NotFound
    return user


ManagedUser = Annotated[User, Depends(_managed)]


@router.get("/users")
def list_users(_admin: Admin, paging: Paging, db: Db) -> Listing[UserView]:
    """List the server's users."""
    return paging.list(db, select(User), UserView.of)


@router.patch("/users/{id}")
def change_user(user: ManagedUser, body: UserChange, db: Db) -> UserView:
    """Change a user's rights, or disable them. That ends their tokens and links for good."""
    service.change_rights(db, user, body.model_dump(exclude_none=True))
    return UserView.of(user)


@router.post("/users/{id}/password-link", status_code=201)
def make_password_link(user: ManagedUser, admin: Admin, request: Request, db: Db) -> LinkView:
    """Make a link at which the user chooses a new password. Using it revokes their tokens and links."""
    return LinkView(link=full_link(request, service.issue_link(db, "password", user, admin)))
