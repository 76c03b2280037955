"""What the user asks for: how to compare, and what."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal, Self

from intan import catalogue
from intan.catalogue.entry import Role, Scaling
from intan.catalogue.parameters import Choice, Integer, Number, Parameter
from intan.evaluation import titles
from intan.messages import N_, VERBATIM, Message, phrase
from intan.own_algorithms.description import Description

TaskName = Literal["classification", "regression", "clustering", "imputation"]
# {"sensitivity": 0.9}, {"specificity": …}, {"threshold": …} or {"costs": …}; ``None`` follows the measure.
Decision = Literal["own"] | dict[str, Any] | None
Validation = Literal[
    "kfold", "blocks", "time", "halves", "leave_one_out", "leave_one_group_out", "plain_kfold", "test_table"
]
LEAVING_OUT = ("leave_one_out", "leave_one_group_out")

OF_SELECTOR = "selector."  # In ``sweep`` and ``tune``, "selector.n_features" names the selector's parameter.

SWITCHES = {  # A candidate's fields that turn a step on, as its title names them.
    "log_ratios": phrase("title_log_ratios", "centred log-ratios"),
    "correct_batches": phrase("title_batches", "batches corrected"),
    "log": phrase("title_logarithm", "logarithms"),
    "standardise_rows": phrase("title_rows", "rows standardised"),
    "categories": phrase("title_categories", "with categories"),
}
TUNED = phrase("title_tuned", "tuned")
TUNED_ONLY = phrase("title_tuned_only", "tuned: {names}")
SCALINGS = {
    "none": phrase("title_unscaled", "unscaled"),
    "standard": phrase("title_standard", "standardised"),
    "minmax": phrase("title_minmax", "scaled to 0–1"),
    "rank": phrase("title_rank", "ranks"),
}


@dataclass(frozen=True)
class Plan:
    task: TaskName
    folds: int = 5
    repeats: int = 5
    seed: int = 0
    protocol: Validation | None = None  # ``None`` lets the audit choose.
    measure: str | None = None  # What ranks the candidates. ``None`` means the task's default.
    positive_class: str | None = None  # ``None``: one of two by name, else the rarer; a mean over more.
    equivalence: float = 0.01  # A difference smaller than this does not matter in practice.
    preparation: int = 1  # Its revision. A new request gets ``data.PREPARATION``.
    decision: Decision = "own"  # What a stored plan without one means. A new request's default is ``None``.

    @property
    def as_released(self) -> bool:
        """Whether version 0.1 stored it, so that its verdicts keep that version's stricter rule."""
        return self.preparation == 1

    def tested_on(self, test_tables: Sized) -> Self:
        """To give test tables is to ask for their protocol."""
        return (
            replace(self, protocol="test_table") if test_tables and self.protocol in (None, "kfold") else self
        )


@dataclass(frozen=True)
class Step:
    """A gap filler or a selector of the catalogue, with its parameters."""

    algorithm: str
    params: dict[str, Any] = field(default_factory=dict)
    upload: Description | None = None

    @property
    def in_catalogue(self) -> bool:
        return self.upload is None

    @property
    def entry(self) -> catalogue.Entry:
        return self.upload.entry if self.upload else catalogue.get(self.algorithm)


@dataclass(frozen=True)
class Range:
    """``steps`` values from ``low`` to ``high``, evenly spaced or, with ``log``, in a constant ratio."""

    low: float
    high: float
    steps: int = 5
    log: bool = False


Values = list[Any] | Range


@dataclass(frozen=True)
class Candidate:
    """One pipeline: fill gaps, encode, scale, select, then the method itself. ``None`` means its default."""

    algorithm: str
    params: dict[str, Any] = field(default_factory=dict)
    label: str | None = None
    imputer: Step | None = None
    scaling: Scaling | None = None
    selector: Step | None = None
    log: bool = False
    standardise_rows: bool = False
    categories: bool = False  # Whether a clusterer sees them beside the numbers.
    sweep: dict[str, Values] = field(default_factory=dict)  # Becomes one candidate for each combination.
    tune: bool | dict[str, Values] = False  # Chosen in each training fold; true is the ready search space.
    swept: tuple[str, ...] = ()  # The parameters of the sweep that this candidate came from.
    upload: Description | None = None  # Filled in by the server when ``algorithm`` names an own algorithm.
    log_ratios: bool = False  # Centred ones, for shares and counts.
    correct_batches: bool = False  # By the column with the site role.
    namesake: int = 0  # How many earlier candidates of its experiment would have the same title.
    task: Role | None = None  # Whose entry ``algorithm`` names, if that entry shares its key.

    @classmethod
    def for_entry(cls, entry: catalogue.Entry) -> Self:
        return cls(entry.key).naming(entry)

    def naming(self, entry: catalogue.Entry) -> Self:
        return replace(self, task=entry.task if entry.shares_key else None)

    @property
    def in_catalogue(self) -> bool:
        return self.upload is None

    @property
    def entry(self) -> catalogue.Entry:
        return self.upload.entry if self.upload else catalogue.get(self.algorithm, self.task)

    @property
    def external(self) -> bool:
        """Whether its answers were computed elsewhere, so that it can never be fitted."""
        return self.upload is not None and self.upload.kind == "results"

    @property
    def own_algorithms(self) -> list[Description]:
        return [step.upload for step in (self, self.selector, self.imputer) if step and step.upload]

    @property
    def default_scaling(self) -> Scaling:
        """A selector that measures distances needs scaled columns even before a method that does not."""
        return (self.selector if self.selector and self.entry.scaling == "none" else self).entry.scaling

    @property
    def title(self) -> Message:
        plain = self._title
        return titles.NUMBERED(method=plain, number=self.namesake + 1) if self.namesake else plain

    @property
    def _title(self) -> Message:
        """The label or the method's name, with whatever sets the candidate apart from the default one."""
        swept = [titles.setting(self.parameter(name), self.value(name)) for name in self.swept]
        if self.label:
            return titles.with_details(VERBATIM(text=self.label), swept)
        details = swept + titles.changes(self.entry, self.params, self.swept)
        if self.selector:
            shown = [name.removeprefix(OF_SELECTOR) for name in self.swept if name.startswith(OF_SELECTOR)]
            details += [
                self.selector.entry.title,
                *titles.changes(self.selector.entry, self.selector.params, shown),
            ]
        if self.imputer:
            details += [self.imputer.entry.title, *titles.changes(self.imputer.entry, self.imputer.params)]
        details += [title() for name, title in SWITCHES.items() if getattr(self, name)]
        if self.scaling and self.scaling != self.default_scaling:
            details.append(SCALINGS[self.scaling]())
        if self.tune is True:
            details.append(TUNED())
        elif self.tune:
            details.append(TUNED_ONLY(names=[titles.name(self.parameter(name)) for name in self.tune]))
        return titles.with_details(self.entry.title, details)

    def parameter(self, name: str) -> Parameter:
        if self.selector and name.startswith(OF_SELECTOR):
            return self.selector.entry.parameter(name.removeprefix(OF_SELECTOR))
        return self.entry.parameter(name)

    def value(self, name: str) -> Any:
        owner = self.selector if self.selector and name.startswith(OF_SELECTOR) else self
        parameter = self.parameter(name)
        return owner.params.get(parameter.name, parameter.default)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """The candidate with some of its own or its selector's parameters changed."""
        own = {name: value for name, value in values.items() if not name.startswith(OF_SELECTOR)}
        rest = {name.removeprefix(OF_SELECTOR): value for name, value in values.items() if name not in own}
        selector = self.selector and replace(self.selector, params=self.selector.params | rest)
        return replace(self, params=self.params | own, selector=selector)


def told_apart(candidates: Iterable[Candidate], present: Iterable[Candidate] = ()) -> list[Candidate]:
    """Numbered where a title, such as a label given twice, is taken by one of these or of those present."""
    taken, found = {str(each.title) for each in present}, []
    for candidate in candidates:
        numbered = (replace(candidate, namesake=number) for number in count())
        found.append(next(each for each in numbered if str(each.title) not in taken))
        taken.add(str(found[-1].title))
    return found


PROTOCOLS: dict[Validation, str] = {
    "kfold": N_("Repeated k-fold"),
    "blocks": N_("Blocks of neighbouring rows"),
    "time": N_("Train on the past, test on the future"),
    "halves": N_("Repeated random halves"),
    "leave_one_out": N_("Leave one out"),
    "leave_one_group_out": N_("Leave one group out"),
    "plain_kfold": N_("Plain k-fold, ignoring groups and order"),
    "test_table": N_("Separate test table"),
}
PLAN_PARAMETERS = (
    Choice(
        name="protocol",
        title=N_("Validation"),
        help=N_(
            "How rows are held out for testing. Left automatic, it follows the table's groups and order."
        ),
        default=Plan.protocol,
        optional=True,
        choices={str(key): title for key, title in PROTOCOLS.items()},
    ),
    Integer(
        name="folds",
        title=N_("Folds"),
        help=N_("The rows are split into this many parts, and each part is tested once."),
        default=Plan.folds,
        low=2,
        high=100,
    ),
    Integer(
        name="repeats",
        title=N_("Repeats"),
        help=N_("How many times the rows are split anew. Empty takes 5, or fewer on a large table."),
        default=None,
        optional=True,
        low=1,
        high=100,
    ),
    Integer(
        name="seed",
        title=N_("Seed"),
        help=N_("The same seed gives the same splits and the same results."),
        default=Plan.seed,
        low=0,
        high=2**31 - 1,
    ),
    Number(
        name="equivalence",
        title=N_("Negligible difference"),
        help=N_("Methods whose scores differ by less than this count as equivalent."),
        default=Plan.equivalence,
        low=0,
        high=0.5,
    ),
)
