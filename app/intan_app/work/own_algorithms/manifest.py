"""What an author says of an algorithm: in a zipped program's manifest, or through a class's signature."""

import tomllib
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from intan.catalogue.entry import Scaling
from intan.messages import Message, Refusal, phrase
from intan.own_algorithms.description import Description, OwnRole, ScoreKind, Setting, SettingKind
from intan.tables.files import ZIP_ERRORS, unpacked_size
from intan.tasks import TASKS
from intan_app.core.store.connection import is_disk_full
from intan_app.core.validation import cause_of
from intan_app.core.web.dependencies import NO_NUL

MANIFEST = "intan.toml"
KINDS: dict[type, SettingKind] = {bool: "switch", int: "integer", float: "number"}

Text = Annotated[str, StringConstraints(max_length=300, pattern=NO_NUL)]
ParameterName = Annotated[str, StringConstraints(max_length=50, pattern=r"^\w+$")]

BAD_MANIFEST = phrase("upload_bad_manifest", "{file} cannot be used: {cause}")
AT_KEY = phrase("upload_at_key", "{key}: {cause}")
BAD_CLASS = phrase("upload_bad_class", "The class cannot be turned into a form: {cause}")

MOST_FILES = 2000

BAD_ZIP = phrase("upload_bad_zip", "The file cannot be unpacked as a zip: {cause}")
ZIP_TOO_LARGE = phrase(
    "upload_zip_too_large", "A program may hold at most {files} files and {limit} MB when unpacked."
)
NO_MANIFEST = phrase(
    "upload_no_manifest", "The zip has no {file} at its top. Start from one of the examples."
)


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
    task: OwnRole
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
            scores=self.scores if task and task.decides else "none",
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


def unpack(source: Path, folder: Path, most_bytes: int) -> None:
    """Unpack what lies beside the topmost manifest, since people often zip the folder, not its files."""
    try:
        with ZipFile(source) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or unpacked_size(members) > most_bytes:
                raise Refusal(ZIP_TOO_LARGE(files=MOST_FILES, limit=most_bytes / 2**20))
            paths = [PurePosixPath(member.filename.replace("\\", "/")) for member in members]
            manifests = [path for path in paths if path.name == MANIFEST]
            if not manifests:
                raise Refusal(NO_MANIFEST(file=MANIFEST))
            top = min(manifests, key=lambda path: len(path.parts)).parent
            for member, path in zip(members, paths, strict=True):
                if path.is_relative_to(top) and not member.filename.endswith(("/", "\\")):
                    member.filename = str(path.relative_to(top))
                    Path(archive.extract(member, folder)).chmod(0o755)  # Not every zip keeps modes.
    except ZIP_ERRORS as error:
        if isinstance(error, Refusal) or is_disk_full(error):
            raise
        raise Refusal(BAD_ZIP(cause=getattr(error, "strerror", None) or str(error)[:200])) from error


def pack(folder: Path, target: Path) -> None:
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for path in sorted(folder.iterdir()):
            if path.is_file():
                archive.write(path, path.name)
