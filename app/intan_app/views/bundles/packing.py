"""Write an experiment as a bundle."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.evaluation.splits import splits_digest
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.views.bundles import format
from intan_app.views.history.models import Comment, Tag
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Experiment
from intan_app.work.experiments.stored import splits_of


def pack(db: Session, experiment: Experiment, path: Path) -> None:
    datasets = experiment.tables
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:

        def copy(blob: Blob | None, name: str) -> None:
            if blob:
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(blobs.chunks(db, blob))

        archive.writestr(format.MANIFEST, _manifest(db, experiment, datasets).model_dump_json(indent=1))
        for number, dataset in enumerate(datasets):
            copy(dataset.source, f"tables/{number}/source")
            copy(dataset.labels, f"tables/{number}/labels")
        for number, comparison in enumerate(experiment.comparisons):
            for position, run in enumerate(comparison.runs):
                record = format.RunRecord(
                    summary=run.summary,
                    error=run.job.error,
                    explanations=run.explanations or [],
                    provenance=run.provenance,
                    cluster_names=run.cluster_names,
                )
                archive.writestr(f"runs/{number}/{position}.json", record.model_dump_json())
                copy(run.arrays, f"runs/{number}/{position}.npz")


def _manifest(db: Session, experiment: Experiment, datasets: list[Dataset]) -> format.Manifest:
    comments = db.scalars(select(Comment).filter_by(experiment_id=experiment.id).order_by(Comment.id))
    return format.Manifest(
        format=format.FORMAT,
        name=experiment.name,
        note=experiment.note,
        tags=list(db.scalars(select(Tag.name).filter_by(experiment_id=experiment.id))),
        comments=[
            format.PackedComment(author=each.author.name, created_at=each.created_at, text=each.text)
            for each in comments
        ],
        plan=experiment.plan,
        candidates=experiment.candidates,
        tables=[
            format.PackedTable(
                name=each.name,
                options=each.options,
                labels_name=each.labels_name,
                digest=format.table_digest(each.files),
                source_digest=format.source_digest(each),
                audited=each.profile is not None and each.profile.findings is not None,
            )
            for each in datasets
        ],
        comparisons=[
            format.PackedComparison(
                table=datasets.index(each.dataset),
                test_table=datasets.index(each.test_dataset) if each.test_dataset else None,
                splits_digest=splits_digest(splits_of(db, each).arrays),
            )
            for each in experiment.comparisons
        ],
    )
