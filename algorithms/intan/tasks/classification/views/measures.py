"""Every measure of every classifier, and how the rows were split to get them."""

from collections.abc import Mapping

from intan.evaluation.results import Measure, Score
from intan.i18n import _, say
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Grid, Heading, Note, Panel, Row
from intan.tasks.classification.findings import Validation
from intan.tasks.classification.views import common


def build(context: Context) -> list[Panel]:
    validation = common.findings_of(context).validation
    scores = {run.id: run.summary.scores for run in context.runs if run.summary}
    measures = [
        measure
        for key, measure in context.task.measures.items()
        if any(key in own for own in scores.values())
    ]
    headings = [Heading(text=_(each.title), help=_(each.help), numeric=True, places=3) for each in measures]
    reasons = dict.fromkeys(
        _(
            "{measure} is undefined for some methods. {reason}",
            measure=_(measure.title),
            reason=say(score.undefined),
        )
        for measure in measures
        for own in scores.values()
        if (score := own.get(measure.key)) and score.undefined
    )
    rows: list[Row] = [
        [
            drawing.method_cell(context, run_id),
            *(drawing.score_cell(own.get(each.key), interval=False) for each in measures),
        ]
        for run_id, own in scores.items()
    ]
    grid = Grid(
        title=_("All measures"),
        caption=f"{_how_split(context, validation)} {common.about_positive(validation)}",
        headings=[Heading(text=_("Method")), *headings],
        rows=rows,
    )
    panels: list[Panel] = [grid, *(Note(text=reason) for reason in reasons)]
    if common.has(context, "pairwise"):
        choice = drawing.choose_run(context, list(scores))
        panels += [choice, _intervals(context.task.measures, scores[int(choice.value)])]
    return panels


def _intervals(measures: Mapping[str, Measure], scores: Mapping[str, Score]) -> Grid:
    return Grid(
        title=_("With 95% intervals"),
        headings=[
            Heading(text=_("Measure")),
            Heading(text=_("Score"), numeric=True, places=3),
            Heading(text=_("What it means")),
        ],
        rows=[
            [
                _(measures[key].title),
                drawing.score_cell(score),
                Cell(value=_(measures[key].help), tone="muted"),
            ]
            for key, score in scores.items()
        ],
    )


def _how_split(context: Context, validation: Validation) -> str:
    facts = {
        "rows": validation.tested_rows,
        "groups": validation.groups,
        "folds": validation.folds,
        "repeats": validation.repeats,
    }
    protocol = context.experiment.plan.protocol
    if protocol == "test_table":
        return _("Scored once on a separate test table (rows: {rows}).", **facts)
    if protocol.startswith("leave_one"):
        if validation.groups:
            return _(
                "Each group was left out in turn (groups: {groups}), and all answers scored together.",
                **facts,
            )
        return _("Each row was left out in turn (rows: {rows}), and all answers scored together.", **facts)
    if validation.groups:
        return _("Means over {repeats} × {folds} folds that keep groups whole (groups: {groups}).", **facts)
    return _("Means over {repeats} × {folds} folds (rows: {rows}).", **facts)
