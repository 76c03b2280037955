"""Who is asking: by API token, or by a browser's cookie with its CSRF token."""

import secrets
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.security import HTTPBearer
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan_app.core.errors import CROSS_SITE, SIGN_IN_FIRST, Forbidden, NotSignedIn
from intan_app.core.settings import settings
from intan_app.core.web.dependencies import SAFE_METHODS, Db
from intan_app.team.accounts import service
from intan_app.team.accounts.models import Credential, User
from intan_app.team.accounts.schemas import UserView

SESSION_COOKIE = "intan_session"

ADMINS_ONLY = phrase("admins_only", "Only an administrator may do this.")


def identify(request: Request, db: Session) -> Credential | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return service.credential_for(db, token.strip(), "api")
    if cookie := request.cookies.get(SESSION_COOKIE):
        return service.credential_for(db, cookie, "session")
    return None


def csrf_token(session_token: str) -> str:
    """Known only to pages served to the holder of the session's cookie."""
    return service.hashed(f"csrf {session_token}")


def introduce(request: Request, credential: Credential) -> None:
    """Tell the page who is reading it."""
    request.state.me = UserView.of(credential.user)
    if credential.kind == "session":
        request.state.csrf_token = csrf_token(request.cookies[SESSION_COOKIE])


def start_session(request: Request, response: Response, db: Session, user: User) -> None:
    _, token = service.issue_credential(db, user, "session")
    secure = request.url.scheme == "https" or settings().address("").startswith("https:")
    life = int(service.SESSION_LIFE.total_seconds())
    response.set_cookie(SESSION_COOKIE, token, max_age=life, httponly=True, samesite="lax", secure=secure)


def _user(
    request: Request, db: Db, _documented: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> User:
    credential = identify(request, db)
    if credential is None:
        raise NotSignedIn(SIGN_IN_FIRST())
    introduce(request, credential)
    if credential.kind == "session" and request.method not in SAFE_METHODS:
        sent = request.headers.get("x-csrf-token", "").encode()
        if not secrets.compare_digest(sent, request.state.csrf_token.encode()):
            raise Forbidden(CROSS_SITE())
    return credential.user


CurrentUser = Annotated[User, Depends(_user)]


async def _admin(user: CurrentUser) -> User:
    if not user.is_admin:
        raise Forbidden(ADMINS_ONLY())
    return user


Admin = Annotated[User, Depends(_admin)]
