"""Which column is the target, the id and the group."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from intan.arrays import Floats
from intan.data import Audit
from intan.messages import Refusal, phrase
from intan.tables import names
from intan.tables.categories import make_categorical
from intan.tables.grid import Grid
from intan.tables.options import NO_COLUMN, NO_HEADER, ColumnRole, ReadingOptions
from intan.tables.schema import Column
from intan.tables.summary import level_sizes

SINGLE_ROLES: tuple[ColumnRole, ...] = ("target", "id", "group", "site", "time")
MOST_CLASSES = 10_000
MOST_GUESSED_CLASSES = 30
MOST_RIVALS = 4
FEW_CODES = 10
_NUMBERED = re.compile(r"[A-Za-z]{1,4}[_.]?[0-9]+")

TARGET_GUESSED = phrase(
    "table_target_guessed",
    "The column {name:q} was taken as the target. Choose another, or none, if it is not.",
)
TARGET_RIVALS = phrase(
    "table_target_rivals",
    "The column {name:q} was taken as the target, but {others:orq} could be it too. Choose one.",
)
TARGET_POSSIBLE = phrase(
    "table_target_possible",
    "The table was read with no target. To predict {name:q}, make it the target.",
)
ANNOTATIONS = phrase(
    "table_annotations", "What describes the samples is kept, but not as features: {names:q}."
)
ROLE_TAKEN = phrase("table_role_taken", "Only one column can have the role {role:q}, but {names:q} have it.")
TWO_ROLES = phrase("table_two_roles", "The column {name:q} cannot be both the target and the group.")
NOT_A_FEATURE = phrase(
    "table_not_a_feature", "The column {name:q} must be numeric or categorical to be a feature."
)
NOT_CLASSES = phrase(
    "table_not_classes",
    "The column {name:q} cannot be the target: it holds dates, or more than {limit} different values.",
)
NOT_A_TIME = phrase("table_not_a_time", "The column {name:q} must hold numbers or dates to be the time.")
NOT_FEATURES = phrase("table_not_features", "Text and dates are kept but are not features: {names:q}.")


def chosen_roles(grid: Grid, options: ReadingOptions) -> dict[str, ColumnRole]:
    """What the user said, over what the file declares."""
    if options.target and options.target == options.group:
        raise Refusal(TWO_ROLES(name=options.target), "group")
    chosen = dict(options.roles or {})
    named: dict[ColumnRole, str | None] = {"target": options.target, "group": options.group}
    for role, name in named.items():
        if name is not None:
            chosen = {other: its for other, its in chosen.items() if its != role}
            chosen |= {name: role} if name else {}
    for role in SINGLE_ROLES:
        if len(holders := [name for name, its in chosen.items() if its == role]) > 1:
            raise Refusal(ROLE_TAKEN(role=role, names=holders), "roles")
    taken = {role for role in SINGLE_ROLES if role in chosen.values() or named.get(role) == NO_COLUMN}
    return {name: "ignored" if role in taken else role for name, role in grid.roles.items()} | chosen


class Roles:
    """Sets each column's role. A column in ``chosen`` keeps the role given there."""

    def __init__(self, grid: Grid, columns: list[Column], chosen: Mapping[str, ColumnRole]) -> None:
        self.grid = grid
        self.columns = columns
        self.chosen = chosen
        self.ids: list[int] = []  # Every column that looks like an id, whatever its role.
        self.likely_group: int | None = None
        self.file_classes: dict[str, int] = {}  # Before the user's edits.
        self.audit = Audit()
        for column in columns:
            column.role = chosen.get(column.name, "feature")

    def holder(self, role: ColumnRole) -> int | None:
        return next((at for at, column in enumerate(self.columns) if column.role == role), None)

    def is_free(self, at: int) -> bool:
        return self.columns[at].role == "feature" and self.columns[at].name not in self.chosen

    def settle_target(self) -> None:
        at = self.holder("target")
        if at is None and self.grid.options.target is None:
            at = self._guess_target()
        if at is None:
            if (named := self._named_target()) is not None:  # Known classes must not steer a clustering.
                self.columns[named].role = "ignored"
            return
        column = self.columns[at]
        column.role = "target"
        if not (column.type == "numeric" and self._is_continuous(at)):
            make_categorical(column, self.grid.cells[:, at])
        if column.type == "date" or len(column.levels) > MOST_CLASSES:
            raise Refusal(NOT_CLASSES(name=column.name, limit=MOST_CLASSES), "target")
        self.file_classes = level_sizes(column, self.grid.cells[:, at])

    def settle_others(self) -> None:
        candidates = [at for at in self.discrete if self.columns[at].role != "target"]
        self.ids = [at for at in candidates if self._is_id(at)]
        self.likely_group = next((at for at in candidates if at not in self.ids and self._is_group(at)), None)
        if (at := self.likely_group) is not None and self.is_free(at):
            wanted = self.grid.options.group is None and self.holder("group") is None
            self.columns[at].role = "group" if wanted else "ignored"
        for at in sorted(
            filter(self.is_free, self.ids), key=lambda at: not names.is_id(self.columns[at].name)
        ):
            self.columns[at].role = "id" if self.holder("id") is None else "ignored"
        self._set_aside_annotations()
        self._set_aside_words()

    def _set_aside_annotations(self) -> None:
        described = [
            c for at, c in enumerate(self.columns) if c.name in self.grid.annotations and self.is_free(at)
        ]
        for column in described:
            column.role = "ignored"
        self.grid.note_names(ANNOTATIONS, [column.name for column in described])

    def _set_aside_words(self) -> None:
        set_aside = []
        for at, column in enumerate(self.columns):
            if column.role == "time" and column.type not in ("numeric", "date"):
                raise Refusal(NOT_A_TIME(name=column.name), "roles")
            if column.role == "feature" and column.type in ("text", "date"):
                if not self.is_free(at):
                    raise Refusal(NOT_A_FEATURE(name=column.name), "roles")
                column.role = "ignored"
                set_aside.append(column.name)
        self.grid.note_names(NOT_FEATURES, set_aside)

    @cached_property
    def discrete(self) -> list[int]:
        """Columns of words or whole numbers whose name or place leaves room for a role."""
        top = self.grid.cells[:200]
        whole = ((top % 1 == 0) | np.isnan(top)).all(axis=0)
        edge = {0, 1, len(self.columns) - 1}
        return [
            at
            for at in np.flatnonzero(whole).tolist()
            if self.columns[at].type != "date"
            and (at in edge or not _NUMBERED.fullmatch(self.columns[at].name))
        ]

    def _known(self, at: int) -> Floats:
        cells = self.grid.cells[:, at]
        return cells[~np.isnan(cells)]

    def _distinct(self, at: int) -> int:
        return len(np.unique(self._known(at)))

    def _is_continuous(self, at: int) -> bool:
        known, distinct = self._known(at), self._distinct(at)
        if (known % 1 == 0).all():
            return distinct > min(max(20, len(known) / 5), MOST_CLASSES)
        return distinct > min(FEW_CODES, len(known) / 2)

    def _named_target(self) -> int | None:
        free = [at for at, column in enumerate(self.columns) if self.is_free(at) and column.type != "date"]
        named = [
            (rank, self.columns[at].type == "text", -at)
            for at in free
            if not _NUMBERED.fullmatch(self.columns[at].name)
            and (rank := names.target_rank(self.columns[at].name)) is not None
        ]
        if named:
            # "label" also heads a column of the objects' own names.
            at = -min(named, key=lambda found: (found[1], found))[2]
            if self.columns[at].type != "text" or self._distinct(at) < min(
                len(self._known(at)), MOST_CLASSES
            ):
                return at
        return None

    def _guess_target(self) -> int | None:
        """By a sure name, or else the likeliest column. Whichever others could be meant are named."""
        named, likely = self._named_target(), list(dict.fromkeys(self._likely_targets()))
        if named is None and (amount := self._named_amount()) is not None:
            last = amount == len(self.columns) - 1
            if not likely and not last:  # A name alone must not turn a clustering into a regression.
                self.grid.warnings.append(TARGET_POSSIBLE(name=self.columns[amount].name))
                return None
            hinted = any(names.may_be_target(self.columns[at].name) for at in likely)
            likely = [amount, *likely] if last and not hinted else [*likely, amount]
        if named is None and not likely:
            return None
        at = likely[0] if named is None else named
        if named is not None:
            sure = (
                other for other in self.discrete if names.target_rank(self.columns[other].name) is not None
            )
            outcomes = [other for other in likely if names.is_outcome(self.columns[other].name)]
            likely = [other for other in sure if self._could_be_target(other)] + outcomes
        cells = self.grid.cells
        rivals = [
            self.columns[other].name
            for other in dict.fromkeys(likely)
            if not (determines(cells[:, at], cells[:, other]) and determines(cells[:, other], cells[:, at]))
        ]
        if rivals:
            self.grid.warnings.append(TARGET_RIVALS(name=self.columns[at].name, others=rivals[:MOST_RIVALS]))
        elif named is None:
            self.grid.warnings.append(TARGET_GUESSED(name=self.columns[at].name))
        return at

    def _named_amount(self) -> int | None:
        """The one column of amounts that is named as a price or a yield is. Several are measurements."""
        found = [
            at
            for at, column in enumerate(self.columns if len(self.columns) > 1 else ())
            if not _NUMBERED.fullmatch(column.name) and names.is_predicted_amount(column.name)
            if column.type == "numeric" and self.is_free(at) and not self._is_coordinate(at)
        ]
        return found[0] if len(found) == 1 and self._is_continuous(found[0]) else None

    def _is_coordinate(self, at: int) -> bool:
        return self.columns[at].name.casefold() == "y" and any(c.name.casefold() == "x" for c in self.columns)

    def _could_be_target(self, at: int) -> bool:
        column = self.columns[at]
        most = MOST_GUESSED_CLASSES if column.type == "categorical" else FEW_CODES
        other_role = names.is_sex(column.name) or names.is_group(column.name) or names.is_id(column.name)
        return (
            self.is_free(at)
            and not other_role
            and 2 <= self._distinct(at) <= min(most, 0.7 * len(self._known(at)))
        )

    def _likely_targets(self) -> Iterator[int]:
        """The likeliest first: by name, by the format's custom, by place."""
        if len(self.columns) < 2:
            return
        could_be, last = self._could_be_target, len(self.columns) - 1
        hinted = [
            at
            for at in reversed(self.discrete)
            if names.may_be_target(self.columns[at].name) and not self._is_coordinate(at) and could_be(at)
        ]
        outcomes = [at for at in hinted if names.is_outcome(self.columns[at].name)]
        yield from outcomes
        if self.grid.target_is_last and self.is_free(last):
            yield last
            return
        yield from hinted
        worded = [at for at in self.discrete if self.columns[at].type == "categorical" and could_be(at)]
        if not outcomes:
            yield from (at for at in worded if self.columns[at].name in self.grid.annotations)
        if last in worded or (len(worded) == 1 and worded[0] <= 1 and not hinted):
            yield worded[-1]
        if last in self.discrete and could_be(last) and np.ptp(self._known(last)) <= self._distinct(last):
            # Codes in the last column, unless the table is full of such columns.
            others = [at for at in range(max(last - 50, 0), last) if self.columns[at].type == "numeric"]
            alike = sum(self._distinct(at) <= self._distinct(last) for at in others)
            if alike <= (len(others) / 2 if self._distinct(last) == 2 else 0):
                yield last

    def _is_id(self, at: int) -> bool:
        column, rows = self.columns[at], len(self.grid.cells)
        named = names.is_id(column.name) or names.is_group(column.name)
        hinted = named or (names.may_be_id(column.name) and (at == 0 or column.type != "numeric"))
        if column.type == "numeric" and not hinted:
            return not column.notation and self._counts_rows(at)
        distinct = self._distinct(at)
        if names.is_group(column.name) or not (hinted or column.type == "text"):
            return named and distinct == len(self._known(at)) >= 0.9 * rows
        return distinct >= (0.9 if hinted else 0.98) * rows and (
            rows > 1 or named or column.type != "numeric"
        )

    def _counts_rows(self, at: int) -> bool:
        """Whole numbers that rise by one; in the first column, give or take the rows that were removed."""
        if self.columns[at].name == "column 1":  # An index as pandas writes it.
            return self._distinct(at) == len(self.grid.cells)
        with np.errstate(over="ignore"):
            steps = np.diff(self.grid.cells[:, at])
        if at == 0 and self.grid.guesses.get("header_row") == NO_HEADER and len(steps) >= 15:
            # With no name to go by: case numbers, which rise down the file or dwarf all else.
            least, others = np.median(self.grid.cells[:, 0]), np.abs(self.grid.cells[:200, 1:50])
            dwarfs = least >= 10_000 and not (others > least / 100).any()
            rises = least >= 1_000 and (steps > 0).mean() >= 0.9
            if (dwarfs or rises) and self._distinct(at) >= 0.9 * len(steps):
                return True
        return len(steps) >= 7 and bool((steps > 0).all() and (steps == 1).mean() >= (1 if at else 0.7))

    def _is_group(self, at: int) -> bool:
        column = self.columns[at]
        named = names.is_group(column.name) or names.plain(column.name) == "id"
        hinted = names.is_id(column.name) or (names.may_be_id(column.name) and column.type != "numeric")
        if column.type == "numeric" and not (named or hinted):
            return False
        distinct, filled = self._distinct(at), len(self._known(at))
        if not 3 <= distinct < filled or filled < len(self.grid.cells) / 2:
            return False
        if named or (hinted and distinct >= FEW_CODES):
            return True
        # Many small sets of rows, each within one class, whatever the column is called.
        target = self.holder("target")
        if (
            target is None
            or distinct < max(8, 2 * len(self.columns[target].levels) + 1)
            or filled < 1.5 * distinct
        ):
            return False
        return self.columns[target].type == "categorical" and determines(
            self.grid.cells[:, at], self.grid.cells[:, target]
        )


def determines(cause: Floats, effect: Floats) -> bool:
    """Whether rows that agree in ``cause`` always agree in ``effect``, missing values aside."""
    known = ~np.isnan(cause) & ~np.isnan(effect)
    _, first, which = np.unique(cause[known], return_index=True, return_inverse=True)
    return bool((effect[known] == effect[known][first][which]).all())
