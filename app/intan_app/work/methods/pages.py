from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan.catalogue.entry import Role
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.methods import api

router = APIRouter()


@router.get("/methods")
def methods(request: Request, user: CurrentUser) -> HTMLResponse:
    return render(request, "methods/methods.html", methods=api.list_algorithms(user).items)


@router.get("/methods/{key}")
def method(request: Request, key: str, user: CurrentUser, task: Role | None = None) -> HTMLResponse:
    return render(request, "methods/method.html", method=api.get_algorithm(key, user, task))
