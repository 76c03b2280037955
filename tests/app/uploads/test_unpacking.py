from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest

from algorithms.messages import Refusal
from app.uploads import phrases
from app.uploads.archives import unpack
from app.uploads.manifest import MANIFEST


@pytest.mark.parametrize("method", [ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA])
def test_a_damaged_member_is_refused_however_it_was_packed(tmp_path, method):
    path = tmp_path / "program.zip"
    with ZipFile(path, "w", method) as archive:
        archive.writestr(MANIFEST, str(list(range(500))))
    content = path.read_bytes()
    path.write_bytes(content[:80] + b"\xff" * 40 + content[120:])

    with pytest.raises(Refusal) as caught:
        unpack(path, tmp_path / "unpacked", 2**20)

    assert caught.value.message.code == phrases.BAD_ZIP.code
