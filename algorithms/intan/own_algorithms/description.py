"""What a candidate records of its own algorithm: enough to stand for a catalogue entry."""

from dataclasses import dataclass
from typing import Any, Literal

from intan.catalogue import common
from intan.catalogue.entry import Capability, Entry, Scaling
from intan.catalogue.parameters import Choice, Integer, Number, Parameter, Switch
from intan.messages import N_, Message, Refusal, phrase

KEY_PREFIX = "upload:"

SourceKind = Literal["python", "program", "results"]
OwnRole = Literal["classification", "regression", "clustering", "selection"]
ScoreKind = Literal["none", "probabilities", "decisions"]
SettingKind = Literal["number", "integer", "switch", "choice"]

KINDS: dict[str, SourceKind] = {".py": "python", ".zip": "program"}
ESTIMATORS = {
    "classification": "Classifier",
    "regression": "Regressor",
    "clustering": "Clusterer",
    "selection": "Selector",
}

VERSIONED = phrase("upload_versioned", "{name} v{version:d}")
EXTERNAL = phrase("upload_external", "{name} v{version:d} (external)")
FROM_BUNDLE = phrase("upload_from_bundle", "{method} (external)")
NOT_REFITTED = phrase(
    "upload_not_refitted",
    "{method} was computed elsewhere, so it cannot be fitted or asked about new objects.",
)

IDEAS = {
    "python": N_("An uploaded Python class."),
    "program": N_("An uploaded program."),
    "results": N_("Results that were computed elsewhere."),
}


def with_printed(failure: Message, printed: str) -> Message:
    """What the code printed rides along with its failure, but is no part of the sentence."""
    return Message(failure.code, failure.params | {"printed": printed})


def printed_with(failure: Message | None) -> str:
    """Also where the failure is the cause of another."""
    params = failure.params if failure else {}
    while isinstance(cause := params.get("cause"), dict):
        params = cause.get("params", {})
    return str(params.get("printed", ""))


def title_of(kind: SourceKind, name: str, version: int) -> Message:
    return (EXTERNAL if kind == "results" else VERSIONED)(name=name, version=version)


@dataclass(frozen=True)
class Setting:
    """One parameter, as plain data."""

    name: str
    kind: SettingKind
    default: bool | int | float | str | None
    help: str = ""
    low: float = -1e15
    high: float = 1e15
    choices: tuple[str, ...] = ()

    def parameter(self) -> Parameter:
        shared: dict[str, Any] = {
            "name": self.name,
            "title": self.name,
            "help": self.help,
            "default": self.default,
            "optional": self.default is None,
        }
        if self.kind == "switch":
            return Switch(**shared)
        if self.kind == "choice":
            return Choice(**shared, choices={choice: choice for choice in self.choices})
        return (Integer if self.kind == "integer" else Number)(**shared, low=self.low, high=self.high)


@dataclass(frozen=True, kw_only=True)
class Description:
    id: int
    name: str
    version: int
    sha256: str
    kind: SourceKind
    task: OwnRole
    idea: str = ""
    settings: tuple[Setting, ...] = ()
    scaling: Scaling = "standard"
    scores: ScoreKind = "none"
    new_objects: bool = False  # A clusterer that can place rows it was not fitted on.
    original: Message | None = None  # For results from a bundle, the title of the method that gave them.

    @property
    def key(self) -> str:
        return f"{KEY_PREFIX}{self.id}"

    @property
    def title(self) -> Message:
        return (
            FROM_BUNDLE(method=self.original)
            if self.original
            else title_of(self.kind, self.name, self.version)
        )

    @property
    def entry(self) -> Entry:
        return _OwnEntry(
            key=self.key,
            task=self.task,
            name=self.name,
            estimator=f"intan.own_algorithms.estimators:Sandboxed{ESTIMATORS[self.task]}",
            idea=self.idea or IDEAS[self.kind],
            wins="",
            loses="",
            origin="uploaded",
            citation=f"SHA-256 {self.sha256[:12]}",
            parameters=[self._parameter(setting) for setting in self.settings],
            scaling=self.scaling,
            capabilities=self._capabilities(),
            revision=self.version,
            description=self,
        )

    def _parameter(self, setting: Setting) -> Parameter:
        if (self.task, setting.name) == ("clustering", "n_clusters"):
            return common.n_clusters(can_find=setting.default is None)
        return setting.parameter()

    def _capabilities(self) -> frozenset[Capability]:
        held: dict[Capability, bool] = {
            "probabilities": self.scores == "probabilities",
            "new_objects": self.new_objects,
            "finds_k": any(each.name == "n_clusters" and each.default is None for each in self.settings),
        }
        return frozenset(capability for capability, holds in held.items() if holds)


@dataclass(frozen=True, kw_only=True)
class _OwnEntry(Entry):
    description: Description

    def __post_init__(self) -> None:
        """A user's name for a method is no phrase to be translated."""

    @property
    def title(self) -> Message:
        return self.description.title

    def create(self, *, random_state: int | None = None, **params: Any) -> Any:
        if self.description.kind == "results":
            raise Refusal(NOT_REFITTED(method=self.title))
        return self.load()(self.description, self.defaults | params, random_state or 0)
