from pathlib import Path
from typing import Annotated

import typer

from intan.catalogue.entry import Scaling
from intan.evaluation.plan import Plan, TaskName, Validation
from intan_app.work.datasets.file_options import TableSource, takes_a_table

commands = typer.Typer()

METHODS = "Methods"
VALIDATION = "Validation"


def _option(help: str, panel: str | None = None, *names: str) -> object:
    return typer.Option(*names, help=help, rich_help_panel=panel)


@commands.command()
@takes_a_table
def compare(
    source: TableSource,
    task: Annotated[TaskName | None, _option("By default, classification if the table has classes.")] = None,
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
    imputer: Annotated[str | None, _option("The key of a gap filler.", METHODS)] = None,
    scaling: Annotated[Scaling | None, _option("By default, what suits each method.", METHODS)] = None,
    selector: Annotated[str | None, _option("The key or the file of a feature selector.", METHODS)] = None,
    protocol: Annotated[Validation, _option("How rows are held out.", VALIDATION)] = Plan.protocol,
    folds: Annotated[int, _option("Parts that the rows are dealt into.", VALIDATION)] = Plan.folds,
    repeats: Annotated[int, _option("Times that the rows are dealt anew.", VALIDATION)] = Plan.repeats,
    seed: Annotated[int, _option("The same seed gives the same results.", VALIDATION)] = Plan.seed,
    measure: Annotated[str | None, _option("What ranks the methods.", VALIDATION)] = None,
    positive_class: Annotated[str | None, _option("The class to be detected.", VALIDATION)] = None,
    analysis: Annotated[
        str | None, _option("A further analysis to run; --param sets its parameters too.")
    ] = None,
    as_json: Annotated[bool, _option("Print only JSON.", None, "--json")] = False,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write the report, as one HTML file.")
    ] = None,
) -> None:
    """Compare methods on the table in FILE and print the verdict. Needs no server and stores nothing."""
    from intan_app.views.compare.assignments import Assignments
    from intan_app.views.compare.order import Order

    order = Order(
        source=source,
        task=task or ("clustering" if clusters is not None else None),
        plan={
            "protocol": protocol,
            "folds": folds,
            "repeats": repeats,
            "seed": seed,
            "measure": measure,
            "positive_class": positive_class,
        },
        algorithms=[key.strip() for key in algorithms.split(",") if key.strip()],
        assignments=Assignments([*([] if clusters is None else [f"n_clusters={clusters}"]), *(param or ())]),
        imputer=imputer,
        scaling=scaling,
        selector=selector,
        tune=tune,
        analysis=analysis,
    )
    order.carry_out(as_json=as_json, report=report)
