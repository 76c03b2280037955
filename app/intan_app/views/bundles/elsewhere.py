"""A bundle's runs that cannot be fitted here, kept as results that were computed elsewhere."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from intan.arrays import Ints
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Arrays, Summary
from intan.own_algorithms.description import VERSIONED, Description
from intan.own_algorithms.given_scores import KINDS
from intan.plain import typed
from intan.results.exports import write_sheet
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Job
from intan_app.core.store.connection import store
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments import stored
from intan_app.work.experiments.models import Comparison, Run
from intan_app.work.own_algorithms.models import OwnAlgorithm
from intan_app.work.own_algorithms.service import take_version

LONGEST_NAME = 200


def stand_in(candidate: Candidate, plan: Plan, number: int) -> Candidate:
    """Under the same title. Its id is only a ``number`` until it is kept."""
    given, title = candidate.upload, candidate.title
    if given and candidate.external:
        title = given.original or VERSIONED(name=given.name, version=given.version)
    chances = plan.decision != "own" or "probabilities" in candidate.entry.capabilities
    identity = {
        "id": number,
        "name": str(title)[:LONGEST_NAME],
        "version": 1,
        "sha256": "",
        "kind": "results",
    }
    description = typed(Description, identity | {"task": plan.task})
    description = replace(description, original=title, scores="probabilities" if chances else "none")
    return Candidate(description.key, upload=description)


def scores_hold(
    db: Session, comparison: Comparison, candidate: Candidate, summary: Summary, arrays: Arrays
) -> bool:
    """Whether these answers earn the same scores against the table as this server reads it."""
    plan = comparison.experiment.plan
    data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
    outcome = TASKS[plan.task].score_external(data, plan, splits, candidate, _answers(comparison, arrays))
    pairs = (
        (score.mean, summary.scores[key].mean)
        for key, score in outcome.summary.scores.items()
        if key in summary.scores
    )
    return all(now is None or then is None or np.isclose(now, then) for now, then in pairs)


def results_file(runs: Sequence[Run], path: Path) -> Blob:
    """One stand-in's runs as the file that a user would upload, so that they can be repeated."""
    several = len(runs) > 1
    header = [*TASKS[runs[0].experiment.task].external_columns, *["table"] * several]
    with store().reading() as db:
        found = [
            ([*row, *[f"#{place}"] * several], scores)
            for place, run in enumerate(runs, 1)
            if run.arrays and (arrays := stored.arrays_of(db, run))
            for row, scores in zip(
                _rows(db, run.comparison, arrays), _scores(db, run.comparison, arrays), strict=False
            )
        ]
    scored = list(dict.fromkeys(name for _row, scores in found for name in scores))
    rows = ([*row, *map(scores.get, scored)] for row, scores in found)
    write_sheet(path, ([*header, *scored], rows, len(found)), "csv")
    return blobs.save(path)


def keep(db: Session, runs: Sequence[Run], source: Blob, dataset_ids: list[int], job: Job) -> OwnAlgorithm:
    """Store the stand-in, and give its runs the id that it now has."""
    [description] = runs[0].candidate.own_algorithms
    algorithm = OwnAlgorithm(
        project_id=job.project_id,
        author_id=job.user_id,
        job=job,
        kind="results",
        name=description.name,
        version=take_version(db, job.project_id, description.name),
        filename="results.csv",
        source=db.get_one(Blob, source.id),
        dataset_ids=dataset_ids,
    )
    db.add(algorithm)
    db.flush()
    algorithm.description = replace(description, **algorithm.identity)
    for run in runs:
        run.candidate = Candidate(algorithm.key, upload=algorithm.description)
    return algorithm


def _answers(comparison: Comparison, arrays: Arrays) -> Ints:
    supervised = TASKS[comparison.experiment.task].supervised
    return np.atleast_2d(arrays["predicted" if supervised else "labels"])


def _scores(db: Session, comparison: Comparison, arrays: Arrays) -> Iterator[dict[str, float]]:
    """For each of ``_rows``, by heading."""
    if not TASKS[comparison.experiment.task].external_scores:
        return itertools.repeat({})
    folds, classes = stored.splits_of(db, comparison).arrays["fold"], profile_of(comparison.dataset).classes
    return (
        {
            f"{word}: {name}": score
            for kind, word in KINDS.items()
            if repeat < len(arrays.get(kind, ()))
            for name, score in zip(classes, arrays[kind][repeat, row].tolist(), strict=True)
        }
        for repeat, row in np.argwhere(folds >= 0).tolist()
    )


def _rows(db: Session, comparison: Comparison, arrays: Arrays) -> Iterator[Sequence[Any]]:
    (table, first), answers = stored.tested_table(db, comparison), _answers(comparison, arrays).tolist()
    ids = [""] * first + table.row_ids()
    if not (task := TASKS[comparison.experiment.task]).supervised:
        yield from zip(ids, answers[0], strict=True)
        return
    folds, classes = stored.splits_of(db, comparison).arrays["fold"], stored.data_of(db, comparison).classes
    for repeat, row in np.argwhere(folds >= 0).tolist():
        answer = answers[repeat][row]
        yield ids[row], repeat + 1, int(folds[repeat, row]) + 1, answer if task.numeric else classes[answer]
