"""What an author says of an algorithm: in a program's manifest, or through a class's signature."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from intan.catalogue.entry import Scaling
from intan.messages import Message, Refusal, phrase
from intan.own_algorithms.description import Description, ScoreKind, Setting, SettingKind, UploadTask
from intan.tasks import TASKS
from intan_app.core.validation import cause_of
from intan_app.core.web.dependencies import NO_NUL

MANIFEST = "intan.toml"
KINDS: dict[type, SettingKind] = {bool: "switch", int: "integer", float: "number"}

Text = Annotated[str, StringConstraints(max_length=300, pattern=NO_NUL)]
ParameterName = Annotated[str, StringConstraints(max_length=50, pattern=r"^\w+$")]

BAD_MANIFEST = phrase("upload_bad_manifest", "{file} cannot be used: {cause}")
AT_KEY = phrase("upload_at_key", "{key}: {cause}")
BAD_CLASS = phrase("upload_bad_class", "The class cannot be turned into a form: {cause}")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class DeclaredParameter(_Strict):
    type: SettingKind | None = None  # By default, that of ``default``.
    default: bool | int | float | Text | None = None
    help: Text = ""
    low: float = Setting.low
    high: float = Setting.high
    choices: Annotated[list[Text], Field(max_length=100)] = []

    def setting(self, name: str) -> Setting:
        kind = "choice" if self.choices else self.type or KINDS.get(type(self.default))
        if kind is None:
            raise ValueError(f"{name} needs a type, choices, or a default that is a number, true or false")
        setting = Setting(name, kind, self.default, self.help, self.low, self.high, tuple(self.choices))
        setting.parameter().checked(self.default)
        return setting


class Manifest(_Strict):
    task: UploadTask
    command: Annotated[list[Text], Field(max_length=30)] = []
    description: Text = ""
    parameters: Annotated[dict[ParameterName, DeclaredParameter], Field(max_length=40)] = {}
    scaling: Scaling = "standard"
    scores: ScoreKind = "none"
    new_objects: bool = False

    @model_validator(mode="after")
    def _check_parameters(self) -> Self:
        if "random_state" in self.parameters:
            raise ValueError("random_state is not a parameter: the seed is always given")
        self._settings()
        return self

    def described(self, identity: dict[str, Any]) -> Description:
        task = TASKS.get(self.task)  # None for a feature selector.
        return Description(
            **identity,
            task=self.task,
            idea=self.description,
            settings=self._settings(),
            scaling=self.scaling,
            scores=self.scores if task and task.supervised else "none",
            new_objects=self.new_objects and task is not None and not task.supervised,
        )

    def _settings(self) -> tuple[Setting, ...]:
        return tuple(declared.setting(name) for name, declared in self.parameters.items())


class ProgramManifest(Manifest):
    command: Annotated[list[Text], Field(min_length=1, max_length=30)]


def program_manifest(folder: Path) -> Manifest:
    try:
        return ProgramManifest.model_validate(tomllib.loads((folder / MANIFEST).read_text("utf-8-sig")))
    except ValueError as error:
        raise Refusal(BAD_MANIFEST(file=MANIFEST, cause=_cause(error))) from None


def class_manifest(described: str) -> Manifest:
    try:
        return Manifest.model_validate_json(described)
    except ValueError as error:
        raise Refusal(BAD_CLASS(cause=_cause(error))) from None


def _cause(error: ValueError) -> Message | str:
    if not isinstance(error, ValidationError):
        return str(error)[:300]
    first = error.errors()[0]
    if not first["loc"]:
        return cause_of(first)
    return AT_KEY(key=".".join(map(str, first["loc"]))[:200], cause=cause_of(first))
