from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from sqlalchemy import select

from intan.messages import Refusal, phrase
from intan_app.core.errors import NotFound, NotSignedIn
from intan_app.core.web.dependencies import Db, PathId, full_link
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts import service
from intan_app.team.accounts.identity import SESSION_COOKIE, Admin, CurrentUser, identify, start_session
from intan_app.team.accounts.models import Credential, User
from intan_app.team.accounts.schemas import (
    LinkView,
    NewToken,
    PasswordChange,
    SignIn,
    TokenView,
    UserChange,
    UserView,
    Welcome,
)

router = APIRouter()

WRONG_CURRENT_PASSWORD = phrase("wrong_current_password", "That is not your current password.")


@router.post("/session", tags=["Accounts"])
def sign_in(body: SignIn, request: Request, response: Response, db: Db) -> UserView:
    """Sign a browser in with a password. Programs send an API token instead."""
    user = service.check_password(db, body.name, body.password, _address(request))
    start_session(request, response, db, user)
    return UserView.of(user)


@router.delete("/session", status_code=204, tags=["Accounts"])
def sign_out(_user: CurrentUser, request: Request, response: Response, db: Db) -> None:
    """Sign this browser out."""
    if (credential := identify(request, db)) and credential.kind == "session":
        db.delete(credential)
        response.delete_cookie(SESSION_COOKIE)


@router.post("/welcome", tags=["Accounts"])
def use_link(body: Welcome, request: Request, response: Response, db: Db) -> UserView:
    """Choose a password with a single-use link's token, and sign in."""
    user = service.use_link(db, body.token, body.name or "", body.password)
    start_session(request, response, db, user)
    return UserView.of(user)


@router.get("/me", tags=["Accounts"])
def get_me(user: CurrentUser) -> UserView:
    """Get the user whom the token belongs to."""
    return UserView.of(user)


@router.post("/me/password", status_code=204, tags=["Accounts"])
def change_password(
    body: PasswordChange, user: CurrentUser, request: Request, response: Response, db: Db
) -> None:
    """Change your password. Other browsers are signed out; API tokens go on working."""
    try:
        service.check_password(db, user.name, body.current, _address(request))
    except NotSignedIn:
        raise Refusal(WRONG_CURRENT_PASSWORD(), "current") from None
    service.set_password(db, user, body.password)
    start_session(request, response, db, user)


@router.get("/tokens", tags=["Accounts"])
def list_tokens(user: CurrentUser, paging: Paging, db: Db) -> Listing[TokenView]:
    """List your API tokens, without their secrets."""
    return paging.list(db, select(Credential).filter_by(user_id=user.id, kind="api"), TokenView.of)


@router.post("/tokens", status_code=201, tags=["Accounts"])
def create_token(body: NewToken, user: CurrentUser, db: Db) -> TokenView:
    """Make an API token. Only this reply shows it."""
    credential, token = service.issue_credential(db, user, "api", body.name)
    return TokenView.of(credential, token=token)


@router.delete("/tokens/{id}", status_code=204, tags=["Accounts"])
def revoke_token(id: PathId, user: CurrentUser, db: Db) -> None:
    """Revoke one of your API tokens."""
    credential = db.scalar(select(Credential).filter_by(id=id, user_id=user.id, kind="api"))
    if credential is None:
        raise NotFound
    db.delete(credential)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _managed(id: PathId, _admin: Admin, db: Db) -> User:
    user = db.get(User, id)
    if user is None:
        raise NotFound
    return user


ManagedUser = Annotated[User, Depends(_managed)]


@router.get("/users", tags=["Administration"])
def list_users(_admin: Admin, paging: Paging, db: Db) -> Listing[UserView]:
    """List the server's users."""
    return paging.list(db, select(User), UserView.of)


@router.patch("/users/{id}", tags=["Administration"])
def change_user(user: ManagedUser, body: UserChange, db: Db) -> UserView:
    """Change a user's rights, or disable them. That ends their tokens and links for good."""
    service.change_rights(db, user, body.model_dump(exclude_none=True))
    return UserView.of(user)


@router.post("/users/{id}/password-link", status_code=201, tags=["Administration"])
def make_password_link(user: ManagedUser, admin: Admin, request: Request, db: Db) -> LinkView:
    """Make a link at which the user chooses a new password. Using it revokes their tokens and links."""
    return LinkView(link=full_link(request, service.issue_link(db, "password", user, admin)))
