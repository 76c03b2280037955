from typing import Any, Self

from pydantic import BaseModel

from intan.catalogue.entry import Entry, Origin, Role, Scaling
from intan.i18n import _, say
from intan.results.analyses import field_of
from intan.results.panels import Field


class MethodView(BaseModel):
    key: str
    task: Role
    name: str
    idea: str
    wins: str
    loses: str
    origin: Origin
    citation: str
    scaling: Scaling
    capabilities: list[str]
    max_rows: int | None
    max_features: int | None
    parameters: list[Field]
    search_space: dict[str, list[Any]]
    revision: int

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            key=entry.key,
            task=entry.task,
            name=say(entry.title),
            idea=_(entry.idea),
            wins=_(entry.wins),
            loses=_(entry.loses),
            origin=entry.origin,
            citation=entry.citation,
            scaling=entry.scaling,
            capabilities=sorted(entry.capabilities),
            max_rows=entry.max_rows,
            max_features=entry.max_features,
            parameters=[field_of(parameter) for parameter in entry.parameters],
            search_space={name: list(values) for name, values in entry.search_space.items()},
            revision=entry.revision,
        )
