"""Runs of several experiments beside each other. Only those that met the same splits are tested."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from intan.evaluation.sweeps import canonical
from intan.i18n import MessageView
from intan.messages import Refusal, phrase
from intan.results.schemas import ExperimentBrief, ResultView, ScoreView, VerdictView
from intan.tasks import TASKS
from intan_app.core.errors import Forbidden
from intan_app.core.jobs.models import Status
from intan_app.core.web.dependencies import Id
from intan_app.core.web.schemas import Body
from intan_app.team.accounts.models import User
from intan_app.team.projects.service import VIEWERS_CANNOT, load, role_of
from intan_app.views.history import differences, service
from intan_app.views.history.differences import Setting
from intan_app.work.datasets.service import table_hash
from intan_app.work.experiments.models import Comparison, Experiment, Run
from intan_app.work.experiments.snapshots import result_view, snapshot_of

MOST_RUNS = 500

NOTHING_CHOSEN = phrase("nothing_chosen", "Tick some experiments in the history to see them side by side.")
TOO_MANY_CHOSEN = phrase("too_many_chosen", "Those hold {runs} runs; at most {limit} are shown side by side.")


class Chosen(Body, example={"experiment_id": [1, 2]}):
    experiment_id: Annotated[list[Id], Field(max_length=50, examples=[[1, 2]])] = []
    run_id: Annotated[list[Id], Field(max_length=MOST_RUNS)] = []


class Side(BaseModel):
    """One experiment on one table."""

    experiment: ExperimentBrief
    measure: str | None
    splits: int  # Sides with the same number met the same splits of the same table.
    settings: list[Setting]


class RunBeside(ResultView):
    side: int  # A position in the list of sides.
    settings: list[Setting]  # Marked where another run of the method differs, or a side lacks the method.


class JointTest(BaseModel):
    """Runs that met the same splits, judged as if they had been one experiment."""

    splits: int
    status: Status | None  # ``None`` until it is asked for.
    error: MessageView | None = None
    verdict: VerdictView | None = None
    measure: str | None = None
    results: list[ResultView] = []  # Best first, each with its difference from the leader.


class SideBySide(BaseModel):
    sides: list[Side]
    runs: list[RunBeside]
    tests: list[JointTest]


def load_runs(db: Session, user: User, chosen: Chosen) -> list[Run]:
    runs = [run for id in sorted(set(chosen.experiment_id)) for run in load(db, user, Experiment, id).runs]
    runs = list(dict.fromkeys([*runs, *(load(db, user, Run, id) for id in chosen.run_id)]))
    if not runs:
        raise Refusal(NOTHING_CHOSEN(), "experiment_id")
    if len(runs) > MOST_RUNS:
        raise Refusal(TOO_MANY_CHOSEN(runs=len(runs), limit=MOST_RUNS), "experiment_id")
    return runs


def editable_project(db: Session, user: User, runs: Sequence[Run]) -> int:
    for project_id in sorted({run.project_id for run in runs}):
        if role_of(db, user, project_id) != "viewer":
            return project_id
    raise Forbidden(VIEWERS_CANNOT())


def testable(runs: Sequence[Run]) -> list[list[Run]]:
    """Groups of finished runs, each candidate once, in which there is something new to compare."""
    numbers = _splits_numbers(runs)
    groups: dict[Hashable, dict[str, Run]] = {}
    for run in runs:
        plan = run.experiment.plan
        if run.status == "done" and TASKS[plan.task].baseline:  # Only such a task tests differences.
            key = numbers[run.comparison], replace(plan, measure=_measure(run.comparison))
            groups.setdefault(key, {}).setdefault(canonical(run.candidate), run)
    distinct = [list(group.values()) for group in groups.values()]
    return [group for group in distinct if len({run.comparison for run in group if not run.is_baseline}) > 1]


def view(db: Session, runs: Sequence[Run]) -> SideBySide:
    numbers = _splits_numbers(runs)
    plans = [differences.of_comparison(comparison) for comparison in numbers]
    sides = [
        Side(
            experiment=ExperimentBrief.of(snapshot_of(db, comparison.experiment)),
            measure=_measure(comparison),
            splits=numbers[comparison],
            settings=differences.marked(plan, plans),
        )
        for comparison, plan in zip(numbers, plans, strict=True)
    ]
    by_method: dict[Hashable, list[Run]] = {}
    for run in runs:
        by_method.setdefault(differences.family(run.candidate), []).append(run)
    beside = []
    for peers in sorted(by_method.values(), key=lambda peers: peers[0].is_baseline):
        settings = [differences.of_candidate(run.candidate) for run in peers]
        on_every_side = {run.comparison for run in peers} == numbers.keys()
        for run, own in zip(peers, settings, strict=True):
            side, marked = list(numbers).index(run.comparison), differences.marked(own, settings)
            marked[0].differs |= not on_every_side  # The method itself.
            beside.append(RunBeside(**dict(result_view(run)), side=side, settings=marked))
    tests = [_joint_test(db, group, numbers[group[0].comparison]) for group in testable(runs)]
    return SideBySide(sides=sides, runs=beside, tests=tests)


def _joint_test(db: Session, runs: Sequence[Run], splits: int) -> JointTest:
    contrast = service.contrast_of(db, runs)
    if contrast is None:
        return JointTest(splits=splits, status=None)
    test = JointTest(splits=splits, status=contrast.status, error=MessageView.maybe(contrast.job.error))
    if conclusion := contrast.conclusion:
        by_id = {run.id: run for run in runs}
        test.verdict, test.measure = VerdictView.maybe(conclusion.verdict), conclusion.measure
        test.results = [result_view(by_id[id]) for id in conclusion.ranking]
        for result in test.results:
            difference = conclusion.differences.get(result.run_id)
            result.difference = ScoreView.of(difference) if difference else None
    return test


def _measure(comparison: Comparison) -> str | None:
    return comparison.conclusion.measure if comparison.conclusion else comparison.experiment.plan.measure


def _splits_numbers(runs: Sequence[Run]) -> dict[Comparison, int]:
    known: dict[Hashable, int] = {}
    numbers = {}
    for comparison in dict.fromkeys(run.comparison for run in runs):
        splits = comparison.splits.sha256 if comparison.splits else comparison.id
        tables = (table_hash(each) for each in (comparison.dataset, comparison.test_dataset) if each)
        key = (comparison.experiment.task, splits, *tables)
        numbers[comparison] = known.setdefault(key, len(known) + 1)
    return numbers
