"""One run's scores within each site, or each level of any other category, from its stored predictions."""

from collections.abc import Callable, Sequence

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.results import Measure, Score
from intan.i18n import _
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Grid, Panel, Row, header, numeric
from intan.statistics.bootstrap import draws_for, weightings
from intan.tables.table import Table

# Given rows of the stored arrays and weights for them (draws × rows): by measure, a score or NaN per draw.
Measured = Callable[[Ints, Floats], Callable[[str], Floats]]

MOST_LEVELS, MOST_COLUMNS = 60, 200
FEWEST_UNITS = 10  # A bootstrap of fewer would only mislead.
MOST_ROWS_DRAWN = 20_000  # A page computes this while one waits.


def panels(
    context: Context, measures: Sequence[Measure], measured: Measured, repeats: int = 1
) -> list[Panel]:
    """A menu of the categories and the scores by the chosen one; ``measured`` goes through ``repeats``."""
    (dataset, first), splits = context.tested, context.comparison.load_splits()
    table = dataset.table
    offered = {str(at): table.columns[at].name for at in _categories(table)}
    if not offered or splits is None:
        return []
    choice = context.choose("by", _("Scores by"), offered)
    tested = np.flatnonzero(splits.arrays["fold"][0] >= 0)
    levels = np.array(table.cells(int(choice.value), tested - first))
    units = splits.arrays["groups"][tested] if "groups" in splits.arrays else tested
    # Where rows were withheld, their order matters, and drawing them singly would flatter.
    drawn = len(tested) * repeats <= MOST_ROWS_DRAWN and "withheld" not in splits.arrays
    draws, seed = draws_for(len(tested) * repeats, 1e6) if drawn else 0, context.experiment.plan.seed
    rows: list[Row] = []
    for level in sorted(set(levels.tolist()), key=lambda name: (not name, name)):
        inside = levels == level
        scores = _scores(measures, measured, tested[inside], units[inside], draws, seed)
        rows.append([level or _("(empty)"), int(inside.sum()), *map(drawing.score_cell, scores)])
    grid = Grid(
        title=_("Scores by {name:q}", name=offered[choice.value]),
        caption=_(
            "The held-out answers of the chosen method, scored within each level. "
            "Small levels differ by luck alone, so compare their 95% intervals."
        ),
        headings=header(
            offered[choice.value], numeric(_("Rows")), *(drawing.measure_heading(each) for each in measures)
        ),
        rows=rows,
    )
    return [choice, grid]


def _categories(table: Table) -> list[int]:
    """Sites first. A column need not be a feature."""
    sites = table.having("site")
    others = [
        at
        for at, column in enumerate(table.columns)
        if column.role not in ("target", "id") and at not in sites and 1 < len(column.levels) <= MOST_LEVELS
    ]
    return (sites + others)[:MOST_COLUMNS]


def _scores(
    measures: Sequence[Measure], measured: Measured, rows: Ints, units: Ints, draws: int, seed: int
) -> list[Score]:
    units = np.unique(units, return_inverse=True)[1]
    batches = weightings(units, draws, seed) if draws and units.max() + 1 >= FEWEST_UNITS else ()
    score_by, scores = measured(rows, np.vstack([np.ones(len(rows)), *batches])), []
    for measure in measures:
        mean, *drawn = score_by(measure.key).tolist()
        finite = np.compress(np.isfinite(drawn), drawn)
        ends = np.percentile(finite, [2.5, 97.5]).tolist() if len(finite) and np.ptp(finite) else []
        scores.append(Score(mean, *ends) if np.isfinite(mean) else Score(None))
    return scores
