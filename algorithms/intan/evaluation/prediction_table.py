"""A model's answers for new rows: as they are stored, as records for the API, and as a flat sheet."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from intan.evaluation.results import Arrays
from intan.i18n import MessageView, say
from intan.messages import Message
from intan.plain import plain

VALUES = ".values"  # Ends the name of a stored column's list of distinct values, which is JSON.
BLOCK = 10_000


def objects(values: Iterable[Any]) -> NDArray[np.object_]:
    """In an array of strings, one long text would make every cell as long."""
    return np.fromiter(values, object)


def shares_by_id(ids: Sequence[str], rows: Iterable[int], shares: Iterable[float]) -> str:
    return ", ".join(f"{ids[row]} ({share:.0%})" for row, share in zip(rows, shares, strict=True) if share)


@dataclass(frozen=True)
class PredictionTable:
    """``columns["probabilities"]`` is rows × ``classes``, and each of ``"warnings"`` a tuple of messages."""

    columns: dict[str, NDArray[Any]]
    classes: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.columns["id"])

    def to_arrays(self) -> Arrays:
        arrays = {"probabilities" + VALUES: _packed(self.classes)}
        for name, column in self.columns.items():
            if column.dtype != object:
                arrays[name] = column
                continue
            seen: dict[Any, tuple[int, Any]] = {}
            keys = map(repr, column) if name == "warnings" else column
            codes = [
                seen.setdefault(key, (len(seen), each))[0] for key, each in zip(keys, column, strict=True)
            ]
            arrays[name] = np.array(codes, dtype=np.int32)
            arrays[name + VALUES] = _packed([value for _code, value in seen.values()])
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        lists = {name: json.loads(each.tobytes()) for name, each in arrays.items() if name.endswith(VALUES)}
        classes = lists.pop("probabilities" + VALUES, [])
        columns = {name: column for name, column in arrays.items() if not name.endswith(VALUES)}
        for name, values in lists.items():
            name = name.removesuffix(VALUES)
            if name == "warnings":
                values = [tuple(Message(**each) for each in messages) for messages in values]
            columns[name] = objects(values)[columns[name]]
        return cls(columns, classes)

    def records(self, rows: slice = slice(None)) -> Iterator[dict[str, Any]]:
        """In the reader's language, with ``None`` for a number that is withheld."""
        wanted, worded = range(len(self))[rows], {}
        for start in range(wanted.start, wanted.stop, BLOCK):
            block = slice(start, min(start + BLOCK, wanted.stop))
            for cells in zip(*(column[block].tolist() for column in self.columns.values()), strict=True):
                record = {
                    name: None if cell != cell else cell
                    for name, cell in zip(self.columns, cells, strict=True)
                }
                if chances := record.get("probabilities"):
                    known = chances[0] == chances[0]
                    record["probabilities"] = dict(zip(self.classes, chances, strict=True)) if known else None
                warnings = record.get("warnings") or ()
                if id(warnings) not in worded:
                    worded[id(warnings)] = MessageView.each(warnings)
                yield record | {"warnings": worded[id(warnings)]}

    def flat(self) -> dict[str, NDArray[Any]]:
        """For a spreadsheet or a data frame: a column for each class, and the warnings as text."""
        columns: dict[str, NDArray[Any]] = {}
        for name, column in self.columns.items():
            if name == "probabilities":
                columns |= {f"probability: {each}": column[:, at] for at, each in enumerate(self.classes)}
            elif name == "warnings":
                distinct = {id(each): each for each in column}
                texts = {key: " ".join(map(say, each)) for key, each in distinct.items()}
                columns[name] = objects(texts[id(each)] for each in column)
            else:
                columns[name] = column
        return columns


def _packed(values: Sequence[Any]) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(plain(values)).encode(), np.uint8)
