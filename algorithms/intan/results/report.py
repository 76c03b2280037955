"""The report: one HTML file that holds its own styles, scripts and data."""

import base64
import hashlib
import html
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from intan.i18n import _
from intan.messages import phrase
from intan.resources import resource
from intan.results.analyses import analysis_panels
from intan.results.context import Context
from intan.results.markup import new_environment, plotly_script
from intan.results.overview import Overview
from intan.results.panels import Cell, Chart, Choice, Grid, Note, Panel
from intan.results.paragraph import methods_paragraph
from intan.results.runs import effects
from intan.results.schemas import ExperimentView
from intan.results.snapshot import Experiment, NothingToShow
from intan.results.views import tabs_of

MOST_COLUMNS = 40
STYLES = ("base", "components", "report")

NOT_SUMMED_UP = phrase("not_summed_up", "The experiment has no verdict yet, so there is nothing to report.")


@dataclass(frozen=True)
class Section:
    title: str
    panels: list[Panel]


def report_html(experiment: Experiment) -> str:
    if experiment.verdict is None:
        raise NothingToShow(NOT_SUMMED_UP())
    contexts = [Context(experiment, comparison) for comparison in experiment.comparisons]
    # With several tables, the details of each would bury the comparison across them.
    tabs = [tab for tab in tabs_of(contexts[0]) if tab.across_tables or len(contexts) == 1]
    sections = [Section(_(tab.title), _printable(tab.build(contexts[0]))) for tab in tabs]
    if len(contexts) == 1:
        sections += [*_effects(contexts[0]), *_about_the_table(contexts[0])]
    return (
        new_environment()
        .get_template("results/report.html")
        .render(
            experiment=ExperimentView.of(experiment),
            task=experiment.task,
            overviews=[Overview.of(context) for context in contexts],
            sections=[section for section in sections if section.panels],
            paragraph=methods_paragraph(contexts),
            policy=content_policy(),
            styles=styles(),
            scripts=_scripts(),
        )
    )


def styles() -> list[str]:
    return [(resource("static") / "css" / f"{name}.css").read_text("utf-8") for name in STYLES]


def _effects(context: Context) -> list[Section]:
    """Of the runs for which they have been computed."""
    return [
        Section(
            _("Effects: {method}", method=context.label(run.id)),
            _printable(analysis_panels(context, effects.KIND.key, run)),
        )
        for run in context.finished
    ]


def _about_the_table(context: Context) -> list[Section]:
    from intan.results.explore import tables  # It loads SciPy, which the web process must not.
    from intan.results.explore.context import Explorer

    if not context.task.supervised or context.profile.shape.source != "table":
        return []
    explorer = Explorer(context.table)
    panels = [
        tables.table_one_grid(explorer, None, "auto", MOST_COLUMNS),
        *tables.association_panels(explorer, MOST_COLUMNS),
    ]
    return [Section(_("What is in the table"), _printable(panels))]


def notebook_html(experiment: Experiment) -> str:
    """The report in a frame, which keeps its styles and the notebook's apart. It needs no network."""
    look = 'title="IntAn" width="100%" height="760" style="border: 0" sandbox="allow-scripts allow-downloads"'
    return f'<iframe {look} srcdoc="{html.escape(report_html(experiment))}"></iframe>'


@cache
def content_policy() -> str:
    """Lets the report run its own two scripts and load nothing, wherever it is opened."""
    hashes = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in _scripts())
    scripts = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data: blob:"


@cache
def _scripts() -> tuple[str, str]:
    return plotly_script().read_text("utf-8"), (resource("static") / "js" / "charts.js").read_text("utf-8")


def _printable(panels: Sequence[Panel]) -> list[Panel]:
    """Without refusals and what needs the server. A tab that is left with no chart or table is dropped."""
    kept: list[Panel] = []
    for panel in panels:
        if isinstance(panel, Choice):
            chosen = next(option.text for option in panel.options if option.value == panel.value)
            kept.append(Note(text=_("{name}: {value}", name=panel.title, value=chosen)))
        elif isinstance(panel, Chart | Grid) or (isinstance(panel, Note) and panel.tone != "error"):
            kept.append(panel)
        for row in panel.rows if isinstance(panel, Grid) else ():
            for cell in row:
                if isinstance(cell, Cell):
                    cell.link = cell.image = cell.audio = None
    return kept if any(isinstance(panel, Chart | Grid) for panel in kept) else []
