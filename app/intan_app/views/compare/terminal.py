"""Results as text. Users' words are wrapped in Text, so that brackets in them are not read as styles."""

from collections.abc import Iterable
from shlex import quote

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from intan.i18n import _
from intan.notation import duration, number
from intan.results.analyses import AnalysisView
from intan.results.context import Context
from intan.results.overview import Overview
from intan.results.panels import Cell, Grid, Note, Panel
from intan.results.schemas import ExperimentView, ScoreView
from intan_app.core.terminal import print_json, printable

UNWRAPPED = 200


def print_comparison(context: Context, analysis: AnalysisView | None, *, as_json: bool) -> None:
    experiment, overview = ExperimentView.of(context.experiment), Overview.of(context)
    if as_json:
        answer = {
            "results": experiment.results,
            "verdict": experiment.verdict,
            "notices": overview.table.notices,
            "protocol": overview.table.protocol,
        }
        print_json(answer | ({"analysis": analysis} if analysis else {}), indent=2)
        return
    if experiment.verdict:
        print_text(experiment.verdict.text, "bold")
        for line in (*experiment.verdict.footnotes, *experiment.verdict.headline):
            print_text(str(line))
        for doubt in experiment.verdict.doubts:
            if doubt.key:
                print_text(
                    _("To answer, add {option} or =no.", option=f"--answer {quote(doubt.key)}=yes"), "yellow"
                )
    if overview.table.protocol_reason:
        print_text(overview.table.protocol_reason, "dim")
    print_overview(overview)
    print_panels(analysis.panels if analysis else ())


def print_overview(overview: Overview) -> None:
    table = _table()
    table.add_column(_("Method"))
    for title in (*(_(measure.title) for measure in overview.measures), _("Time")):
        table.add_column(Text(title), justify="right")
    for result in overview.results:
        scores = [_score(result.scores.get(measure.key)) for measure in overview.measures]
        time = "" if result.fit_seconds is None else duration(result.fit_seconds)
        table.add_row(_text(result.label), *([_("Failed")] if result.error else [*scores, time]))
    _console().print(table)
    for result in overview.results:
        if result.error:
            print_text(f"{result.label}: {result.error.text}", "red")
        for line in result.printed.splitlines():
            print_text(f"    {line}", "dim")
    for text, labels in overview.remarks.items():
        print_text(f"{', '.join(labels)}: {text}", "dim")
    for notice in overview.table.notices:
        print_text(notice.text, "yellow")


def print_panels(panels: Iterable[Panel]) -> None:
    for panel in panels:
        if isinstance(panel, Note):
            print_text(panel.text)
        elif isinstance(panel, Grid):
            table = _table()
            for heading in panel.headings:
                table.add_column(_text(heading.text), justify="right" if heading.numeric else "left")
            for row in panel.rows:
                table.add_row(
                    *(_cell(cell, heading.places) for cell, heading in zip(row, panel.headings, strict=False))
                )
            print_text(f"\n{panel.title}", "bold")
            _console().print(table)


def print_text(text: str, style: str = "") -> None:
    _console().print(_text(text), style=style, soft_wrap=not _console().is_terminal)


def _console() -> Console:
    console = Console()
    return console if console.is_terminal else Console(width=UNWRAPPED)


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, pad_edge=False)


def _text(text: str) -> Text:
    return Text(printable(text))


def _score(score: ScoreView | None) -> str:
    if score is None or score.mean is None:
        return _("undefined")
    interval = "" if score.low is None else f" ({number(score.low, 3)} … {number(score.high, 3)})"
    return number(score.mean, 3) + interval


def _cell(cell: Cell | float | str | None, places: int | None) -> Text:
    value, note = (cell.value, cell.note) if isinstance(cell, Cell) else (cell, "")
    return _text(f"{value if isinstance(value, str) else number(value, places)} {note}".rstrip())
