"""Links that work outside the page."""

from fastapi import Request

from intan_app.core.settings import settings


def full_link(request: Request, path: str) -> str:
    return settings().address(path, default=str(request.base_url))
