import logging
from zipfile import ZipFile

from sqlalchemy import exc
from sqlalchemy.orm import Session

from intan.evaluation.sweeps import canonical
from intan.messages import Refusal, phrase
from intan_app.core.blobs import cache
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import Job
from intan_app.core.store.base import added
from intan_app.core.store.connection import is_disk_full, store
from intan_app.core.web.dependencies import LONGEST_PROSE
from intan_app.team.accounts.models import User
from intan_app.views.bundles import elsewhere, format
from intan_app.views.bundles.draft import draft
from intan_app.views.bundles.format import Unpacker
from intan_app.views.bundles.service import Import
from intan_app.views.history import service as history
from intan_app.views.history.models import Comment
from intan_app.work.datasets.models import Dataset, TableFile
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment, Run

log = logging.getLogger(__name__)

NOT_A_BUNDLE = phrase(
    "not_a_bundle", "This is not a bundle exported by IntAn, or it is damaged. Nothing was imported."
)


def take_in(job: Assignment) -> None:
    with store().reading() as db:
        bundle = Import.of_job(db, job.job_id).bundle
        assert bundle is not None
        path = cache.path(db, bundle)
    try:
        with ZipFile(path) as archive:
            unpacker = Unpacker(archive)
            manifest = unpacker.manifest()
            drafted = draft(unpacker, manifest, job.folder)
        files = {
            runs: elsewhere.results_file(runs, job.folder / "results")
            for runs in zip(*(each.runs for each in drafted.comparisons), strict=True)
            if runs[0].candidate.external
        }
    except (Refusal, exc.DBAPIError):
        raise
    except Exception as error:  # Forged numbers can fail in any way.
        if is_disk_full(error):
            raise
        log.info("The bundle was refused.", exc_info=True)
        raise Refusal(NOT_A_BUNDLE()) from error
    with job.finishing() as db:
        taken = Import.of_job(db, job.job_id)
        experiment = _keep(db, drafted, manifest.name, taken.job, files)
        _keep_remarks(db, experiment, manifest, db.get_one(User, taken.job.user_id))
        taken.experiment_id = experiment.id


def _keep(
    db: Session, drafted: Experiment, name: str, job: Job, files: dict[tuple[Run, ...], Blob]
) -> Experiment:
    """Start the experiment as any other is started, then fill in what need not be computed."""
    kept = {table: _keep_table(db, table, job) for table in drafted.tables}
    datasets = [kept[each.dataset] for each in drafted.comparisons]
    tests = {
        kept[each.dataset].id: kept[each.test_dataset] for each in drafted.comparisons if each.test_dataset
    }
    if len(set(datasets)) < len(datasets):
        raise Refusal(NOT_A_BUNDLE())
    results = [
        elsewhere.keep(db, runs, file, [each.id for each in datasets], job) for runs, file in files.items()
    ]
    experiment = experiments.create(db, job.user_id, datasets, drafted.plan, drafted.candidates, name, tests)
    for algorithm in results:
        algorithm.experiment_id = experiment.id
    for comparison, source in zip(experiment.comparisons, drafted.comparisons, strict=True):
        assert source.splits is not None
        comparison.splits_id, comparison.notices = source.splits.id, source.notices
        by_candidate = {canonical(run.candidate): run for run in source.runs}
        for run in comparison.runs:
            if given := by_candidate.get(canonical(run.candidate)):
                run.take_outcome(given)
                run.cluster_names = given.cluster_names
    experiments.advance(db, experiment, job.user_id)
    return experiment


def _keep_table(db: Session, drafted: Dataset, job: Job) -> Dataset:
    dataset = Dataset(
        project_id=job.project_id,
        author_id=job.user_id,
        job=job,
        name=drafted.name,
        options=drafted.options,
        source_id=drafted.source.id,
        labels_id=drafted.labels.id if drafted.labels else None,
        labels_name=drafted.labels_name,
        profile=drafted.profile,
        map=drafted.map,
        files=[TableFile(name=file.name, blob_id=file.blob_id) for file in drafted.files],
    )
    return added(db, dataset)


def _keep_remarks(db: Session, experiment: Experiment, manifest: format.Manifest, user: User) -> None:
    """Comments are quoted under the importer's name, since a bundle cannot speak for anyone here."""
    experiment.note = manifest.note
    history.set_tags(db, experiment, manifest.tags)
    for comment in manifest.comments:
        quoted = f"{comment.author}, {comment.created_at:%Y-%m-%d}: {comment.text}"
        db.add(Comment(experiment=experiment, author=user, text=quoted[:LONGEST_PROSE]))
