from fastapi import APIRouter

from intan import catalogue
from intan.catalogue.entry import Role
from intan_app.core.errors import NotFound
from intan_app.core.web.schemas import Listing
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.methods.schemas import MethodView

router = APIRouter(tags=["Methods"])


@router.get("/algorithms")
def list_algorithms(_user: CurrentUser) -> Listing[MethodView]:
    return Listing(items=[MethodView.of(entry) for entry in catalogue.entries()])


@router.get("/algorithms/{key}")
def get_algorithm(key: str, _user: CurrentUser, task: Role | None = None) -> MethodView:
    """``task`` chooses among the methods that share a key."""
    for entry in catalogue.entries(task):
        if entry.key == key:
            return MethodView.of(entry)
    raise NotFound
