from typing import Annotated

from fastapi import APIRouter, Path

from intan import catalogue
from intan.catalogue.entry import Role
from intan_app.core.errors import NotFound
from intan_app.core.web.schemas import Listing
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.methods.schemas import MethodView

router = APIRouter(tags=["Methods"])


@router.get("/algorithms")
def list_algorithms(_user: CurrentUser) -> Listing[MethodView]:
    """List the catalogue's methods, with their keys and parameters."""
    return Listing(items=[MethodView.of(entry) for entry in catalogue.entries()])


@router.get("/algorithms/{key}")
def get_algorithm(
    key: Annotated[str, Path(examples=["fris_stolp"])], _user: CurrentUser, task: Role | None = None
) -> MethodView:
    """Get one method of the catalogue. `task` chooses among those that share a key."""
    for entry in catalogue.entries(task):
        if entry.key == key:
            return MethodView.of(entry)
    raise NotFound
