"""What a machine keeps on its own disk."""

import errno
import os
import tracemalloc

import numpy as np
import pytest

from intan.arrays import save_array
from intan_app.core.settings import settings
from tests.support import samples


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) * 2 // 3], lambda data: bytes(len(data))])
def test_a_damaged_file_in_the_cache_is_fetched_again(cranked, damage):
    first = cranked.upload(samples.blobs())
    preview = cranked.read(f"/datasets/{first}/preview")
    for file in settings().folder("cache").iterdir():
        file.write_bytes(damage(file.read_bytes()))

    assert cranked.get(f"/datasets/{first}/original").text == samples.blobs()
    assert cranked.read(f"/datasets/{first}/preview") == preview
    assert cranked.read(f"/datasets/{cranked.upload(samples.blobs())}")["classes"] == dict.fromkeys("abc", 50)


def test_a_saved_array_is_numpys_own_file(tmp_path):
    array = np.asfortranarray(np.arange(12.0).reshape(3, 4))
    save_array(tmp_path / "ours.npy", array)
    np.save(tmp_path / "theirs.npy", array)

    assert (tmp_path / "ours.npy").read_bytes() == (tmp_path / "theirs.npy").read_bytes()


def test_a_write_that_ends_short_keeps_its_cause(tmp_path):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, before[1]))
    try:
        with pytest.raises(OSError, match=os.strerror(errno.EFBIG)):
            save_array(tmp_path / "large.npy", np.zeros(2**18))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_one_long_id_costs_only_its_own_length(cranked):
    header, *rows = samples.blobs(600).splitlines()
    ids = ["x" * 100_000, *(f"p{at}" for at in range(1, len(rows)))]
    table = "\n".join([f"id,{header}", *map(",".join, zip(ids, rows, strict=True))])
    cranked.read(f"/datasets/{cranked.upload(samples.blobs())}/map")  # Loads the libraries.

    tracemalloc.start()
    try:
        shown = cranked.get(f"/datasets/{cranked.upload(table)}/map")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert ids[0] in shown.text
    assert peak < 50e6  # 600 ids of that width would take 240 MB.
