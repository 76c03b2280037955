"""Links that are shown once, for passing on."""

from fastapi import Request

from app.settings import settings


def full_link(request: Request, path: str) -> str:
    return settings().address(path, default=str(request.base_url))
