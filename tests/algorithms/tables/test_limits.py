import gzip
import resource
import sys
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from intan.tables.limits import Limits
from tests.support.site import environment, run_intan
from tests.support.tables import INPUTS, read, refusal

TEXT = "a,b,c\n" + "1,2,3\n4,5,6\n" * 250
MEMORY_CAP = 600 << 20


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "xlsx", "ods", "parquet"])
@pytest.mark.parametrize(("setting", "size"), [("rows", 200), ("columns", 3), ("cells", 600)])
def test_a_table_at_a_limit_is_read_and_one_past_it_is_refused_by_name(suffix, setting, size, tmp_path):
    frame, path = pd.DataFrame({name: range(200) for name in "abc"}), tmp_path / f"table.{suffix}"
    write = {"xlsx": frame.to_excel, "ods": frame.to_excel, "parquet": frame.to_parquet}.get(
        suffix, frame.to_csv
    )
    write(path, index=False)

    assert read(path, limits=Limits(**{f"max_{setting}": size})).profile.rows == 200
    assert f"INTAN_MAX_{setting.upper()}" in refusal(path, limits=Limits(**{f"max_{setting}": size - 1}))


@pytest.mark.parametrize("name", ["dos_cp866.dbf", "quoted_and_sparse.arff", "legacy_codes.xls"])
def test_the_older_formats_keep_the_limits_too(name):
    assert "INTAN_MAX_ROWS" in refusal(INPUTS / name, limits=Limits(max_rows=10))


def test_the_size_limit_holds_packed_and_unpacked():
    limits = Limits(max_upload_bytes=len(TEXT) - 1)

    assert "INTAN_MAX_UPLOAD_BYTES" in refusal(TEXT, limits=limits)
    assert "unpacks to more" in refusal(gzip.compress(TEXT.encode()), limits=limits)


def test_empty_lines_and_line_breaks_in_cells_are_not_rows():
    text = "a,b,c\n" + '1,2,"x\ny\nz"\n\n,,\n' * 300

    assert read(text, limits=Limits(max_rows=300)).profile.rows == 300


def packed_lines(path, line, megabytes):
    path.write_bytes(gzip.compress(line * ((1 << 20) // len(line))) * megabytes)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w", force_zip64=True) as part,
    ):
        part.writelines([bytes(1 << 20)] * 2100)


def far_corner(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)


def repeated_cells(path):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = (
        '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="1000"/>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0">'
            f'<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">{cell}'
            "</table:table-row></table:table></office:document-content>",
        )


BOMBS = {
    "2 GiB of gzip": (lambda path: packed_lines(path, b"1,2\n", 2100), "INTAN_MAX_UPLOAD_BYTES"),
    "2 GiB of zip": (zip_bomb, "INTAN_MAX_UPLOAD_BYTES"),
    "too many rows": (lambda path: packed_lines(path, b"1,2\n", 60), "INTAN_MAX_ROWS"),
    "too many rows that end in a gap": (lambda path: packed_lines(path, b"1,2,\n", 60), "INTAN_MAX_ROWS"),
    "too many cells": (lambda path: packed_lines(path, b"1," * 511 + b"1\n", 520), "INTAN_MAX_CELLS"),
    "one endless line": (lambda path: packed_lines(path, b"1,", 300), "INTAN_MAX_COLUMNS"),
    "two far cells": (far_corner, "INTAN_MAX_CELLS"),
    "one cell repeated": (repeated_cells, "INTAN_MAX_CELLS"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
@pytest.mark.parametrize("kind", BOMBS)
def test_a_small_file_that_unpacks_past_a_default_limit_is_refused_under_a_memory_cap(kind, tmp_path):
    write, setting = BOMBS[kind]
    write(tmp_path / "bomb")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    done = run_intan("inspect", tmp_path / "bomb", env=environment(tmp_path), preexec_fn=cap)

    assert (done.returncode, setting in done.stderr) == (2, True), done.stderr[-500:]
