"""Where the API is, and links that work outside the page."""

from fastapi import Request

from intan_app.core.settings import settings

API_PREFIX = "/api/v1"


def full_link(request: Request, path: str) -> str:
    return settings().address(path, default=str(request.base_url))
