"""The dependency through which routes load anything that belongs to a project."""

from typing import Annotated, Any

from fastapi import Depends, Request

from intan_app.core.jobs.service import lock_project
from intan_app.core.store.base import Record
from intan_app.core.web.dependencies import SAFE_METHODS, Db, PathId
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects import service
from intan_app.team.projects.models import Project, Role


def member_access(model: type[Record], role: Role) -> Any:
    """Load the path's ``{id}`` for a member with at least ``role``. Pages also get ``can_edit``."""

    def load(id: PathId, request: Request, user: CurrentUser, db: Db) -> Any:
        row: Any = service.load(db, user, model, id, role)
        request.state.can_edit = service.role_of(db, user, row.project_id) != "viewer"
        if role != "viewer" and request.method not in SAFE_METHODS:
            lock_project(db, row.project_id)
            db.refresh(row)  # A job may have ended while we waited for the lock.
        return row

    return Depends(load)


ViewableProject = Annotated[Project, member_access(Project, "viewer")]
EditableProject = Annotated[Project, member_access(Project, "editor")]
OwnedProject = Annotated[Project, member_access(Project, "owner")]
