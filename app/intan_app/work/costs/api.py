from typing import Annotated

from fastapi import APIRouter, UploadFile

from intan_app.core.blobs.service import store_upload
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.schemas import JobView
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, member_access
from intan_app.work.costs import service
from intan_app.work.costs.service import CostList

router = APIRouter(tags=["Costs"])


class CostListView(JobView):
    costs: list[dict[str, str | float]] | None  # Ready to be given as a "costs" parameter.


@router.post("/projects/{id}/cost_lists", status_code=201)
def upload_costs(
    project: EditableProject, file: UploadFile, user: CurrentUser, db: Db, wait: Wait = 0
) -> CostListView:
    """Read a file of `feature`, `cost` and optionally `group`, `group_cost`. It is kept for a day."""
    source, name = store_upload(db, file)
    return get_costs(service.create(db, project.id, user.id, source, name), db, wait)


@router.get("/cost_lists/{id}")
def get_costs(
    cost_list: Annotated[CostList, member_access(CostList, "viewer")], db: Db, wait: Wait = 0
) -> CostListView:
    """Get the costs that were read from a file."""
    wait_until_ended(db, cost_list, wait)
    return CostListView.of(cost_list)
