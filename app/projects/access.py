"""The dependency through which routes load anything that belongs to a project."""

from typing import Annotated, Any

from fastapi import Depends, Request

from app.accounts.identity import CurrentUser
from app.jobs.service import lock_project
from app.projects import service
from app.projects.models import Project, Role
from app.store.base import Record
from app.web.dependencies import SAFE_METHODS, Db, PathId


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
