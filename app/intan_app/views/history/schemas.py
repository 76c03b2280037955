"""What is asked of the history, and the lists that answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter
from typing_extensions import TypedDict

from intan.evaluation.plan import Candidate, TaskName
from intan.evaluation.results import VerdictKind
from intan.i18n import reader, say
from intan.results.schemas import ExperimentBrief
from intan_app.core.jobs.models import Status
from intan_app.core.web.dependencies import LARGEST_ID, NO_NUL, Id

MOST_TAGS = 20

Words = Annotated[str, Field(max_length=200, pattern=NO_NUL)]
TagName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40, pattern=NO_NUL)]


class Filters(BaseModel):
    q: Annotated[
        Words, Field(description='Words or a "phrase" of a name, note, tag, comment, table or method.')
    ] = ""
    project_id: Id | None = None
    dataset_id: Annotated[Id | None, Field(description="Any reading of this table's file.")] = None
    author_id: Id | None = None
    task: TaskName | None = None
    status: Annotated[Status | None, Field(description="Of the experiment.")] = None
    verdict: VerdictKind | None = None
    method: Annotated[Words, Field(description="A key of the catalogue.")] = ""
    tag: Words = ""
    starred: bool = False
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    cursor: Annotated[int | None, Field(ge=0, le=LARGEST_ID)] = None


class Search(Filters):
    sort: Literal["newest", "oldest", "name"] = "newest"


class FoundExperiment(ExperimentBrief):
    tables: list[str]
    tags: list[str]
    starred: bool
    shared: bool
    comments: int


class Interval(TypedDict):
    mean: float | None
    low: float | None
    high: float | None


class _Scored(TypedDict):
    scores: dict[str, Interval]


_scored, _candidate = TypeAdapter(_Scored), TypeAdapter(Candidate)


@lru_cache(maxsize=1024)
def _labelled(stored: str, _language: str) -> tuple[Candidate, str]:
    """A team tries the same few candidates on many tables."""
    candidate = _candidate.validate_json(stored)
    return candidate, say(candidate.title)


@dataclass
class FoundRun:
    # Not a model, which would check the stored scores a second time.
    id: int
    experiment_id: int
    experiment: str
    dataset_id: int
    status: Status
    created_at: datetime
    label: str
    algorithm: str
    params: dict[str, Any]
    scores: dict[str, Interval]

    def mean(self, measure: str) -> float | None:
        return self.scores[measure]["mean"] if measure in self.scores else None

    @classmethod
    def of(cls, row: Sequence[Any]) -> Self:
        id, experiment_id, name, dataset_id, status, created_at, described, summary = row
        candidate, label = _labelled(described, reader.get().code)
        scores = _scored.validate_json(summary)["scores"] if summary else {}
        about = (experiment_id, name, dataset_id, status, created_at)
        return cls(id, *about, label, candidate.algorithm, candidate.params, scores)
