"""What a tab of Explore is given to build its panels from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

import numpy as np

from intan.arrays import Floats, Ints
from intan.explore.associations import Association, associations
from intan.explore.cohort import NO_SUCH_COLUMN, Cohort
from intan.explore.table_one import can_group
from intan.i18n import _, say
from intan.methods.maps import Map
from intan.results import panels
from intan.results.context import API_PREFIX
from intan.results.panels import Choice, Link, Note, Panel
from intan.results.papers import paper_links
from intan.tables.table import Table

MOST_OPTIONS = 200


@dataclass
class Explorer:
    table: Table
    query: Mapping[str, str] = field(default_factory=dict)  # Set with Choice panels. Never trust it.
    dataset_id: int = 1
    map: Map | None = None

    @cached_property
    def cohort(self) -> Cohort:
        return self.table.cohort()

    @cached_property
    def associations(self) -> list[Association]:
        return associations(self.cohort)

    @cached_property
    def leading(self) -> list[int]:
        """The described columns, those that go most with the target first."""
        if self.cohort.target is None:
            return list(self.cohort.described)
        return [self.cohort.positions[each.column] for each in self.associations]

    def cells(self, at: int) -> Floats:
        return np.asarray(self.cohort.cells[:, at])

    def groups(self, at: int | None) -> tuple[Ints, dict[int, str]]:
        """Each row's level in this column, and their names. All rows are one group unless it has a few."""
        if at is None or not can_group(self.cohort, at):
            return np.zeros(len(self.cohort.cells), dtype=np.intp), {0: _("All rows")}
        codes = np.nan_to_num(self.cells(at), nan=-1).astype(np.intp)
        names = dict(enumerate(self.cohort.levels[at])) | {-1: _("(missing)")}
        return codes, {code: name for code, name in names.items() if (codes == code).any()}

    def choose(self, name: str, title: str, options: Mapping[str, str]) -> Choice:
        return panels.choice(self.query, name, title, options)

    def choose_column(self, name: str, title: str, first: Sequence[int]) -> tuple[int, list[Panel]]:
        """Any column. The menu begins with ``first``; in a wide table the name is typed."""
        cohort = self.cohort
        others = np.setdiff1d(np.arange(len(cohort.names)), cohort.described).tolist()
        ordered = dict.fromkeys([*first[:MOST_OPTIONS], *others[:MOST_OPTIONS], *cohort.described])
        listed = [cohort.names[at] for at in ordered][:MOST_OPTIONS]
        menu = self.choose(name, title, {each: each for each in listed})
        menu.typed, asked = len(cohort.names) > len(listed), self.query.get(name)
        if asked in cohort.positions:
            menu.value = str(asked)
        unknown = asked and asked != menu.value
        notes = [Note(text=say(NO_SUCH_COLUMN(name=asked)), tone="error")] if unknown else []
        return cohort.positions[menu.value], [menu, *notes]

    def downloads(self, route: str, **query: str) -> list[Link]:
        return paper_links(f"{API_PREFIX}/datasets/{self.dataset_id}/{route}", query)

    def link(self, **query: str) -> str:
        return f"/datasets/{self.dataset_id}/explore?{urlencode(query)}"
