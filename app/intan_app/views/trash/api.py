from datetime import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from intan_app.core.web.dependencies import Db, PathId
from intan_app.core.web.schemas import Listing
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import OwnedProject, ViewableProject, member_access
from intan_app.team.projects.models import InProject
from intan_app.views.trash import graph, service

router = APIRouter(tags=["Trash"])


class Trashed(BaseModel):
    kind: str  # As in the path /{kind}/{id}/restore.
    id: int
    name: str
    trashed_at: datetime | None


@router.get("/projects/{id}/trash")
def list_trash(project: ViewableProject, db: Db) -> Listing[Trashed]:
    """List what is in a project's trash."""
    return Listing(
        items=[
            Trashed(kind=row.__tablename__, id=row.id, name=row.name, trashed_at=row.trashed_at)
            for row in service.contents(db, project.id)
        ]
    )


@router.delete("/projects/{id}/trash", status_code=204)
def empty_trash(project: OwnedProject, db: Db) -> None:
    """Empty the trash for good, and free the stored bytes."""
    service.empty(db, project)


def _add_routes(kind: graph.Kind) -> None:
    @router.delete(f"/{kind.__tablename__}/{{id}}", status_code=204)
    def move_to_trash(item: Annotated[InProject, member_access(kind, "editor")], db: Db) -> None:
        """Move it to the trash. Whatever needs it goes too."""
        service.throw_away(db, item)

    @router.post(f"/{kind.__tablename__}/{{id}}/restore", status_code=204)
    def restore_from_trash(id: PathId, user: CurrentUser, db: Db) -> None:
        """Take it out of the trash. What it needs, and what went with it, come back too."""
        service.restore(db, user, kind, id)


for _kind in graph.kinds():
    _add_routes(_kind)
