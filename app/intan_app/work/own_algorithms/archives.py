"""Programs as zip files."""

from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from intan.messages import Refusal, phrase
from intan.tables.files import ZIP_ERRORS, unpacked_size
from intan_app.core.store.connection import is_disk_full
from intan_app.work.own_algorithms.manifest import MANIFEST

MOST_FILES = 2000

BAD_ZIP = phrase("upload_bad_zip", "The file cannot be unpacked as a zip: {cause}")
ZIP_TOO_LARGE = phrase(
    "upload_zip_too_large", "A program may hold at most {files} files and {limit} MB when unpacked."
)
NO_MANIFEST = phrase(
    "upload_no_manifest", "The zip has no {file} at its top. Start from one of the examples."
)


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
