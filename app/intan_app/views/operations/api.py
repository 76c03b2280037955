from fastapi import APIRouter
from pydantic import BaseModel

from intan_app.core.jobs import presence
from intan_app.core.web.dependencies import Db
from intan_app.team.accounts.identity import Admin, CurrentUser
from intan_app.views.operations.status import ServerStatus, server_status

router = APIRouter(tags=["Administration"])


class Workforce(BaseModel):
    any_alive: bool


@router.get("/status")
def get_status(_admin: Admin, db: Db) -> ServerStatus:
    return server_status(db)


@router.get("/workers")
def get_workforce(_user: CurrentUser, db: Db) -> Workforce:
    """Whether anything is there to run what is queued."""
    return Workforce(any_alive=presence.anyone_alive(db))
