from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts import api, service
from intan_app.team.accounts.identity import CurrentUser

router = APIRouter()


@router.get("/sign-in")
def sign_in(request: Request, next: str = "/") -> HTMLResponse:
    return render(request, "accounts/sign_in.html", next=next)


@router.get("/welcome/{token}")
def welcome(request: Request, token: str, db: Db) -> HTMLResponse:
    link = service.open_link(db, token)
    return render(
        request, "accounts/welcome.html", token=token, link=link, shortest=service.SHORTEST_PASSWORD
    )


@router.get("/account")
def account(request: Request, user: CurrentUser, paging: Paging, db: Db) -> HTMLResponse:
    return render(request, "accounts/account.html", tokens=api.list_tokens(user, paging, db))
