"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterable, Iterator

import arff

from intan.messages import Refusal, phrase
from intan.tables import names
from intan.tables.files import Format, Upload, decoding, detect_encoding, encoding_notices
from intan.tables.filling import fill_grid, typed_text
from intan.tables.grid import Grid

BAD_ARFF = phrase("table_bad_arff", "Line {line:d} is not valid ARFF, or does not fit the header: {text:q}.")


# liac-arff refuses dates, and cuts the fraction off an "integer", which Weka reads as any number.
_RETYPED = re.compile(
    r"""(\s*@attribute\s+(?:"[^"]*"|'[^']*'|\S+)\s+)(?:(date)\b.*|integer\b.*)""", re.IGNORECASE
)
_KEYWORD = re.compile(r"^\s*(@\w+)\s+")
_RELATION = re.compile(rb"^\W*@relation\s", re.IGNORECASE | re.MULTILINE)


def recognises(upload: Upload) -> bool:
    return bool(_RELATION.search(upload.start)) or upload.filename.lower().endswith(".arff")


def read(upload: Upload) -> Grid:
    encoding = upload.options.encoding or detect_encoding(upload.path.read_bytes())
    with decoding(encoding), upload.path.open(encoding=encoding) as file:
        lines = _Lines(file)
        try:
            document = arff.load(lines, return_type=arff.DENSE_GEN)
            header = [name for name, _ in document["attributes"]]
            nominal = [name for name, kind in document["attributes"] if isinstance(kind, list)]
            rows = ((lines.number, list(map(typed_text, row))) for row in document["data"])
            grid = fill_grid(header, rows, upload.limits, verbatim=nominal)
        except (Refusal, UnicodeError):
            raise
        except (arff.ArffException, ValueError, IndexError):
            raise Refusal(BAD_ARFF(line=lines.number, text=lines.text[:100].strip()), "file") from None
    grid.types = dict.fromkeys(nominal, "categorical")
    if header[-1] in nominal and all(names.target_rank(name) is None for name in header):
        grid.roles[header[-1]] = "target"  # Weka's convention.
    grid.guesses["encoding"] = encoding
    if not upload.options.encoding:
        grid.notices += encoding_notices(encoding)
    return grid


class _Lines:
    """Remembers the line being parsed, to name it in a message."""

    def __init__(self, file: Iterable[str]) -> None:
        self.file = file
        self.number = 0
        self.text = ""

    def __iter__(self) -> Iterator[str]:
        for text in self.file:
            self.number, self.text = self.number + 1, text
            line = _KEYWORD.sub(r"\1 ", text.strip())
            found = _RETYPED.match(line)
            yield found[1] + ("string" if found[2] else "numeric") if found else line


FORMAT = Format("arff", recognises, read)
