"""The files of statistical packages: SPSS, Stata and SAS through pyreadstat, and R through rdata."""

import re
import warnings
from dataclasses import replace
from functools import partial
from typing import Any

from intan.messages import Refusal, phrase
from intan.tables.files import NO_SUCH_SHEET, SHEET_CHOSEN, Format, Upload, damaged_as, starting_with
from intan.tables.grid import Grid

_SPSS = re.compile(rb"\$FL[23]")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_SAS = re.compile(rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB")
_R = re.compile(rb"(RD[XA][23]\n)?(X\n\0\0\0[\x02\x03]|A\n[23]\n\d{5,6}\n\d{5,6}\n)")
SAS_CATALOGUE = ".sas7bcat"

VALUE_LABELS = phrase("table_value_labels", "The codes in {names:q} were replaced by their value labels.")
PARTLY_LABELLED = phrase(
    "table_partly_labelled", "Only some values in {names:q} have labels, so the numbers were kept."
)
SAS_LABELS_APART = phrase(
    "table_sas_labels_apart",
    "SAS keeps the value labels of {names:q} in a catalogue. To use them, upload a zip of both files.",
)
NO_DATA_FRAME = phrase(
    "table_no_data_frame", "The R file holds no data frame or matrix. Save one with saveRDS(frame, file)."
)


def _read_statistical(title: str, upload: Upload) -> Grid:
    """The values that the file declares missing come as missing."""
    import pyreadstat

    readers: dict[str, Any] = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta}
    sas = pyreadstat.read_xport if upload.start.startswith(b"HEADER") else pyreadstat.read_sas7bdat
    load = partial(readers.get(title, sas), upload.path, encoding=upload.options.encoding)
    with damaged_as(title, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        _, facts = load(metadataonly=True)
        upload.limits.check_shape(facts.number_rows or 0, facts.number_columns)
        table, facts = load(
            row_limit=min(upload.limits.max_cells // max(facts.number_columns, 1), 2**31 - 2) + 1
        )
        labels = dict(facts.variable_value_labels)
        formats = facts.variable_to_label if title == "SAS" else {}
        if upload.companion:
            catalogue = pyreadstat.read_sas7bcat(upload.companion)[1].value_labels
            labels |= {name: catalogue[own] for name, own in formats.items() if own in catalogue}
    labels = {name: labels[name] for name in table if name in labels}
    whole = [name for name in labels if table[name].replace("", None).dropna().isin(list(labels[name])).all()]
    for name in whole:
        table[name] = table[name].map(labels[name]).astype("category")
    grid = _grid_of(table, upload)
    apart = [name for name, own in formats.items() if not (upload.companion or _BUILT_IN.fullmatch(own))]
    grid.note_names(VALUE_LABELS, whole)
    grid.note_names(PARTLY_LABELLED, [name for name in labels if name not in whole])
    grid.note_names(SAS_LABELS_APART, apart)
    return grid


_BUILT_IN = re.compile(r"\$?(BEST|CHAR|COMMA|DOLLAR|PERCENT|[EFZ]|\w*(DATE|TIME|YY|8601)\w*)?[\d.]*")


def _read_r(upload: Upload) -> Grid:
    """Several objects in one file are chosen among as a workbook's sheets are."""
    import pandas as pd
    import rdata

    def moments(unit: str) -> Any:
        return lambda values, _: pd.to_datetime(pd.Series(values).astype(float), unit=unit).to_numpy()

    known = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": moments("D"), "POSIXct": moments("s")}
    # The parser lets its own failures through, and warns of every class that it reads as a plain vector.
    with damaged_as("R", Exception), warnings.catch_warnings(action="ignore"):
        several = upload.start.startswith(b"RD")
        parsed = rdata.parser.parse_data(upload.path.read_bytes(), extension=".rda" if several else ".rds")
        loaded = rdata.conversion.convert(parsed, known, default_encoding=upload.options.encoding or "utf-8")
    tables = {
        str(name): each.to_pandas() if hasattr(each, "to_pandas") else pd.DataFrame(each)
        for name, each in (loaded.items() if isinstance(loaded, dict) else [("", loaded)])
        if getattr(each, "ndim", 0) == 2
    }
    if not tables:
        raise Refusal(NO_DATA_FRAME(), "file")
    name = upload.options.sheet or max(tables, key=lambda name: tables[name].size)
    if name not in tables:
        raise Refusal(NO_SUCH_SHEET(name=name, sheets=list(tables)), "sheet")
    grid = _grid_of(tables[name].rename_axis(index=None), upload)
    if len(tables) > 1:
        grid.sheets, grid.guesses["sheet"] = list(tables), name
        if not upload.options.sheet:
            grid.notices.append(SHEET_CHOSEN(name=name, others=[each for each in tables if each != name]))
    return grid


def _grid_of(table: Any, upload: Upload) -> Grid:
    from intan.tables.formats import frame

    grid = frame.read(table, upload.options, upload.limits)
    factors = table.select_dtypes("category")
    levels = {str(name): set(map(str, column.cat.categories)) for name, column in factors.items()}
    return replace(grid, free_layout=False, levels=levels)


SPSS = Format("spss", starting_with(_SPSS), partial(_read_statistical, "SPSS"))
STATA = Format("stata", starting_with(_STATA), partial(_read_statistical, "Stata"))
SAS = Format("sas", starting_with(_SAS), partial(_read_statistical, "SAS"))
R = Format("r", starting_with(_R), _read_r)
