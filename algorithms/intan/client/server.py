"""A server and its projects."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Self

import pandas as pd

from intan.client.connection import Connection, require_done
from intan.client.stored import Snapshots, StoredModel, StoredResult, resampling_of
from intan.client.uploads import upload_table
from intan.comparison.local_estimators import LocalCandidate
from intan.comparison.parallel import Cores, LocalRun, run_all
from intan.comparison.request import Request, Source, listed
from intan.comparison.result import progress_line
from intan.evaluation import outcome_files
from intan.evaluation.checks import prepared_for
from intan.evaluation.plan import Candidate
from intan.evaluation.task import Task
from intan.i18n import _
from intan.messages import Refusal, phrase
from intan.plain import plain
from intan.results import snapshot

LONGEST_NAME = 200
PAGE = 1000

NO_SERVER = phrase(
    "client_no_server", "Give the server's address and a token, or set INTAN_URL and INTAN_TOKEN."
)
SEVERAL_NAMED = phrase(
    "client_several_projects", "Several of your projects are called {name:q}. Give one of the ids {ids}."
)
ONLY_HERE = phrase(
    "client_only_here", "A server takes no local estimator for this task. Use intan.compare for {method}."
)


def connect(url: str | None = None, token: str | None = None) -> "Server":
    """Work on a server, whose history your colleagues see.

    Parameters
    ----------
    url : str, optional
        Such as ``"http://127.0.0.1:8000"``. By default, the variable ``INTAN_URL``.
    token : str, optional
        From your account page. By default, the variable ``INTAN_TOKEN``.
    """
    url, token = url or os.environ.get("INTAN_URL"), token or os.environ.get("INTAN_TOKEN")
    if not url or not token:
        raise Refusal(NO_SERVER())
    return Server(Connection(url, token))


class _History:
    def __init__(self, connection: Connection, **within: int) -> None:
        self._connection, self._within = connection, within

    def experiments(self, search: str = "", *, limit: int | None = None, **filters: Any) -> pd.DataFrame:
        """Newest first. ``filters`` are those of ``GET /experiments``, such as ``method`` or ``tag``."""
        asked = {"q": search, "limit": min(limit or PAGE, PAGE), **self._within, **filters}
        rows = [
            {**each, "verdict": each["verdict"] and each["verdict"]["kind"]}
            for each in islice(self._connection.listed("/experiments", **asked), limit)
        ]
        columns = ["id", "name", "task", "status", "verdict", "author", "created_at", "tables", "tags"]
        found = pd.DataFrame(rows, columns=columns)
        return found.assign(created_at=pd.to_datetime(found["created_at"], format="ISO8601"))

    def experiment(self, id: int, *, progress: bool = True) -> StoredResult:
        """Reopen one. If it is still running, this waits for it."""
        with progress_line(_("Comparing"), shown=progress) as report:
            self._connection.done(f"/experiments/{id}", report)
        return StoredResult(self._connection, Snapshots(self._connection).experiment(id), progress=progress)

    def model(self, id: int) -> StoredModel:
        return StoredModel(self._connection, int(id))


class Server(_History):
    def projects(self) -> list["Project"]:
        return [Project(self._connection, each) for each in self._connection.listed("/projects")]

    def project(self, name: str | int) -> "Project":
        """The one with this name, which is made if you have none. A number is an id."""
        if not isinstance(name, str):
            return Project(self._connection, self._connection.get(f"/projects/{name}"))
        named = [each for each in self.projects() if each.name == name.strip()]
        if named[1:]:
            raise Refusal(SEVERAL_NAMED(name=name, ids=[str(each.id) for each in named]))
        if named:
            return named[0]
        return Project(self._connection, self._connection.post("/projects", json={"name": name}))

    def close(self) -> None:
        self._connection.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<IntAn at {self._connection.url}>"


class Project(_History):
    def __init__(self, connection: Connection, described: dict[str, Any]) -> None:
        super().__init__(connection, project_id=described["id"])
        self.id: int = described["id"]
        self.name: str = described["name"]

    def compare(
        self,
        table: Source | Sequence[Source],
        methods: Any = None,
        *,
        task: str | None = None,
        test: Source | Sequence[Source] | None = None,
        name: str | None = None,
        n_jobs: int = -1,
        progress: bool = True,
        **options: Any,
    ) -> StoredResult:
        """As ``intan.compare``, and kept in the history under ``name``.

        Catalogue methods run on the server. Your own estimators run here, on ``n_jobs`` cores and on the
        server's splits, and only their results are sent.
        """
        connection, request = self._connection, Request.of(methods, options)
        snapshots = Snapshots(connection)
        tables, tests = (
            [upload_table(connection, self.id, each, request.reading) for each in listed(given)]
            for given in (table, test)
        )
        shapes = [(each.name, each.profile.shape) for each in map(snapshots.dataset, tables)]
        chosen, plan, asked = request.resolved(task, shapes[0][1], tests)
        remote = [each for each in asked if not isinstance(each, LocalCandidate)]
        local = [each for each in asked if isinstance(each, LocalCandidate)]
        if local and not chosen.external_columns:
            raise Refusal(ONLY_HERE(method=local[0].title))
        if local:
            checked = prepared_for(chosen, plan, local, shapes, len(tests))
            local = [each for each in checked if isinstance(each, LocalCandidate)]
            # An experiment cannot start empty.
            remote = remote or (
                [chosen.baseline] if chosen.baseline else chosen.default_candidates(shapes[0][1])[:1]
            )
        body = {"dataset_ids": tables, "test_dataset_ids": tests, "name": name, **plain(plan)}
        body |= plain(request.wishes) | {"candidates": [_as_requested(each) for each in remote]}
        id = connection.post("/experiments", json=body)["id"]
        try:
            sent = self._join(id, snapshots, local, n_jobs, progress) if local else {}
            with progress_line(_("Comparing"), shown=progress) as report:
                connection.done(f"/experiments/{id}", report)
        except (ConnectionError, KeyboardInterrupt) as error:
            error.add_note(_("The server keeps this work. Reopen it with .experiment({id:d}).", id=id))
            raise
        experiment = snapshots.experiment(id, sent)
        _put_in_order(experiment, asked)
        return StoredResult(connection, experiment, progress=progress)

    def _join(
        self, id: int, snapshots: Snapshots, local: Sequence[Candidate], n_jobs: int, progress: bool
    ) -> dict[str, Candidate]:
        """Run these here while the server runs its own, and send the outcomes. Gives them by their keys."""
        started = self._connection.past(("queued",), f"/experiments/{id}")
        if all(run["status"] == "cancelled" for run in started["results"]):  # It could not be split.
            require_done(started)
        experiment = snapshots.experiment(id)
        resamplings = [resampling_of(experiment, each) for each in experiment.comparisons]
        runs = [[LocalRun(resampling, candidate) for resampling in resamplings] for candidate in local]
        cores = Cores(n_jobs, max(each.data.X.size for each in resamplings))
        with progress_line(_("Fitting here"), shown=progress) as report:
            run_all(experiment.task, [run for own in runs for run in own], cores, report)
        return {self._send(id, experiment.task, own): own[0].candidate for own in runs}

    def _send(self, id: int, task: Task, runs: Sequence[LocalRun]) -> str:
        candidate = runs[0].candidate
        chances = runs[0].resampling.plan.decision != "own" or "probabilities" in candidate.entry.capabilities
        packed = outcome_files.packed(
            [(run.resampling.splits, run.outcome or run.error) for run in runs],
            probabilities=task.external_scores and chances,
        )
        form = {"name": str(candidate.title)[:LONGEST_NAME]}
        files = {"file": (f"outcomes{outcome_files.SUFFIX}", packed)}
        results = self._connection.post(f"/experiments/{id}/results", files=files, data=form)
        return self._connection.done(f"/uploads/{results['id']}")["key"]

    def __repr__(self) -> str:
        return f"<Project {self.id}: {self.name}>"


def _as_requested(candidate: Candidate) -> dict[str, Any]:
    """What was stated of it, without what the server fills in."""
    usual = plain(Candidate(""))
    stated = {
        name: value for name, value in plain(replace(candidate, upload=None)).items() if value != usual[name]
    }
    for name in ("imputer", "selector"):
        stated.get(name, {}).pop("upload", None)
    return {name: value for name, value in stated.items() if name not in ("task", "swept", "namesake")}


def _put_in_order(experiment: snapshot.Experiment, asked: Sequence[Candidate]) -> None:
    """Local estimators joined last, but stand where they were asked for."""
    places = {(each.algorithm, each.label): at for at, each in reversed([*enumerate(asked)])}
    for comparison in experiment.comparisons:
        comparison.runs = sorted(
            comparison.runs,
            key=lambda run: places.get((run.candidate.algorithm, run.candidate.label), len(asked)),
        )
