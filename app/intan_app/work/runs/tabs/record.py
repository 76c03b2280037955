"""All of a run's scores, and the settings that made it."""

from intan.evaluation import titles
from intan.evaluation.plan import Step
from intan.i18n import _, say
from intan.messages import N_
from intan.notation import number
from intan.results.panels import Cell, Grid, Heading, Row
from intan.tasks import TASKS
from intan_app.work.runs.context import RunContext, RunTab


def _scores(context: RunContext) -> Grid:
    scores = context.run.summary.scores if context.run.summary else {}
    rows: list[Row] = []
    for measure in TASKS[context.run.experiment.task].measures.values():
        if score := scores.get(measure.key):
            interval = None if score.low is None else f"{number(score.low, 3)} … {number(score.high, 3)}"
            meaning = say(score.undefined) if score.undefined else _(measure.help)
            rows.append([_(measure.title), score.mean, interval, Cell(value="", note=meaning)])
    headings = [
        Heading(text=_("Measure")),
        Heading(text=_("Score"), numeric=True, places=3),
        Heading(text=_("95% interval"), numeric=True),
        Heading(text=_("Meaning")),
    ]
    return Grid(title=_("All scores"), headings=headings, rows=rows)


def _settings(context: RunContext) -> Grid:
    candidate = context.run.candidate
    rows: list[Row] = []
    method = Step(candidate.algorithm, candidate.params, candidate.upload)
    for step in filter(None, (candidate.imputer, candidate.selector, method)):
        values = titles.unset(step.entry) | step.params
        rows += [
            [say(step.entry.title), _(each.title), say(titles.shown(each, values[each.name]))]
            for each in step.entry.parameters
        ]
    provenance = context.run.provenance or {}
    versions = ", ".join(f"{name} {version}" for name, version in provenance.get("versions", {}).items())
    caption = _(
        "Seed: {seed:d}. Computed with {versions}.", seed=context.run.experiment.plan.seed, versions=versions
    )
    return Grid(
        title=_("Settings"),
        caption=caption if versions else "",
        headings=[Heading(text=_("Step")), Heading(text=_("Parameter")), Heading(text=_("Value"))],
        rows=rows or [[say(candidate.entry.title), None, None]],
    )


TAB = RunTab(
    "record",
    N_("Scores and settings"),
    90,
    lambda context: True,
    lambda context: [_scores(context), _settings(context)],
)
