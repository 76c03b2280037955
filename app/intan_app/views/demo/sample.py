from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from intan.evaluation.plan import Candidate, TaskName


@dataclass(frozen=True)
class Sample:
    """A table of the demo project, made from what is installed, and perhaps a comparison on it."""

    filename: str
    write: Callable[[Path], object]
    task: TaskName | None = None
    title: str | None = None  # Marked with N_.
    candidates: Sequence[Candidate] = ()  # The advised ones by default.
