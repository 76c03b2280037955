"""What the catalogue knows about one method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from pkgutil import resolve_name
from typing import Any, Literal

from intan.catalogue.growth import UNMEASURED, Cost
from intan.catalogue.parameters import Parameter
from intan.data import MetaFeatures
from intan.messages import Message, Phrase, Refusal, phrase

Role = Literal["classification", "regression", "clustering", "selection", "imputation"]
Scaling = Literal["none", "standard", "minmax", "rank"]
Origin = Literal["published", "reconstructed", "own", "uploaded"]

UNKNOWN_PARAMETER = phrase("unknown_parameter", "{method} has no parameter {name:q}. It takes {names:q}.")
NO_PARAMETERS = phrase("no_parameters", "{method} takes no parameters, but was given {name:q}.")
TOO_MANY_ROWS = phrase("too_many_rows", "{method} handles at most {limit} rows; this table has {rows}.")
TOO_FEW_ROWS = phrase("too_few_rows", "{method} needs at least {limit} rows; this table has {rows}.")
TOO_MANY_FEATURES = phrase(
    "too_many_features",
    "{method} handles at most {limit} features; this table has {features}. Add feature selection.",
)
NEEDS_TIMES = phrase(
    "needs_objects_and_times",
    "{method} needs a long table: give the object's column the group role, and another the time role.",
)
WRONG_SOURCE = phrase("wrong_source", "{method} needs a table made from recordings.")
CLASSES_TOO_SMALL = phrase(
    "classes_too_small", "{method} needs at least {limit} rows in each class; there are fewer in {names:q}."
)

Capability = Literal[
    "baseline",  # What every other method must beat.
    "probabilities",  # predict_proba gives chances, not merely scores.
    "likelihood",  # Those chances come true wherever the rows far outnumber the features.
    "calibrated",  # It calibrates those chances itself, on rows that it holds out.
    "groups",  # fit takes ``groups`` for its inner splits.
    "splits",  # fit takes the inner ``splits`` themselves, which heed order too.
    "unlabelled",  # fit learns from rows whose class is -1.
    "gaps",  # Takes NaN itself, so nothing is imputed for it.
    "categories",  # Takes level numbers as they are, and their columns as ``categorical``.
    "new_objects",  # A clusterer with ``predict``.
    "finds_k",  # A clusterer that can choose the number of clusters.
    "sequences",  # Works on each row's recording, not on its features.
    "times",  # An imputer that takes each row's object and time, as ``groups`` and ``times``.
]


def _never(meta: MetaFeatures) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Entry:
    key: str
    task: Role
    name: str
    estimator: str  # "module:Class", imported only when needed.
    idea: str
    wins: str
    loses: str
    origin: Origin
    citation: str
    parameters: Sequence[Parameter] = ()
    fixed: Mapping[str, Any] = field(default_factory=dict)  # Constructor arguments that users do not set.
    # Where a library's versions take a parameter differently: "module:function" from value to arguments.
    passed_by: Mapping[str, str] = field(default_factory=dict)
    search_space: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    scaling: Scaling = "standard"
    shares_key: bool = False  # Another task's entry may have its key, and is meant unless a task is named.
    simple: bool = False  # Its model is a formula, a rule or a few prototypes that a person can read.
    standardises: bool = False  # It does so itself, whatever scaling came before.
    capabilities: frozenset[Capability] = frozenset()
    min_rows: int = 2
    min_class_size: int = 0
    max_rows: int | None = None
    max_features: int | None = None
    too_wide: Phrase = TOO_MANY_FEATURES  # The objection past ``max_features``, with its remedy.
    advice: Callable[[MetaFeatures], str | None] = _never  # Why to tick it by default for this table.
    cost: Cost = UNMEASURED  # With its default parameters.
    revision: int = 1  # Raise it whenever the same input would give another result.
    first_defaults: Mapping[str, Any] = field(default_factory=dict)  # To answer as revision 1 did.

    def __post_init__(self) -> None:
        phrase(self.title.code, self.name)

    @property
    def is_baseline(self) -> bool:
        return "baseline" in self.capabilities

    @property
    def title(self) -> Message:
        return Message(f"method.{self.task}.{self.key}" if self.shares_key else f"method.{self.key}")

    @property
    def defaults(self) -> dict[str, Any]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        unknown = UNKNOWN_PARAMETER if self.parameters else NO_PARAMETERS
        raise Refusal(unknown(method=self.title, name=name, names=list(self.defaults)), name)

    def checked(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """The given parameters in their declared types, or a refusal that names the wrong one."""
        return {name: self.parameter(name).checked(value) for name, value in params.items()}

    def objection(self, meta: MetaFeatures) -> Message | None:
        """Why the method cannot handle such a table, if it cannot."""
        if "sequences" in self.capabilities and meta.source != "recordings":
            return WRONG_SOURCE(method=self.title)
        if "times" in self.capabilities and not (meta.groups and meta.timed):
            return NEEDS_TIMES(method=self.title)
        if meta.rows < self.min_rows:
            return TOO_FEW_ROWS(method=self.title, limit=self.min_rows, rows=meta.rows)
        if small := [name for name, size in meta.class_sizes.items() if size < self.min_class_size]:
            return CLASSES_TOO_SMALL(method=self.title, limit=self.min_class_size, names=small)
        if self.max_rows is not None and meta.rows > self.max_rows:
            return TOO_MANY_ROWS(method=self.title, limit=self.max_rows, rows=meta.rows)
        if self.max_features is not None and meta.features > self.max_features:
            return self.too_wide(method=self.title, limit=self.max_features, features=meta.features)
        return None

    def load(self) -> Any:
        return resolve_name(self.estimator)

    def create(self, *, random_state: int | None = None, **params: Any) -> Any:
        """The bare estimator. Parameters beyond the declared ones go to its constructor as they are."""
        estimator = self.load()
        arguments = {**self.fixed, **self.defaults, **params}
        for name, function in self.passed_by.items():
            arguments = resolve_name(function)(arguments.pop(name)) | arguments
        if random_state is not None and "random_state" in signature(estimator).parameters:
            arguments["random_state"] = random_state
        return estimator(**arguments)
