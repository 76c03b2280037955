"""Experiments and models that a server keeps."""

import io
import json
import shutil
import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from intan.client.connection import Connection
from intan.client.uploads import opened
from intan.comparison.local import fitted_here
from intan.comparison.local_estimators import LocalCandidate
from intan.comparison.result import ComparisonResult, Predictor, progress_line, reasons_frame
from intan.evaluation.effects.found import Reasons
from intan.evaluation.plan import Candidate, Decision
from intan.evaluation.prediction_table import PredictionTable
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Outcome, Result
from intan.evaluation.splits import Splits
from intan.i18n import _
from intan.messages import VERBATIM
from intan.notices import notify
from intan.plain import adapter
from intan.portable.kinds import file_kind
from intan.results import snapshot, transfer
from intan.results.analyses import AnalysisView
from intan.results.context import Context
from intan.results.views import AnalysisKind
from intan.tables.formats import frame
from intan.tables.held_out import data_with_notices
from intan.tables.opening import named_source
from intan.tables.table import Table
from intan.tasks import TASKS

MOST_CELLS_AS_JSON = 200_000


class StoredResult(ComparisonResult):
    """An experiment on a server, under its ``id`` and ``url``. Its large parts come when first needed."""

    def __init__(
        self, connection: Connection, experiment: snapshot.Experiment, *, progress: bool = True
    ) -> None:
        super().__init__(experiment, progress=progress)
        self._connection = connection
        self.id, self.url = experiment.id, f"{connection.url}/experiments/{experiment.id}"

    def _report(self) -> str:
        return self._connection.download(f"/experiments/{self.id}/report").decode()

    def _model(self, context: Context, run: snapshot.Run, decision: Decision) -> Predictor:
        if not isinstance(run.candidate, LocalCandidate):
            made = self._connection.post(f"/runs/{run.id}/model", json={"decision": decision})
            return StoredModel(self._connection, made["id"])
        assert run.summary is not None
        result = Result(run.id, run.candidate, Outcome(run.summary, run.load_arrays()))
        return fitted_here(context, resampling_of(self.experiment, context.comparison), result, decision)

    def _analysed(self, kind: AnalysisKind, run: snapshot.Run | None, params: dict[str, Any]) -> AnalysisView:
        body = {"kind": kind.key, "run_id": run and run.id, "params": params}
        id = self._connection.post(f"/experiments/{self.id}/analyses", json=body)["id"]
        with progress_line(_("Analysing"), shown=self._progress) as report:
            return AnalysisView.model_validate(self._connection.done(f"/analyses/{id}", report))


class StoredModel:
    """A model on a server, under its ``id``. Its predictions are kept there too."""

    def __init__(self, connection: Connection, id: int) -> None:
        self._connection, self.id = connection, id
        self.label: str = connection.done(f"/models/{id}")["label"]

    def predict(self, source: pd.DataFrame | str | PathLike[str]) -> pd.DataFrame:
        """An answer for each row of a frame or a file. Columns match by name."""
        rows, name = named_source(source)
        made = self._sent(rows, name)
        for notice in self._connection.done(f"/predictions/{made['id']}")["notices"]:
            notify(VERBATIM(text=notice["text"]))
        answers = PredictionTable.from_arrays(_arrays(self._connection, f"/predictions/{made['id']}/arrays"))
        return pd.DataFrame(answers.flat(), index=None if isinstance(rows, Path) else rows.index)

    def reasons(self, source: pd.DataFrame | str | PathLike[str], row: int = 1) -> pd.DataFrame:
        path = f"/predictions/{self._sent(*named_source(source))['id']}/reasons"
        return reasons_frame(adapter(Reasons).validate_json(self._connection.download(path, row=row)))

    def save(self, path: str | PathLike[str]) -> Path:
        Path(path).write_bytes(self._connection.download(f"/models/{self.id}/{file_kind(path)}"))
        return Path(path)

    def _sent(self, rows: pd.DataFrame | Path, name: str) -> Any:
        path = f"/models/{self.id}/predictions"
        if isinstance(rows, Path) or rows.size > MOST_CELLS_AS_JSON:
            with opened(rows) as file:
                made = self._connection.post(f"{path}/file?wait=0", files={"file": (name, file)})
        else:  # Unlike a file's, none of these rows can be taken for a blank line or a total.
            made = self._connection.post(f"{path}?wait=0", json={"rows": frame.as_records(rows)})
        return made

    def __repr__(self) -> str:
        return f"<Model {self.id}: {self.label}>"


class Snapshots:
    """Fetches an experiment as it is now, and each of its tables at most once."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._table: Callable[[int], Table] = cache(partial(_table, connection))

    def dataset(self, id: int) -> snapshot.Dataset:
        return transfer.dataset_from(self._connection.get(f"/datasets/{id}/snapshot"), self._table)

    def experiment(self, id: int, local: Mapping[str, Candidate] | None = None) -> snapshot.Experiment:
        """``local`` gives the estimators that are at hand, by the keys of their uploaded results."""
        sent = json.loads(self._connection.download(f"/experiments/{id}/snapshot"))
        experiment = transfer.experiment_from(sent, TASKS, self._table)
        for comparison in experiment.comparisons:
            comparison.load_splits = cache(partial(self._splits, id, comparison))
            for run in comparison.runs:
                run.load_arrays = cache(partial(_arrays, self._connection, f"/runs/{run.id}/arrays"))
                run.candidate = (local or {}).get(run.candidate.algorithm) or _as_labelled(run.candidate)
        return experiment

    def _splits(self, id: int, comparison: snapshot.Comparison) -> Splits:
        arrays = _arrays(self._connection, f"/experiments/{id}/splits", dataset_id=comparison.dataset.id)
        return Splits(arrays, comparison.notices)


def resampling_of(experiment: snapshot.Experiment, comparison: snapshot.Comparison) -> Resampling:
    """The table as the server read it, with its stored splits."""
    task, test, splits = experiment.task, comparison.test_dataset, comparison.load_splits()
    assert splits is not None
    data, _notices = data_with_notices(
        comparison.dataset.table,
        test.table if test else None,
        test.name if test else "",
        numeric=task.numeric,
    )
    return task.resampling(data, experiment.plan, splits)


def _as_labelled(candidate: Candidate) -> Candidate:
    """A colleague's local estimator goes by the label that they gave it."""
    title = candidate.upload and candidate.upload.original
    return replace(candidate, label=str(title)) if title and title.code == VERBATIM.code else candidate


def _arrays(connection: Connection, path: str, **params: Any) -> Arrays:
    with np.load(io.BytesIO(connection.download(path, **params)), allow_pickle=False) as packed:
        return dict(packed)


def _table(connection: Connection, id: int) -> Table:
    folder = mkdtemp(prefix="intan-")
    with ZipFile(io.BytesIO(connection.download(f"/datasets/{id}/table"))) as archive:
        table = Table.load({name: Path(archive.extract(name, folder)) for name in archive.namelist()})
    weakref.finalize(table, shutil.rmtree, folder, ignore_errors=True)
    return table
