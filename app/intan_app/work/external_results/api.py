from functools import partial
from typing import Annotated

from fastapi import APIRouter, File, UploadFile

from intan_app.core.web.dependencies import Db, Wait
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.receipts import Once
from intan_app.work.experiments.api import EditableExperiment
from intan_app.work.external_results import service
from intan_app.work.own_algorithms.api import GivenName, OwnAlgorithmView, get_algorithm
from intan_app.work.own_algorithms.models import OwnAlgorithm

router = APIRouter(tags=["Own algorithms"])


@router.post("/experiments/{id}/results", status_code=201)
def upload_results(
    experiment: EditableExperiment,
    file: Annotated[UploadFile, File(examples=["results.csv"])],
    user: CurrentUser,
    db: Db,
    once: Once,
    name: GivenName = None,
    wait: Wait = 0,
) -> OwnAlgorithmView:
    """Add results computed elsewhere. The file has `id`, `repeat`, `fold`, `class`, or `id`, `cluster`."""
    add = partial(service.add_results, db, experiment, user.id, file, name)
    return get_algorithm(once(OwnAlgorithm, add), db, wait)
