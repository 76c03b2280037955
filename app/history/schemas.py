from typing import Annotated

from pydantic import BaseModel, Field

from app.web.dependencies import LARGEST_ID, NO_NUL, Id


class Search(BaseModel):
    project_id: Id | None = None
    q: Annotated[str, Field(max_length=200, pattern=NO_NUL)] = ""
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    cursor: Annotated[int | None, Field(ge=0, le=LARGEST_ID)] = None
