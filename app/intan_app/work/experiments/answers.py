"""Answer a verdict's doubt: the table is read again with the answer, and the comparison repeated on it."""

from fastapi import APIRouter

from intan.evaluation.doubts import ABOUT_SPLITS
from intan.messages import Refusal, phrase
from intan.results.schemas import ExperimentView
from intan_app.core.store.connection import resume_writing
from intan_app.core.web.dependencies import LONGEST_WAIT_SECONDS, Db, Wait, wait_until_ended
from intan_app.core.web.schemas import Body
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.datasets import service as datasets
from intan_app.work.datasets.changes import answered
from intan_app.work.experiments.api import EditableExperiment, get_experiment, started
from intan_app.work.experiments.requests import repeating

router = APIRouter(tags=["Experiments"])

NO_SUCH_DOUBT = phrase("no_such_doubt", "The verdict has no open doubt with the key {key:q}.")
RESULTS_LEFT_OUT = phrase(
    "results_left_out",
    "Results computed elsewhere belong to the table's earlier version, and were left out: {names:q}.",
)


class Answer(Body, example={"key": "COLUMN", "answer": True}):
    key: str
    answer: bool


@router.post("/experiments/{id}/answers", status_code=201)
def answer_doubt(
    experiment: EditableExperiment, body: Answer, user: CurrentUser, db: Db, wait: Wait = 0
) -> ExperimentView:
    """Answer a verdict's doubt; yes dismisses it. Gives a new experiment, on a new version of the table."""
    request, revised = repeating(experiment), {}
    request.name = experiment.name
    for comparison in experiment.comparisons:
        doubts = comparison.conclusion.verdict.doubts if comparison.conclusion else ()
        if doubt := next((each for each in doubts if each.key == body.key), None):
            table = comparison.dataset
            options = answered(table.options, body.key, doubt.columns, body.answer)
            revised[table.id] = datasets.revise(db, table, user.id, options, table.labels_file)
            forced = doubt.code == "order" or (
                request.protocol == "plain_kfold" and doubt.code in ABOUT_SPLITS
            )
            request.protocol = None if forced and not body.answer else request.protocol
    if not revised:
        raise Refusal(NO_SUCH_DOUBT(key=body.key), "key")
    for table in revised.values():
        wait_until_ended(db, table, LONGEST_WAIT_SECONDS)
    resume_writing(db)
    request.dataset_ids = [revised[id].id if id in revised else id for id in request.dataset_ids]
    external = {
        each.algorithm: each.upload.name for each in experiment.candidates if each.upload and each.external
    }
    request.candidates = [each for each in request.candidates if each.algorithm not in external]
    again = started(request, user, db)
    for comparison in again.comparisons if external else ():
        comparison.notices = [*comparison.notices, RESULTS_LEFT_OUT(names=list(external.values()))]
    return get_experiment(again, db, wait)
