"""The outcomes of one candidate that ran on its owner's machine, as the Python client sends them.

The file is an npz: ``head`` is a ``Head`` as JSON, and ``T/NAME`` an array of the outcome on table T.
"""

import io
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from intan.data import Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Outcome, Result, Summary
from intan.evaluation.splits import Splits, splits_digest
from intan.evaluation.task import NOT_VOUCHED, Task
from intan.messages import Message, Refusal, phrase
from intan.plain import plain, typed
from intan.tables.files import ZIP_ERRORS, unpacked_size
from intan.tables.limits import Limits

SUFFIX = ".npz"

DAMAGED = phrase(
    "outcomes_damaged", "These results are damaged, or come from another version of IntAn's Python client."
)
OTHER_SPLITS = phrase("outcomes_other_splits", "These results were computed on other splits.")


@dataclass(frozen=True)
class OnTable:
    splits_digest: str
    summary: Summary | None
    error: Message | None


@dataclass(frozen=True)
class Head:
    probabilities: bool
    tables: list[OnTable]


def packed(runs: Sequence[tuple[Splits, Outcome | Message | None]], *, probabilities: bool) -> bytes:
    """Given each table's splits, with the outcome on them or why there is none."""
    tables, file = [], io.BytesIO()
    arrays: dict[str, Any] = {}
    for place, (splits, found) in enumerate(runs):
        if isinstance(found, Outcome):
            tables.append(OnTable(splits_digest(splits.arrays), found.summary, None))
            arrays |= {f"{place}/{name}": array for name, array in found.arrays.items()}
        else:
            tables.append(OnTable(splits_digest(splits.arrays), None, found))
    arrays["head"] = np.frombuffer(json.dumps(plain(Head(probabilities, tables))).encode(), np.uint8)
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return file.getvalue()


class OutcomeFile:
    def __init__(self, path: Path, limits: Limits) -> None:
        with _as_damaged(), ZipFile(path) as archive:
            limits.check_unpacked(unpacked_size(archive.infolist()))
            self._arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
            self.head: Head = typed(Head, json.loads(self._arrays["head"].tobytes()))

    def on(self, place: int, splits: Splits) -> Outcome | Message:
        """The outcome on that table, or why the candidate failed there."""
        with _as_damaged():
            sent, prefix = self.head.tables[place], f"{place}/"
            if sent.splits_digest != splits_digest(splits.arrays):
                raise Refusal(OTHER_SPLITS())
            if sent.summary is None:
                return _sayable(sent.error)
            own = (name for name in self._arrays if name.startswith(prefix))
            notices = [NOT_VOUCHED(), *map(_sayable, sent.summary.notices)]
            arrays = {name.removeprefix(prefix): self._arrays[name] for name in own}
            return Outcome(replace(sent.summary, notices=notices), arrays)

    def check(
        self, place: int, task: Task, data: Data, plan: Plan, splits: Splits, candidate: Candidate
    ) -> None:
        """Refuse an outcome with which the experiment could not be summed up."""
        if isinstance(outcome := self.on(place, splits), Outcome):
            with _as_damaged():
                answers = np.atleast_2d(outcome.arrays["predicted" if task.supervised else "labels"])
                _check(task, outcome, task.score_external(data, plan, splits, candidate, answers))
                task.conclude(data, plan, splits, [Result(0, candidate, outcome)])


def _check(task: Task, outcome: Outcome, rescored: Outcome) -> None:
    """It must hold at least what scoring its answers here gives, in the same shapes."""
    if any(outcome.arrays[name].shape != array.shape for name, array in rescored.arrays.items()):
        raise ValueError("An array has another shape.")
    if not rescored.summary.scores.keys() <= outcome.summary.scores.keys() <= task.measures.keys():
        raise ValueError("The measures are not the task's.")
    for score in outcome.summary.scores.values():
        if score.undefined:
            _sayable(score.undefined)
        if not all(math.isfinite(each or 0) for each in (score.mean, score.low, score.high)):
            raise ValueError("A score is no number.")


def _sayable(message: Message | None) -> Message:
    if message is None or not str(message):
        raise ValueError("A message is empty.")
    return message


@contextmanager
def _as_damaged() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except (ValueError, LookupError, TypeError, *ZIP_ERRORS) as error:
        raise Refusal(DAMAGED()) from error
