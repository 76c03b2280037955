"""The tabs that any task's runs may have: one for each shape of explanation, and the run's record."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from intan.evaluation import sweeps, titles
from intan.evaluation.plan import OF_SELECTOR
from intan.i18n import _, ngettext, say
from intan.messages import N_
from intan.methods.explanations import (
    ChosenFeatures,
    Curve,
    LinearRule,
    Members,
    ObjectValues,
    Prototypes,
    Tree,
)
from intan.results import drawing
from intan.results.context import run_colour
from intan.results.panels import Cell, Chart, Grid, Note, Panel, Row, header, numeric
from intan.results.run_context import RunContext
from intan.results.runs import features, prototypes, rule, tree
from intan.results.views import Tab

MOST_MARKED = 60
MOST_LISTED = 200


def _curve(context: RunContext, curve: Curve) -> Chart:
    line = drawing.line(curve.x, curve.y, run_colour(context.run), marked=len(curve.x) <= MOST_MARKED)
    traces = [line | {"showlegend": False}]
    if curve.chosen in curve.x:
        traces.append(drawing.ring(curve.chosen, curve.y[curve.x.index(curve.chosen)]))
    layout = {
        "showlegend": True,
        "xaxis": drawing.axis(say(curve.x_title)),
        "yaxis": drawing.axis(say(curve.y_title)),
    }
    return Chart(title=say(curve.title), data=traces, layout=layout)


def _suspects(context: RunContext, found: ObjectValues) -> Panel:
    if not found.flagged:
        return Note(text=_("The method doubts no object's label."))
    rows = found.flagged[:MOST_LISTED]
    return Grid(
        title=_("Suspected wrong labels"),
        caption=_(
            "These objects look more like another class than their own: check them against your records. "
            "Listed: {shown} of {total}, the most doubtful first.",
            shown=len(rows),
            total=len(found.flagged),
        ),
        headings=header(_("Object"), _(context.label_heading), numeric(say(found.title), 3)),
        rows=[
            [cell, context.label_cell(int(context.labels[row])), found.values[row]]
            for cell, row in zip(context.comparison.object_cells(rows), rows, strict=True)
        ],
    )


def _members(context: RunContext, blend: Members) -> Grid:
    return Grid(
        title=_("What was blended"),
        caption=_(
            "Each member was tried on held-out rows, where a lower loss is better. "
            "A weak member still earns a share if it errs on other rows than the rest."
        ),
        headings=header(
            _("Member"), numeric(_("Share, %"), 0), numeric(_("Loss on its own"), 3), numeric(_("Rows"))
        ),
        rows=[[say(each.title), round(100 * each.share), each.loss, each.rows] for each in blend.members],
    )


def _scores(context: RunContext) -> Grid:
    return drawing.scores_grid(_("All scores"), context.comparison.task.measures, context.run.scores)


def _tuned(context: RunContext) -> dict[str, Cell]:
    """For each tuned parameter, the values tried and on how many splits each was chosen."""
    candidate, cells = context.run.candidate, {}
    grid = sweeps.tuning_grid(candidate)
    chosen = [grid[at] for at in context.arrays.get("tuned", ())] if candidate.tune else []
    for name, values in sweeps.tried(candidate).items():
        counts = Counter(say(titles.shown(candidate.parameter(name), each[name])) for each in chosen)
        often = [
            ngettext("{value} on {count} split", "{value} on {count} splits", count, value=value)
            for value, count in counts.most_common()
        ]
        tried = _("Tried: {values}.", values=values)
        cells[name] = Cell(value=" ".join([tried, _("Chosen: {values}.", values=often)]) if often else tried)
    return cells


def _settings(context: RunContext) -> Grid:
    candidate = context.run.candidate
    rows: list[Row] = []
    tuned = _tuned(context)
    for step, prefix in ((candidate.imputer, None), (candidate.selector, OF_SELECTOR), (candidate, "")):
        if step is not None:
            values = titles.unset(step.entry) | step.params
            rows += [
                [
                    say(step.entry.title),
                    _(each.title),
                    tuned.get(f"{prefix}{each.name}") or say(titles.shown(each, values[each.name])),
                ]
                for each in step.entry.parameters
            ]
    provenance = context.run.load_provenance() or {}
    versions = ", ".join(f"{name} {version}" for name, version in provenance.get("versions", {}).items())
    caption = _(
        "Seed: {seed:d}. Computed with {versions}.",
        seed=context.comparison.experiment.plan.seed,
        versions=versions,
    )
    return Grid(
        title=_("Settings"),
        caption=caption if versions else "",
        headings=header(_("Step"), _("Parameter"), _("Value")),
        rows=rows or [[say(candidate.entry.title), None, None]],
    )


def _tab(key: str, title: str, kind: type, build: Callable[[RunContext], list[Panel]]) -> Tab[RunContext]:
    return Tab(key, title, build, lambda context: context.explained(kind))


def _each(key: str, title: str, kind: type[Any], show: Callable[[RunContext, Any], Panel]) -> Tab[RunContext]:
    return _tab(key, title, kind, lambda context: [show(context, each) for each in context.explained(kind)])


EXPLANATIONS: tuple[Tab[RunContext], ...] = (
    _each("blend", N_("Blend"), Members, _members),
    _tab("rule", N_("Rule"), LinearRule, rule.build),
    _tab("tree", N_("Tree"), Tree, tree.build),
    _tab("stolps", N_("Stolps"), Prototypes, prototypes.build),
    Tab(
        "features",
        N_("Features"),
        features.build,
        lambda context: any(each.features for each in context.explained(ChosenFeatures)),
    ),
    _each("curves", N_("Curves"), Curve, _curve),
    _each("suspects", N_("Suspects"), ObjectValues, _suspects),
)
RECORD = Tab[RunContext](
    "record", N_("Scores and settings"), lambda context: [_scores(context), _settings(context)]
)
