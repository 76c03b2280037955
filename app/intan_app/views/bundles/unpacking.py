"""Read a bundle's members. No name in it is ever used as a path, and all that it unpacks to is counted."""

import io
import shutil
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import numpy as np

from intan.evaluation.results import Arrays
from intan.messages import Refusal, phrase
from intan.tables.files import unpacked_size
from intan_app.core.settings import settings
from intan_app.views.bundles import format

LARGEST_JSON = 2**26

BUNDLE_NEWER = phrase("bundle_newer", "This bundle was made by a newer IntAn. Upgrade IntAn to import it.")
BUNDLE_TOO_LARGE = phrase(
    "bundle_too_large", "Unpacked, the bundle is over the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
BUNDLE_TOO_MANY_CELLS = phrase(
    "bundle_too_many_cells",
    "Together, the bundle's tables are over the limit of {limit} cells (INTAN_MAX_CELLS).",
)


class Unpacker:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._bytes = self._cells = 0
        self._count(archive.infolist())

    def manifest(self) -> format.Manifest:
        text = self._json(format.MANIFEST)
        if format.Stamp.model_validate_json(text).format > format.FORMAT:
            raise Refusal(BUNDLE_NEWER())
        return format.Manifest.model_validate_json(text)

    def record(self, run: str) -> format.RunRecord:
        return format.RunRecord.model_validate_json(self._json(f"{run}.json"))

    def arrays(self, run: str) -> Arrays:
        with ZipFile(io.BytesIO(self._archive.read(f"{run}.npz"))) as inner:
            self._count(inner.infolist())
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(inner.open(name), allow_pickle=False)
                for name in inner.namelist()
            }

    def file(self, name: str, path: Path) -> Path:
        with self._archive.open(name) as member, path.open("wb") as file:
            shutil.copyfileobj(member, file)
        return path

    def count_cells(self, cells: int) -> None:
        """A table's file may be packed in its turn."""
        self._cells += cells
        if self._cells > settings().max_cells:
            raise Refusal(BUNDLE_TOO_MANY_CELLS(limit=settings().max_cells))

    def _json(self, name: str) -> bytes:
        if self._archive.getinfo(name).file_size > LARGEST_JSON:
            raise ValueError(f"{name} is too long.")
        return self._archive.read(name)

    def _count(self, members: list[ZipInfo]) -> None:
        self._bytes += unpacked_size(members)
        if self._bytes > settings().max_upload_bytes:
            raise Refusal(BUNDLE_TOO_LARGE(limit=settings().max_upload_bytes))
