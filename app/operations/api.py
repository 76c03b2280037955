from fastapi import APIRouter
from pydantic import BaseModel

from app.accounts.identity import Admin, CurrentUser
from app.jobs import presence
from app.operations.status import ServerStatus, server_status
from app.web.dependencies import Db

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
