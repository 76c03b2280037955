"""Weka's ARFF, dense and sparse. Lines are first put in the narrower form that liac-arff takes."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any, TextIO

import arff

from intan.messages import Refusal, phrase
from intan.tables.files import Format, Upload, read_text
from intan.tables.filling import fill_grid, typed_text
from intan.tables.grid import Grid, tidied

_RELATION = re.compile(rb"^\W*@relation\s", re.IGNORECASE | re.MULTILINE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_NEEDS_TOKENS = re.compile(r"[\s{%]")
# Java's letters for the parts of a date, by their first letter or, where the length matters, in full.
_DATE_PARTS = {
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
}
_DATE_PARTS |= {"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "z": "%Z"}
_DATE_PARTS |= {"Z": "%z", "X": "%z"}

BAD_ARFF = phrase("table_bad_arff", "Line {line:d} is not valid ARFF, or does not fit the header: {text:q}.")
WEIGHTS = phrase("table_weights", "The file gives its rows weights. They are not used: each row counts once.")


def recognises(upload: Upload) -> bool:
    return bool(_RELATION.search(upload.start)) or upload.filename.lower().endswith(".arff")


def _read(file: TextIO, upload: Upload) -> Grid:
    lines = _Lines(file)
    try:
        document = arff.load(lines, return_type=arff.DENSE_GEN)
        header = [name for name, _ in document["attributes"]]
        nominal = {name: kind for name, kind in document["attributes"] if isinstance(kind, list)}
        rows = ((lines.number, lines.texts(row)) for row in document["data"])
        grid = fill_grid(header, rows, upload.limits, verbatim=nominal)
    except (Refusal, UnicodeError):
        raise
    except (arff.ArffException, ValueError, IndexError, KeyError):
        raise Refusal(BAD_ARFF(line=lines.number, text=lines.text[:100].strip()), "file") from None
    grid.types = dict.fromkeys(nominal, "categorical")
    grid.levels = {
        name: {tidied(level) for level in levels if level} - {"?"} for name, levels in nominal.items()
    }
    grid.target_is_last = header[-1] in nominal
    if lines.weighted:
        grid.warnings.append(WEIGHTS())
    return grid


class _Lines:
    """Remembers the line being parsed, to name it in a message, and what liac-arff cannot be told."""

    def __init__(self, file: Iterable[str]) -> None:
        self.file = file
        self.number = self.attributes = 0
        self.text = ""
        self.weighted = False
        self.date_formats: dict[int, str] = {}

    def __iter__(self) -> Iterator[str]:
        for text in self.file:
            self.number, self.text, line = self.number + 1, text, text.strip()
            if not _NEEDS_TOKENS.search(line):
                yield line
            elif tokens := [token for token in _TOKEN.findall(line) if not token.startswith("%")]:
                if tokens[0].lower() == "@attribute":
                    yield f"@attribute {tokens[1]} {self._kind(tokens[2:])}"
                elif tokens[0].lower() == "@relation":
                    yield "@relation table"
                else:
                    yield self._instance(tokens)

    def _kind(self, tokens: list[str]) -> str:
        """liac-arff refuses dates, and cuts the fraction off an "integer", which Weka reads as any number."""
        self.attributes += 1
        if tokens[0] == "{":
            return "{" + ",".join(token for token in tokens if token not in "{},") + "}"
        if tokens[0].lower() == "date" and tokens[1:]:
            java = " ".join(tokens[1:])
            parts = re.finditer(
                r"'([^']*)'|([A-Za-z])\2*|.", java[1:-1].replace("\\'", "'") if java[0] in "'\"" else java
            )
            self.date_formats[self.attributes - 1] = "".join(
                (_DATE_PARTS.get(part[0]) or _DATE_PARTS[part[2]]) if part[2] else part[1] or part[0]
                for part in parts
            )
        return {"date": "string", "integer": "numeric"}.get(tokens[0].lower(), tokens[0])

    def _instance(self, tokens: list[str]) -> str:
        values = [token for token in tokens if token != ","]
        if len(values) > 3 and values[-3] == "{" and values[-1] == "}":
            self.weighted |= float(values[-2]) != 1
            del values[-3:]
        if values[0] == "{":
            return "{" + ",".join(map(" ".join, zip(values[1:-1:2], values[2:-1:2], strict=True))) + "}"
        return ",".join(values) if len(values) == self.attributes else "".join(tokens)

    def texts(self, row: list[Any]) -> list[str]:
        for at, pattern in self.date_formats.items():
            if row[at] not in (None, "0"):  # A sparse row's omitted value.
                moment = datetime.strptime(row[at], pattern)
                if "%y" in pattern and moment.year > datetime.now().year + 20:  # As Java reads two digits.
                    moment = moment.replace(year=moment.year - 100)
                row[at] = moment.isoformat()
        return list(map(typed_text, row))


FORMAT = Format("arff", recognises, partial(read_text, _read))
