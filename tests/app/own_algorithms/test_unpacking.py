from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest

from intan.messages import Refusal
from intan.tables.files import UNUSUAL_ZIP
from intan_app.work.own_algorithms.manifest import BAD_ZIP, MANIFEST, unpack


@pytest.mark.parametrize(
    ("method", "refusal"),
    [(ZIP_DEFLATED, BAD_ZIP), (ZIP_BZIP2, UNUSUAL_ZIP), (ZIP_LZMA, UNUSUAL_ZIP)],
)
def test_a_damaged_member_is_refused_however_it_was_packed(tmp_path, method, refusal):
    path = tmp_path / "program.zip"
    with ZipFile(path, "w", method) as archive:
        archive.writestr(MANIFEST, str(list(range(500))))
    content = path.read_bytes()
    path.write_bytes(content[:80] + b"\xff" * 40 + content[120:])

    with pytest.raises(Refusal) as caught:
        unpack(path, tmp_path / "unpacked", 2**20)

    assert caught.value.message.code == refusal.code
