"""A snapshot as JSON, for the Python client. Tables, splits and arrays travel as files of their own."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from typing import Any, get_type_hints

from intan.evaluation.task import Task
from intan.methods.explanations import Explanation
from intan.plain import plain, typed
from intan.results.snapshot import Comparison, Dataset, Experiment, Run
from intan.tables.table import Table

NESTED = ("task", "comparisons", "dataset", "test_dataset", "runs")

Json = dict[str, Any]


def experiment_as_json(experiment: Experiment) -> Json:
    comparisons = [_comparison_as_json(each) for each in experiment.comparisons]
    return as_json(experiment) | {"comparisons": comparisons, "findings": experiment.load_findings()}


def _comparison_as_json(comparison: Comparison) -> Json:
    return as_json(comparison) | {
        "dataset": as_json(comparison.dataset),
        "test_dataset": comparison.test_dataset and as_json(comparison.test_dataset),
        "findings": comparison.load_findings(),
        "runs": [
            as_json(run)
            | plain({"explanations": run.load_explanations(), "provenance": run.load_provenance()})
            for run in comparison.runs
        ],
    }


def experiment_from(sent: Json, tasks: Mapping[str, Task], load_table: Callable[[int], Table]) -> Experiment:
    comparisons = [
        Comparison(
            **_typed_fields(Comparison, each),
            dataset=dataset_from(each["dataset"], load_table),
            test_dataset=each["test_dataset"] and dataset_from(each["test_dataset"], load_table),
            runs=[_run_from(run) for run in each["runs"]],
            load_findings=partial(each.get, "findings"),
        )
        for each in sent["comparisons"]
    ]
    return Experiment(
        **_typed_fields(Experiment, sent),
        task=tasks[sent["plan"]["task"]],
        comparisons=comparisons,
        load_findings=lambda: sent["findings"],
    )


def dataset_from(sent: Json, load_table: Callable[[int], Table]) -> Dataset:
    return Dataset(**_typed_fields(Dataset, sent), load_table=partial(load_table, sent["id"]))


def _run_from(sent: Json) -> Run:
    return Run(
        **_typed_fields(Run, sent),
        load_explanations=lambda: typed(list[Explanation], sent["explanations"]),
        load_provenance=lambda: sent["provenance"],
    )


def as_json(part: Experiment | Comparison | Dataset | Run) -> Json:
    """Its own values, without the parts that it holds or loads."""
    return {name: plain(getattr(part, name)) for name in _own_fields(type(part))}


def _typed_fields(kind: type, sent: Json) -> Json:
    shapes = get_type_hints(kind)
    return {name: typed(shapes[name], sent[name]) for name in _own_fields(kind) if name in sent}


def _own_fields(kind: Any) -> list[str]:
    return [
        each.name for each in fields(kind) if each.name not in NESTED and not each.name.startswith("load_")
    ]
