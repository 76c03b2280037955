"""What `intan compare` was asked for, carried out."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from intan.catalogue.entry import Scaling
from intan.evaluation.plan import Plan, Step, TaskName
from intan.i18n import _
from intan.messages import Refusal, phrase
from intan.results.analyses import AnalysisView, offered, on_offer
from intan.results.context import Context
from intan.results.overview import Overview
from intan.results.report import report_html
from intan.results.schemas import ExperimentView
from intan.tables.files import readable
from intan.tasks import TASKS, proposed_task
from intan_app.core.blobs.models import Blob
from intan_app.core.blobs.service import store_upload
from intan_app.core.store.connection import store
from intan_app.core.terminal import print_json
from intan_app.team.projects.models import Project
from intan_app.views.compare import terminal
from intan_app.views.compare.assignments import Assignments
from intan_app.views.compare.local import finished, throwaway_store
from intan_app.work.analyses import service as analyses
from intan_app.work.analyses.api import get_analysis
from intan_app.work.analyses.models import Analysis
from intan_app.work.datasets import service as datasets
from intan_app.work.datasets.file_options import TableSource
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms import service as uploads
from intan_app.work.own_algorithms.models import OwnAlgorithm

CANNOT_WRITE = phrase("cannot_write", "Cannot write {path:q}: its folder does not exist or is read-only.")


@dataclass(frozen=True, kw_only=True)
class Order:
    source: TableSource
    task: TaskName | None
    plan: dict[str, Any]
    algorithms: list[str]
    assignments: Assignments
    imputer: str | None
    scaling: Scaling | None
    selector: str | None
    tune: bool
    analysis: str | None
    _uploads: dict[str, int] = field(default_factory=dict)  # The id of each file named in place of a key.

    def carry_out(self, *, as_json: bool, report: Path | None) -> None:
        if report and not os.access(report if report.exists() else report.parent, os.W_OK):
            raise Refusal(CANNOT_WRITE(path=str(report)))
        with throwaway_store():
            dataset_id = finished(_("Reading"), self._upload)
            for key in dict.fromkeys([*self.algorithms, self.selector or ""]):
                if Path(key).suffix.lower() in uploads.KINDS:
                    self._uploads[key] = finished(_("Checking"), partial(_upload_code, dataset_id, Path(key)))
            experiment_id = finished(_("Comparing"), lambda db: self._compare(db, dataset_id))
            analysis_id = (
                finished(_("Analysing"), lambda db: self._analyse(db, experiment_id))
                if self.analysis
                else None
            )
            with store().reading() as db:
                context = _context(db, experiment_id)
                _show(
                    context,
                    get_analysis(db.get_one(Analysis, analysis_id), db) if analysis_id else None,
                    as_json,
                )
                if report:
                    report.write_text(report_html(context.experiment), "utf-8")

    def _upload(self, db: Session) -> Dataset:
        file, name = _stored(db, self.source.path)
        labels = _stored(db, self.source.labels) if self.source.labels else None
        project = Project(name=name)
        db.add(project)
        db.flush()
        return datasets.create(db, project.id, None, file, name, self.source.options, labels)

    def _compare(self, db: Session, dataset_id: int) -> Experiment:
        dataset = db.get_one(Dataset, dataset_id)
        shape = datasets.profile_of(dataset).shape
        task = self.task or proposed_task(shape).name
        preparation = {
            "imputer": self.imputer and self.assignments.step(Step(self.imputer), "imputation"),
            "scaling": self.scaling,
            "selector": self.selector and self.assignments.step(self._method(db, self.selector), "selection"),
        }
        keys = self.algorithms or [candidate.algorithm for candidate in TASKS[task].default_candidates(shape)]
        candidates = [
            self.assignments.candidate(self._method(db, key), task, tune=self.tune, **preparation)
            for key in keys
        ]
        if not self.analysis:
            self.assignments.check_all_used()
        return experiments.create(db, None, [dataset], Plan(task, **self.plan), candidates)

    def _method(self, db: Session, key: str) -> Step:
        if key not in self._uploads:
            return Step(key)
        upload = db.get_one(OwnAlgorithm, self._uploads[key])
        return Step(upload.key, upload=upload.description)

    def _analyse(self, db: Session, experiment_id: int) -> Analysis:
        """On the whole comparison where the analysis allows that, else on the best run that it applies to."""
        context, key = _context(db, experiment_id), self.analysis or ""
        run = next((run for run in (None, *context.runs) if key in on_offer(context, run)), None)
        params = self.assignments.of(key, offered(context, run, key).parameters(context))
        self.assignments.check_all_used()
        return analyses.start(db, context, run.id if run else None, key, params, user_id=None)


def _upload_code(dataset_id: int, path: Path, db: Session) -> OwnAlgorithm:
    with readable(path.expanduser()).open("rb") as file:
        return uploads.add_code(db, db.get_one(Dataset, dataset_id).project_id, None, file, path.name)


def _stored(db: Session, path: Path) -> tuple[Blob, str]:
    with readable(path).open("rb") as file:
        return store_upload(db, file, path.name)


def _context(db: Session, experiment_id: int) -> Context:
    return analyses.context_of(db, db.get_one(Experiment, experiment_id))


def _show(context: Context, further: AnalysisView | None, as_json: bool) -> None:
    experiment, overview = ExperimentView.of(context.experiment), Overview.of(context)
    if as_json:
        answer = {
            "results": experiment.results,
            "verdict": experiment.verdict,
            "notices": overview.table.notices,
        }
        print_json(answer | ({"analysis": further} if further else {}), indent=2)
        return
    if experiment.verdict:
        terminal.print_text(experiment.verdict.text, "bold")
    terminal.print_overview(overview)
    terminal.print_panels(further.panels if further else ())
