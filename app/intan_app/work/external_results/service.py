from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan.tasks import TASKS
from intan_app.core.blobs.service import SentFile
from intan_app.core.errors import Conflict
from intan_app.core.jobs import service as jobs
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms.models import OwnAlgorithm
from intan_app.work.own_algorithms.service import add_version

TAKE_RESULTS = jobs.JobKind("upload.results", "intan_app.work.external_results.jobs:take_results", quick=True)

RESULTS_WRONG_TASK = phrase(
    "results_wrong_task", "Results can be uploaded only to a classification, a regression or a clustering."
)
RESULTS_TOO_EARLY = phrase(
    "results_too_early", "The experiment has no splits yet. Wait until it has started."
)


def add_results(
    db: Session, experiment: Experiment, author_id: int, sent: SentFile, name: str | None
) -> OwnAlgorithm:
    """Queued to be matched to the experiment's splits, and then to join it."""
    if not TASKS[experiment.task].external_columns:
        raise Refusal(RESULTS_WRONG_TASK())
    if not all(comparison.splits_id for comparison in experiment.comparisons):
        raise Conflict(RESULTS_TOO_EARLY())
    algorithm = OwnAlgorithm(
        project_id=experiment.project_id,
        author_id=author_id,
        kind="results",
        experiment_id=experiment.id,
        dataset_ids=[comparison.dataset_id for comparison in experiment.comparisons],
    )
    return add_version(db, algorithm, TAKE_RESULTS, sent, name)
