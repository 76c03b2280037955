from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from intan_app.core.web.dependencies import Name
from intan_app.core.web.schemas import Body, RowView

Secret = Annotated[str, StringConstraints(max_length=1000)]


class SignIn(Body, example={"name": "ann", "password": "PASSWORD"}):
    name: Name
    password: Secret


class Welcome(Body, example={"token": "END_OF_THE_LINK", "password": "NEW_PASSWORD"}):
    token: Secret
    name: Name | None = None
    password: Secret


class NewToken(Body, example={"name": "Notebook"}):
    name: Name


class PasswordChange(Body, example={"current": "PASSWORD", "password": "NEW_PASSWORD"}):
    current: Secret
    password: Secret


class UserChange(Body, example={"may_upload_code": True}):
    is_admin: bool | None = None
    disabled: bool | None = None
    may_upload_code: bool | None = None


class LinkView(BaseModel):
    link: str


class UserView(RowView):
    id: int
    name: str
    is_admin: bool
    disabled: bool
    may_upload_code: bool


class TokenView(RowView):
    id: int
    name: str
    created_at: datetime
    token: str | None = None  # Only in the reply that creates it.
