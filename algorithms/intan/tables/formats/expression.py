"""Gene expression, with samples in columns: GEO's series matrix, and GenePattern's GCT with its CLS."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile
from typing import TextIO

from intan.messages import Refusal, phrase
from intan.tables.files import DAMAGED, Format, Upload, damaged_as, read_text, starting_with
from intan.tables.filling import Row, fill_grid
from intan.tables.formats.delimited import text_rows
from intan.tables.grid import Grid

_GEO = re.compile(rb'(\xef\xbb\xbf)?\s*"?!(Series|Sample)_\w+"?\t')
_GCT = re.compile(rb"(\xef\xbb\xbf)?#1\.[23]\s*[\r\n]\d+\s+\d+")
_CLS = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+[ \t]+\d+[ \t]+1|#numeric)\s*[\r\n]#")

NO_EXPRESSION = phrase(
    "table_no_expression",
    "The series matrix holds no measurements. Take them from its supplementary files at GEO.",
)
WRONG_LENGTH = phrase("table_wrong_length", "line {line:d} has another number of fields than the header")
WRONG_COUNT = phrase("table_wrong_count", "it promises {promised} entries and has {found}")
DESCRIPTIONS = phrase("table_descriptions", "What describes the genes was left out: {names:q}.")
CLS_ORDER = phrase(
    "table_cls_order",
    "The labels file does not start with class 0. It was taken that 0 is {name:q}, as its second line says; "
    "GSEA would give that name to the first sample's class.",
)


def _read_geo(file: TextIO, upload: Upload) -> Grid:
    rows = (row for row in text_rows(file, "\t") if any(row[1]))
    described: dict[str, dict[int, str]] = {}
    for _, (key, *values) in takewhile(lambda row: row[1][0] != "!series_matrix_table_begin", rows):
        for sample, value in enumerate(values):
            if key.startswith("!Sample_characteristics") and value:  # Samples may list them in any order.
                name, colon, told = value.partition(":")
                name, told = (name.strip(), told) if colon else ("characteristics", value)
                described.setdefault(name + " (ch2)" * key.endswith("ch2"), {})[sample] = told
            elif key in ("!Sample_title", "!Sample_source_name_ch1"):
                described.setdefault("title" if key.endswith("title") else "source", {})[sample] = value
    table = takewhile(lambda row: row[1][0] != "!series_matrix_table_end", rows)
    if len(top := list(islice(table, 2))) < 2:
        raise Refusal(NO_EXPRESSION(), "file")
    line, header = top[0]
    samples = range(len(header) - 1)
    extra = [(line, [name, *(told.get(at, "") for at in samples)]) for name, told in described.items()]
    grid = _on_its_side(header[1:], chain(top[1:], table, extra), upload, "GEO")
    grid.annotations = set(described)
    return grid


def _read_gct(file: TextIO, upload: Upload) -> Grid:
    with damaged_as("GCT", ValueError, IndexError):
        rows = (row for row in text_rows(file, "\t") if any(row[1]))
        _, (_, sizes), (_, header) = islice(rows, 3)
        genes, samples, of_genes, of_samples = [*map(int, " ".join(sizes).split()), 1, 0][:4]
        upload.limits.check_shape(samples, genes)
        names = [name for name in header[1 + of_genes :] if name]
        body = ((line, [fields[0], *fields[1 + of_genes :]]) for line, fields in rows)
        grid = _on_its_side(names, body, upload, "GCT")
    for promised, found in ((genes + of_samples, len(grid.cells)), (samples, len(names))):
        if found != promised:
            raise Refusal(DAMAGED(format="GCT", reason=WRONG_COUNT(promised=promised, found=found)), "file")
    grid.annotations = set(grid.words.spell(grid.cells[:of_samples, 0]))
    if of_genes:
        grid.notices.append(DESCRIPTIONS(names=header[1 : 1 + of_genes]))
    return grid


def _on_its_side(samples: list[str], rows: Iterable[Row], upload: Upload, title: str) -> Grid:
    width = len(samples) + 1

    def checked() -> Iterator[Row]:
        for line, fields in rows:
            if len(fields) < width or any(fields[width:]):
                raise Refusal(DAMAGED(format=title, reason=WRONG_LENGTH(line=line)), "file")
            yield line, fields[:width]

    grid = fill_grid(["", *samples], checked(), upload.limits, verbatim=[""])
    grid.guesses |= {"transposed": True, "decimal": "."}
    return grid


def _read_cls(file: TextIO, upload: Upload) -> Grid:
    """A class for each sample, in the order of the table and with no ids."""
    with damaged_as("CLS", ValueError, IndexError):
        sizes, named, *rest = filter(str.strip, file)
        classes, labels = named.strip().lstrip("#").split(), " ".join(rest).partition("#")[0].split()
        numbered = "#" not in sizes and set(labels) <= set(map(str, range(len(classes))))
        if "#" not in sizes and (promised := int(sizes.split()[0])) != len(labels):
            raise Refusal(
                DAMAGED(format="CLS", reason=WRONG_COUNT(promised=promised, found=len(labels))), "file"
            )
        by_first_use = list(dict.fromkeys(labels))
        if "#" not in sizes and not set(labels) <= set(classes):
            labels = [classes[int(label) if numbered else by_first_use.index(label)] for label in labels]
    grid = fill_grid(["class"], enumerate(([label] for label in labels), start=1), upload.limits)
    if numbered and by_first_use != sorted(by_first_use, key=int) and not set(by_first_use) <= set(classes):
        grid.warnings.append(CLS_ORDER(name=classes[0]))
    return grid


GEO = Format("geo", starting_with(_GEO), partial(read_text, _read_geo))
GCT = Format("gct", starting_with(_GCT), partial(read_text, _read_gct))
CLS = Format("cls", starting_with(_CLS), partial(read_text, _read_cls))
