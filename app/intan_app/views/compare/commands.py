import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from intan.catalogue.entry import Scaling
from intan.evaluation.plan import Plan, Step, TaskName, Validation
from intan.messages import Refusal, phrase
from intan.own_algorithms.description import KINDS
from intan_app.work.datasets.file_options import TableSource, takes_a_table

commands = typer.Typer()

METHODS = "Methods"
VALIDATION = "Validation"

CANNOT_WRITE = phrase("cannot_write", "Cannot write {path:q}: its folder does not exist or is read-only.")


def _option(help: str, panel: str | None = None, *names: str) -> object:
    return typer.Option(*names, help=help, rich_help_panel=panel)


@commands.command()
@takes_a_table
def compare(
    source: TableSource,
    task: Annotated[TaskName | None, _option("By default, what suits the table and the methods.")] = None,
    algorithms: Annotated[
        str,
        _option(
            "Keys, or your .py and .zip files, with commas between. By default, what suits the table.",
            METHODS,
        ),
    ] = "",
    clusters: Annotated[
        int | None, _option("The number of clusters; chosen from the data by default.", METHODS)
    ] = None,
    param: Annotated[
        list[str] | None,
        _option("NAME=VALUE, or KEY.NAME=VALUE for one method. A JSON list is swept.", METHODS),
    ] = None,
    tune: Annotated[
        bool, _option("Tune the listed values, else ready ones, inside each fold.", METHODS, "--tune")
    ] = False,
    imputer: Annotated[str | None, _option("The key of what fills missing values.", METHODS)] = None,
    scaling: Annotated[Scaling | None, _option("By default, what suits each method.", METHODS)] = None,
    log_ratios: Annotated[
        bool, _option("Centred log-ratios, for shares and counts.", METHODS, "--log-ratios")
    ] = False,
    correct_batches: Annotated[
        bool, _option("Even out the sites, inside each fold.", METHODS, "--correct-batches")
    ] = False,
    selector: Annotated[str | None, _option("The key or the file of a feature selector.", METHODS)] = None,
    protocol: Annotated[
        Validation | None, _option("How rows are held out. By default, what suits the table.", VALIDATION)
    ] = Plan.protocol,
    folds: Annotated[int, _option("Parts that the rows are split into.", VALIDATION)] = Plan.folds,
    repeats: Annotated[
        int | None, _option("Times that the rows are split anew: 5, or fewer on a large table.", VALIDATION)
    ] = None,
    time_budget: Annotated[
        float | None, _option("Seconds to keep within, by fewer repeats and then fewer methods.", VALIDATION)
    ] = None,
    seed: Annotated[int, _option("The same seed gives the same results.", VALIDATION)] = Plan.seed,
    measure: Annotated[str | None, _option("What ranks the methods.", VALIDATION)] = None,
    positive_class: Annotated[str | None, _option("The class to be detected.", VALIDATION)] = None,
    decision: Annotated[
        str | None,
        _option(
            "sensitivity=0.9, specificity=…, threshold=…, costs=… (of a miss, in false alarms), or own. "
            "By default it follows the measure.",
            VALIDATION,
        ),
    ] = None,
    analysis: Annotated[
        str | None, _option("A further analysis to run; --param sets its parameters too.")
    ] = None,
    as_json: Annotated[bool, _option("Print only JSON.", None, "--json")] = False,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write the report, as one HTML file.")
    ] = None,
) -> None:
    """Compare methods on the table in FILE and print the verdict. Needs no server and stores nothing."""
    from intan.comparison.request import compare, task_for
    from intan.results.context import Context
    from intan_app.views.compare import terminal
    from intan_app.views.compare.assignments import Assignments, decision_of

    if report and not os.access(report if report.exists() else report.parent, os.W_OK):
        raise Refusal(CANNOT_WRITE(path=str(report)))
    values = Assignments([*([] if clusters is None else [f"n_clusters={clusters}"]), *(param or ())])
    keys, table = [key.strip() for key in algorithms.split(",") if key.strip()], source.read()
    chosen = task_for(task, table.profile.shape, keys, [] if clusters is None else ["n_clusters"])
    with _methods([*keys, *filter(None, [selector])]) as methods:
        candidates = [
            values.candidate(
                methods.get(key, Step(key)),
                chosen.name,
                tune=tune,
                imputer=imputer and values.step(Step(imputer), "imputation"),
                scaling=scaling,
                log_ratios=log_ratios,
                correct_batches=correct_batches,
                selector=selector and values.step(methods.get(selector, Step(selector)), "selection"),
            )
            for key in keys or [each.algorithm for each in chosen.default_candidates(table.profile.shape)]
        ]
        if not analysis:
            values.check_all_used()
        plan: dict[str, Any] = {"protocol": protocol, "folds": folds, "repeats": repeats, "seed": seed}
        plan |= {"decision": decision_of(decision), "time_budget": time_budget}
        result = compare(
            table, candidates, task=chosen.name, measure=measure, positive_class=positive_class, **plan
        )
        context, further = Context.of(result.experiment), None
        if analysis:
            params = values.of(analysis, result.analysis_kind(analysis)[0].parameters(context))
            values.check_all_used()
            further = result.analyse(analysis, **params)
    terminal.print_comparison(context, further, as_json=as_json)
    if report:
        result.report(report)


def _methods(keys: Sequence[str]) -> AbstractContextManager[Mapping[str, Step]]:
    """Those of the keys that name a file of code, ready to run in the worker's sandbox."""
    files = [key for key in dict.fromkeys(keys) if Path(key).suffix.lower() in KINDS]
    return resolve_name("intan_worker.sandbox.runner:own_files")(files) if files else nullcontext({})
