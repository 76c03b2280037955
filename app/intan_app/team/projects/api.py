from fastapi import APIRouter
from sqlalchemy import select

from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects import service
from intan_app.team.projects.access import OwnedProject, ViewableProject
from intan_app.team.projects.models import Project
from intan_app.team.projects.schemas import NewProject, ProjectView

router = APIRouter(tags=["Projects"])


@router.get("/projects")
def list_projects(user: CurrentUser, paging: Paging, db: Db) -> Listing[ProjectView]:
    mine = select(Project).where(Project.id.in_(service.project_ids(user)))
    return paging.list(db, mine, lambda project: get_project(project, user, db))


@router.post("/projects", status_code=201)
def create_project(body: NewProject, user: CurrentUser, db: Db) -> ProjectView:
    return get_project(service.create(db, body.name, user), user, db)


@router.get("/projects/{id}")
def get_project(project: ViewableProject, user: CurrentUser, db: Db) -> ProjectView:
    return ProjectView.of(project, service.role_of(db, user, project.id))


@router.patch("/projects/{id}")
def rename_project(project: OwnedProject, body: NewProject) -> ProjectView:
    project.name = body.name
    return ProjectView.of(project, "owner")


@router.delete("/projects/{id}", status_code=204)
def delete_project(project: OwnedProject, db: Db) -> None:
    """Only an empty one, so that nothing is lost without passing through the trash."""
    service.remove(db, project)
