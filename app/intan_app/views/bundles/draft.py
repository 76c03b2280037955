"""A bundle as rows that are not in the database, so that all of it is tried before any is kept."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from sqlalchemy.orm import Session

from intan import catalogue
from intan.evaluation.checks import prepared
from intan.evaluation.plan import Candidate
from intan.evaluation.results import Arrays
from intan.evaluation.splits import splits_digest
from intan.evaluation.task import NOT_VOUCHED
from intan.messages import Refusal, phrase
from intan.plain import plain
from intan.results import snapshot
from intan.results.context import Context
from intan.results.overview import Overview
from intan.results.views import run_in_view, run_tabs_of
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file
from intan.tables.table import Table
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.views.bundles import elsewhere, format, unaudited
from intan_app.views.bundles.format import Unpacker
from intan_app.work.datasets.jobs import map_of, store_table
from intan_app.work.datasets.models import Dataset, TableFile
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
READ_OTHERWISE = phrase(
    "results_read_otherwise",
    "This server reads the bundle's table differently from the one that made it, so the results are kept "
    "as computed elsewhere. To try a method on the table as it is read here, add it to the experiment.",
)
METHODS_LEFT_OUT = phrase(
    "bundle_methods_left_out",
    "The bundle also had methods that this server can neither run nor keep the results of: {names:q}.",
)


@dataclass
class _Source:
    """The bundle's runs on one table."""

    bundle: Unpacker
    number: int
    comparison: Comparison
    same_rows: bool  # This server has the same file, and splits it in the same way.
    alike: bool  # It reads every cell and role in the same way too.

    def record(self, at: int) -> format.RunRecord:
        return self.bundle.record(f"runs/{self.number}/{at}")

    def arrays(self, at: int) -> Arrays:
        return self.bundle.arrays(f"runs/{self.number}/{at}")

    def holds(self, at: int, stand_in: Candidate) -> bool:
        if self.alike or (summary := self.record(at).summary) is None:
            return True
        with store().reading() as db:
            return elsewhere.scores_hold(db, self.comparison, stand_in, summary, self.arrays(at))

    def fill(self, run: Run, at: int) -> None:
        record = self.record(at)
        run.job = Job(status="queued", steps=0, steps_done=0)
        if (summary := record.summary) is None:
            run.job.status, run.job.error = "failed" if record.error else "cancelled", record.error
        elif self.alike or run.candidate.external:
            for key, score in summary.scores.items():
                numbers = (each or 0 for each in (score.mean, score.low, score.high))
                if key not in TASKS[run.experiment.task].measures or not all(map(math.isfinite, numbers)):
                    raise ValueError("A score is unknown, or is no number.")
            if run.candidate.external and NOT_VOUCHED() not in summary.notices:
                summary = replace(summary, notices=[*summary.notices, NOT_VOUCHED()])
            run.arrays = blobs.save_arrays(self.arrays(at))
            run.summary, run.provenance, run.job.status = summary, record.provenance, "done"
            run.cluster_names = record.cluster_names
            # They name features by their places, which another reading may have moved.
            run.explanations = record.explanations if self.alike else []


def draft(bundle: Unpacker, manifest: format.Manifest, folder: Path) -> Experiment:
    """A run's status is "queued" where it must be computed again."""
    if (runs := len(manifest.comparisons) * len(manifest.candidates)) > settings().max_runs:
        raise Refusal(TOO_MANY_RUNS(runs=runs, limit=settings().max_runs))
    datasets = [_dataset(bundle, number, packed, folder) for number, packed in enumerate(manifest.tables)]
    plan = manifest.plan
    experiment = Experiment(id=0, project_id=0, task=plan.task, plan=plan)
    known = {at: each for at, each in enumerate(manifest.candidates) if _is_known(each)}
    for candidate in known.values():
        NewCandidate.repeating(candidate)  # The limits of a request hold here too.
    ours = {at: each for at, each in known.items() if not each.own_algorithms}
    sources = []
    for number, packed in enumerate(manifest.comparisons):
        tables = [packed.table] if packed.test_table is None else [packed.table, packed.test_table]
        comparison = Comparison(id=0, experiment=experiment, dataset=datasets[packed.table], dataset_id=0)
        comparison.test_dataset = None if packed.test_table is None else datasets[packed.test_table]
        if ours:
            prepared(TASKS[plan.task], plan, list(ours.values()), [profile_of(comparison.dataset).shape])
        same_rows = _split(comparison, packed.splits_digest) and all(
            manifest.tables[at].source_digest in (None, format.source_digest(datasets[at])) for at in tables
        )
        same_cells = all(
            format.table_digest(datasets[at].files) == manifest.tables[at].digest for at in tables
        )
        sources.append(_Source(bundle, number, comparison, same_rows, same_rows and same_cells))
    carried = {at: each for at in known if (each := _carried(sources, at, known[at]))}
    candidates = dict(sorted((ours | carried).items()))
    left_out = [_name(each) for at, each in enumerate(manifest.candidates) if at not in candidates]
    for source in sources:
        comparison = source.comparison
        comparison.notices.append(
            RESULTS_IMPORTED() if source.alike else READ_OTHERWISE() if carried else RESULTS_RECOMPUTED()
        )
        if left_out:
            comparison.notices.append(METHODS_LEFT_OUT(names=left_out))
        for position, (at, candidate) in enumerate(candidates.items()):
            source.fill(
                Run(id=-position - 1, position=position, candidate=candidate, comparison=comparison), at
            )
        with store().reading() as db:
            _show(db, comparison)
    return experiment


def _carried(sources: Sequence[_Source], at: int, candidate: Candidate) -> Candidate | None:
    """A stand-in, if the results can be kept although no fit on this server would give them."""
    plan = sources[0].comparison.experiment.plan
    refittable = not candidate.own_algorithms and all(source.alike for source in sources)
    if refittable or candidate.entry.is_baseline or not TASKS[plan.task].external_columns:
        return None
    stand_in = elsewhere.stand_in(candidate, plan, at)
    finished = [source for source in sources if source.record(at).summary]
    usable = finished and all(source.same_rows for source in sources)
    return stand_in if usable and all(source.holds(at, stand_in) for source in finished) else None


def _name(candidate: Candidate) -> str:
    return candidate.label or (candidate.upload.name if candidate.upload else candidate.algorithm)


def _is_known(candidate: Candidate) -> bool:
    """An own algorithm comes with its description, though not with its code."""
    keys = {entry.key for entry in catalogue.entries()}
    steps = (candidate, candidate.selector, candidate.imputer)
    return all(step.upload or step.algorithm in keys for step in steps if step)


def _dataset(bundle: Unpacker, number: int, packed: format.PackedTable, folder: Path) -> Dataset:
    source = bundle.file(f"tables/{number}/source", folder / "source")
    labels = None
    if packed.labels_name:
        labels = bundle.file(f"tables/{number}/labels", folder / "labels"), packed.labels_name

    def read(options: ReadingOptions) -> tuple[Table, list[TableFile]]:
        again = partial(read_file, source, packed.name, limits=settings().limits, labels=labels)
        table = again(options) if packed.audited else unaudited.table(options, again)
        files = store_table(table, folder / uuid4().hex)
        with store().reading() as db:
            for file in files:
                file.blob = db.get_one(Blob, file.blob_id)
        return table, files

    table, files = read(packed.options)
    bundle.count_cells(table.values.size)
    if not packed.audited and format.table_digest(files) != packed.digest:
        with suppress(Refusal):
            plainly = read(unaudited.without_guesses(packed.options, table))
            table, files = plainly if format.table_digest(plainly[1]) == packed.digest else (table, files)
    return Dataset(
        name=packed.name,
        options=packed.options,
        source=blobs.save(source),
        labels=blobs.save(labels[0]) if labels else None,
        labels_name=packed.labels_name,
        profile=table.profile,
        map=map_of(table),
        files=files,
        job=Job(status="done"),
    )


def _split(comparison: Comparison, digest: str) -> bool:
    """Whether the splits are those that the digest stands for."""
    plan = comparison.experiment.plan
    with store().reading() as db:
        data, notices = stored.data_with_notices(db, comparison)
    splits = unaudited.splits(data, plan, digest) or TASKS[plan.task].split(data, plan)
    comparison.splits = blobs.save_arrays(splits.arrays)
    comparison.notices = [*notices, *splits.notices]
    return splits_digest(splits.arrays) == digest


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
