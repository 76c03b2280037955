"""What uploaded code is asked, and how its answer is checked."""

from collections.abc import Callable, Container
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Ints
from intan.messages import Message, Refusal, phrase
from intan.own_algorithms.description import Description

OUTPUT_FILE = "output.csv"
SCORES_FILE = "scores.csv"
ROUNDING = 0.01  # Probabilities may have been printed with few digits.

NO_OUTPUT = phrase(
    "upload_no_output",
    "{method} ended without giving an answer. Expected {expected} values, which a program writes to {file}.",
)
WRONG_LENGTH = phrase(
    "upload_wrong_length", "{method} gave an answer of length {found}. Expected {expected}: {each:t}."
)
WRONG_VALUE = phrase("upload_wrong_value", "{method} gave {value:q} as answer {place}. Expected {allowed}.")
FINITE_NUMBER = phrase("upload_finite_number", "a finite number")
WRONG_SCORES = phrase(
    "upload_wrong_scores",
    "{method} gave unusable scores. Expected a table of {rows} × {classes} finite numbers, with no NaN: "
    "a row for each test row and a column for each class.",
)
NOT_CHANCES = phrase(
    "upload_not_chances",
    "{method} gave unusable probabilities. Expected each row to hold numbers from 0 to 1 that add up to 1.",
)


@dataclass(frozen=True)
class Question:
    """All that one confined process is given. There is no place in it for a test row's class."""

    algorithm: Description
    params: dict[str, Any]
    seed: int
    train: Floats
    classes: NDArray[Any] | None = None  # Of the training rows; for a regressor, their numbers.
    test: Floats | None = None


@dataclass(frozen=True)
class Answer:
    """The text of the files that it wrote, not yet checked."""

    method: Message
    output: str | None
    scores: str | None
    seconds: float
    printed: str = ""

    def values(self, expected: int, each: str) -> list[str]:
        if self.output is None:
            raise Refusal(NO_OUTPUT(method=self.method, expected=expected, file=OUTPUT_FILE))
        values = self.output.strip().splitlines()
        if len(values) != expected:
            wrong = WRONG_LENGTH(method=self.method, found=len(values), expected=expected, each=each)
            raise Refusal(wrong)
        return values

    def numbers(self, values: list[str]) -> Floats:
        numbers = np.array(list(map(_number, values)))
        for place in np.flatnonzero(~np.isfinite(numbers)).tolist():
            raise self._wrong(values, place, FINITE_NUMBER())
        return numbers

    def _wrong(self, values: list[str], place: int, allowed: Message) -> Refusal:
        value = values[place].strip()[:50]
        return Refusal(WRONG_VALUE(method=self.method, value=value, place=place + 1, allowed=allowed))

    def whole_numbers(self, values: list[str], among: Container[int], allowed: Message) -> Ints:
        numbers = list(map(_whole, values))
        for place, number in enumerate(numbers):
            if number is None or number not in among:
                raise self._wrong(values, place, allowed)
        return np.array(numbers, dtype=np.intp)

    def score_table(self, rows: int, classes: int, *, chances: bool) -> Floats:
        unusable = Refusal(WRONG_SCORES(method=self.method, rows=rows, classes=classes))
        try:
            table = np.array([line.split(",") for line in (self.scores or "").strip().splitlines()], float)
        except ValueError:
            raise unusable from None
        if table.shape != (rows, classes) or not np.isfinite(table).all():
            raise unusable
        if not chances:
            return table
        if table.min() < 0 or np.abs(table.sum(axis=1) - 1).max() > ROUNDING:
            raise Refusal(NOT_CHANCES(method=self.method))
        return table / table.sum(axis=1, keepdims=True)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _whole(text: str) -> int | None:
    number = _number(text)
    return int(number) if number.is_integer() else None


# Set by the worker for the length of a job.
RUNNER: ContextVar[Callable[[Question], Answer]] = ContextVar("runner")
