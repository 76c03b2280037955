"""The menus and cells in which results are shown."""

from collections.abc import Sequence

from intan.evaluation.results import Score
from intan.i18n import _
from intan.notation import number
from intan.results.panels import Cell, Choice
from intan_app.work.experiments.context import Context


def choose_run(context: Context, run_ids: Sequence[int]) -> Choice:
    return context.choose("run", _("Method"), {str(run_id): context.label(run_id) for run_id in run_ids})


def method_cell(context: Context, run_id: int) -> Cell:
    return Cell(value=context.label(run_id), colour=context.colour(run_id))


def score_cell(score: Score | None, *, interval: bool = True) -> Cell:
    if score is None or score.mean is None:
        return Cell(value=_("undefined"), tone="muted")
    if not interval or score.low is None or score.high is None:
        return Cell(value=score.mean)
    return Cell(value=score.mean, note=f"{number(score.low, 3)} … {number(score.high, 3)}")


def p_cell(p: float | None) -> Cell:
    return Cell(value=_("< {limit}", limit=0.001) if p is not None and p < 0.001 else p)
