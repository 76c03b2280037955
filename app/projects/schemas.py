from datetime import datetime
from typing import Self

from pydantic import BaseModel

from app.projects.models import Project, Role
from app.web.dependencies import Name
from app.web.schemas import Body


class NewProject(Body):
    name: Name


class ProjectView(BaseModel):
    id: int
    name: str
    role: Role | None
    is_demo: bool
    created_at: datetime

    @classmethod
    def of(cls, project: Project, role: Role | None) -> Self:
        return cls(
            id=project.id,
            name=project.name,
            role=role,
            is_demo=project.is_demo,
            created_at=project.created_at,
        )
