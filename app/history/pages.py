from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import CurrentUser
from app.history.api import list_experiments
from app.history.schemas import Search
from app.web.dependencies import Db
from app.web.templating import render

router = APIRouter()


@router.get("/history")
def history(request: Request, search: Annotated[Search, Query()], user: CurrentUser, db: Db) -> HTMLResponse:
    return render(request, "history/history.html", search=search, found=list_experiments(search, user, db))
