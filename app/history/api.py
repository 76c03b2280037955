from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy.orm import selectinload

from app.accounts.identity import CurrentUser
from app.experiments.models import Experiment
from app.experiments.schemas import ExperimentBrief
from app.history.schemas import Search
from app.projects.service import visible
from app.web.dependencies import Db
from app.web.schemas import Listing, Pager

router = APIRouter(tags=["Experiments"])


@router.get("/experiments")
def list_experiments(
    search: Annotated[Search, Query()], user: CurrentUser, db: Db
) -> Listing[ExperimentBrief]:
    query = visible(Experiment, user, search.project_id).options(selectinload(Experiment.author))
    query = query.where(Experiment.name.icontains(search.q, autoescape=True))
    return Pager(search.limit, search.cursor).list(db, query, ExperimentBrief.of)
