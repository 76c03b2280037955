"""A bundle as rows that are not in the database, so that all of it is tried before any is kept."""

import math
from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from intan import catalogue
from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate
from intan.messages import Refusal, phrase
from intan.plain import plain
from intan.results import snapshot
from intan.results.context import Context
from intan.results.overview import Overview
from intan.results.views import run_in_view, run_tabs_of
from intan.tables.reader import read_file
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.views.bundles import format
from intan_app.views.bundles.unpacking import Unpacker
from intan_app.work.datasets.jobs import map_of, store_table
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.experiments.requests import NewCandidate
from intan_app.work.experiments.service import TOO_MANY_RUNS
from intan_app.work.experiments.snapshots import comparison_of

RESULTS_IMPORTED = phrase(
    "results_imported",
    "These results came in a bundle and were not computed on this server. "
    "To check them, repeat the experiment.",
)
RESULTS_RECOMPUTED = phrase(
    "results_recomputed",
    "This server reads or splits the bundle's table differently from the one that made it, "
    "so the results were computed anew.",
)
METHODS_LEFT_OUT = phrase(
    "bundle_methods_left_out",
    "The bundle also had methods that are not in this server's catalogue: {names:q}.",
)


def draft(bundle: Unpacker, manifest: format.Manifest, folder: Path) -> Experiment:
    """A run's status is "queued" where it must be computed again."""
    if (runs := len(manifest.comparisons) * len(manifest.candidates)) > settings().max_runs:
        raise Refusal(TOO_MANY_RUNS(runs=runs, limit=settings().max_runs))
    known = {at: each for at, each in enumerate(manifest.candidates) if _is_in_catalogue(each)}
    for candidate in known.values():
        NewCandidate.repeating(candidate)  # The limits of a request hold here too.
    left_out = [_name(each) for at, each in enumerate(manifest.candidates) if at not in known]
    datasets = [_dataset(bundle, number, packed, folder) for number, packed in enumerate(manifest.tables)]
    read_alike = [
        format.table_digest(dataset.files) == packed.digest
        for dataset, packed in zip(datasets, manifest.tables, strict=True)
    ]
    experiment = Experiment(id=0, project_id=0, task=manifest.plan.task, plan=manifest.plan)
    for number, packed in enumerate(manifest.comparisons):
        tables = [packed.table] if packed.test_table is None else [packed.table, packed.test_table]
        test = None if packed.test_table is None else datasets[packed.test_table]
        comparison = Comparison(id=0, experiment=experiment, dataset=datasets[packed.table], dataset_id=0)
        comparison.test_dataset = test
        prepared(
            TASKS[manifest.plan.task],
            manifest.plan,
            list(known.values()),
            [profile_of(comparison.dataset).shape],
        )
        alike = _split(comparison) == packed.splits_digest and all(read_alike[at] for at in tables)
        comparison.notices.append(RESULTS_IMPORTED() if alike else RESULTS_RECOMPUTED())
        if left_out:
            comparison.notices.append(METHODS_LEFT_OUT(names=left_out))
        for position, (at, candidate) in enumerate(known.items()):
            run = Run(id=-position - 1, position=position, candidate=candidate, comparison=comparison)
            _fill(run, bundle, f"runs/{number}/{at}", alike=alike)
        with store().reading() as db:
            _show(db, comparison)
    return experiment


def _name(candidate: Candidate) -> str:
    return candidate.label or (candidate.upload.name if candidate.upload else candidate.algorithm)


def _is_in_catalogue(candidate: Candidate) -> bool:
    """A bundle holds no code, and the id of an own algorithm means nothing outside its project."""
    keys = {entry.key for entry in catalogue.entries()}
    steps = (candidate, candidate.selector, candidate.imputer)
    return not candidate.own_algorithms and all(step.algorithm in keys for step in steps if step)


def _dataset(bundle: Unpacker, number: int, packed: format.PackedTable, folder: Path) -> Dataset:
    source = bundle.file(f"tables/{number}/source", folder / "source")
    labels = None
    if packed.labels_name:
        labels = bundle.file(f"tables/{number}/labels", folder / "labels"), packed.labels_name
    table = read_file(source, packed.name, packed.options, settings().limits, labels)
    bundle.count_cells(table.values.size)
    files = store_table(table, folder / f"table-{number}")
    with store().reading() as db:
        for file in files:
            file.blob = db.get_one(Blob, file.blob_id)
    return Dataset(
        name=packed.name,
        options=packed.options,
        source=_blob(source),
        labels=_blob(labels[0]) if labels else None,
        labels_name=packed.labels_name,
        profile=table.profile,
        map=map_of(table),
        files=files,
        job=Job(status="done"),
    )


def _blob(path: Path) -> Blob:
    with store().writing() as db, path.open("rb") as file:
        return blobs.put(db, file)


def _split(comparison: Comparison) -> str:
    plan = comparison.experiment.plan
    with store().reading() as db:
        data, notices = stored.data_with_notices(db, comparison)
    splits = TASKS[plan.task].split(data, plan)
    with store().writing() as db:
        comparison.splits = blobs.put_arrays(db, splits.arrays)
    comparison.notices = [*notices, *splits.notices]
    return format.splits_digest(splits.arrays)


def _fill(run: Run, bundle: Unpacker, name: str, *, alike: bool) -> None:
    record = bundle.record(name)
    run.job = Job(status="queued", steps=0, steps_done=0)
    if record.summary is None:
        run.job.status, run.job.error = "failed" if record.error else "cancelled", record.error
    elif alike:
        for key, score in record.summary.scores.items():
            numbers = (each or 0 for each in (score.mean, score.low, score.high))
            if key not in TASKS[run.experiment.task].measures or not all(map(math.isfinite, numbers)):
                raise ValueError("A score is unknown, or is no number.")
        arrays = bundle.arrays(name)
        with store().writing() as db:
            run.arrays = blobs.put_arrays(db, arrays)
        run.summary, run.explanations, run.provenance = record.summary, record.explanations, record.provenance
        run.job.status = "done"


def _show(db: Session, comparison: Comparison) -> None:
    """Conclude, and build what the pages would. Numbers that do not fit the table raise an error here."""
    plan = comparison.experiment.plan
    if results := [stored.result_of(db, run) for run in comparison.runs if run.status == "done"]:
        data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
        conclusion = TASKS[plan.task].conclude(data, plan, splits, results)
        comparison.conclusion, comparison.findings = (
            replace(conclusion, findings={}),
            plain(conclusion.findings),
        )
    tables = [comparison_of(db, comparison)]
    tables[0].dataset.id = comparison.dataset_id  # A draft's table has no id of its own yet.
    context = Context.of(snapshot.Experiment(name="", task=TASKS[plan.task], plan=plan, comparisons=tables))
    Overview.of(context)
    for run in comparison.runs:
        shown = run_in_view(context, run.id)
        for tab in run_tabs_of(shown):
            tab.build(shown)
