"""The tabs of Explore, and those that a table has."""

from collections.abc import Callable

from intan.i18n import _
from intan.results.explore import charts, tables
from intan.results.explore.context import Explorer
from intan.results.panels import Panel


def explore_tabs(explorer: Explorer) -> dict[str, tuple[str, Callable[[Explorer], list[Panel]]]]:
    """The title and the builder of each, by key."""
    cohort = explorer.cohort
    tabs = (
        ("table_one", _("Table 1"), tables.table_one_panels, True),
        ("associations", _("Associations"), tables.association_panels, cohort.target is not None),
        ("columns", _("Distributions"), charts.column_panels, cohort.names),
        ("heat", _("Heat map"), charts.heat_panels, True),
        ("gaps", _("Gaps"), charts.gap_panels, True),
        ("map", _("Map"), charts.map_panels, explorer.map and cohort.names),
    )
    return {key: (title, build) for key, title, build, applies in tabs if applies}
