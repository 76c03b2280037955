"""What a client sends to start or change an experiment."""

from dataclasses import fields
from typing import Annotated, Any, Self

from pydantic import Field

from intan.catalogue.entry import Scaling
from intan.data import PREPARATION
from intan.evaluation.checks import ONE_TEST_TABLE_EACH
from intan.evaluation.plan import Candidate, Decision, Plan, Step, TaskName, Validation, Values
from intan.evaluation.sizing import Wishes
from intan.evaluation.sweeps import as_sweep, folded
from intan.messages import Refusal
from intan.plain import plain
from intan_app.core.web.dependencies import Id, Name, Prose
from intan_app.core.web.schemas import Body, TextChanges
from intan_app.work.experiments.models import Experiment


class NewStep(Body):
    algorithm: str
    params: dict[str, Any] = {}


class NewCandidate(Body, example={"algorithm": "knn", "tune": {"n_neighbors": [1, 5, 15]}}):
    algorithm: str
    params: dict[str, Any] = {}
    label: Name | None = None
    imputer: NewStep | str | None = None
    scaling: Scaling | None = None
    selector: NewStep | str | None = None
    log: bool = False
    standardise_rows: bool = False
    log_ratios: bool = False
    correct_batches: bool = False
    categories: bool = False
    sweep: dict[str, Values] = {}
    tune: bool | dict[str, Values] = False

    @classmethod
    def repeating(cls, candidate: Candidate) -> Self:
        """One point of a sweep is a sweep over one value."""
        asked = as_sweep([candidate]) if candidate.swept else candidate
        stated = {name: value for name, value in plain(asked).items() if name in cls.model_fields}
        for step in filter(None, (stated["imputer"], stated["selector"])):
            del step["upload"]
        return cls(**stated)

    def candidate(self) -> Candidate:
        steps: dict[str, Any] = {"imputer": _step(self.imputer), "selector": _step(self.selector)}
        return Candidate(**dict(self) | steps)


class NewExperiment(
    Body, example={"dataset_ids": [1], "task": "classification", "candidates": [{"algorithm": "fris_stolp"}]}
):
    dataset_ids: Annotated[list[Id], Field(min_length=1, max_length=500)]
    test_dataset_ids: Annotated[list[Id], Field(max_length=500)] = []  # One for each of those, or none.
    task: TaskName
    candidates: Annotated[list[NewCandidate], Field(max_length=500)]
    name: Name | None = None
    folds: int = Plan.folds
    repeats: int | None = None  # By the size of the tables.
    time_budget: float | None = None  # In seconds.
    seed: int = Plan.seed
    protocol: Validation | None = Plan.protocol
    measure: str | None = None
    positive_class: str | None = None
    equivalence: float = Plan.equivalence
    preparation: Annotated[int, Field(ge=1, le=PREPARATION)] = PREPARATION
    decision: Decision = None

    def plan(self) -> Plan:
        plan = Plan(
            **{field.name: getattr(self, field.name) for field in fields(Plan) if field.name != "repeats"}
        )
        return self.wishes().stated_in(plan).tested_on(self.test_dataset_ids)

    def wishes(self) -> Wishes:
        return Wishes(self.repeats, self.time_budget)

    def test_ids(self) -> dict[int, int]:
        """The id of each table's test table."""
        if len(self.test_dataset_ids) not in (0, len(self.dataset_ids)):
            raise Refusal(ONE_TEST_TABLE_EACH(), "test_dataset_ids")
        return dict(zip(self.dataset_ids, self.test_dataset_ids, strict=False))


def repeating(experiment: Experiment) -> NewExperiment:
    """The request that would make this experiment again."""
    return NewExperiment(
        dataset_ids=[comparison.dataset_id for comparison in experiment.comparisons],
        candidates=[NewCandidate.repeating(candidate) for candidate in folded(experiment.candidates)],
        test_dataset_ids=[each.test_dataset_id for each in experiment.comparisons if each.test_dataset_id],
        **plain(experiment.plan),
    )


class ExperimentChange(TextChanges, example={"note": "For the paper."}):
    name: Name | None = None
    note: Prose | None = None


def _step(step: NewStep | str | None) -> Step | None:
    if step is None:
        return None
    return Step(step) if isinstance(step, str) else Step(step.algorithm, step.params)
