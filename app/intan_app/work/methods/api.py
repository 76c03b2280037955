from typing import Annotated, Any, Self

from fastapi import APIRouter, Path

from intan import catalogue
from intan.catalogue.entry import Entry, Origin, Role, Scaling
from intan.i18n import _, say
from intan.results.analyses import field_of
from intan.results.panels import Field
from intan_app.core.errors import NotFound
from intan_app.core.web.schemas import Listing, RowView
from intan_app.team.accounts.identity import CurrentUser

router = APIRouter(tags=["Methods"])


class MethodView(RowView):
    key: str
    task: Role
    name: str
    idea: str
    wins: str
    loses: str
    origin: Origin
    citation: str
    scaling: Scaling
    capabilities: list[str]
    max_rows: int | None
    max_features: int | None
    parameters: list[Field]
    search_space: dict[str, list[Any]]
    revision: int

    @classmethod
    def of(cls, entry: Entry, /, **_more: object) -> Self:
        return super().of(
            entry,
            name=say(entry.title),
            idea=_(entry.idea),
            wins=_(entry.wins),
            loses=_(entry.loses),
            capabilities=sorted(entry.capabilities),
            parameters=[field_of(parameter) for parameter in entry.parameters],
            search_space={name: list(values) for name, values in entry.search_space.items()},
        )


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
