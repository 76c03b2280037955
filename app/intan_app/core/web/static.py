"""Our own CSS and JavaScript, and Plotly's script from its installed package."""

import hashlib
from functools import cache
from typing import Any

from fastapi import FastAPI
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

from intan.resources import resource
from intan.results.markup import plotly_script


@cache
def _prefix() -> str:
    """Changes whenever any of the files does, so that browsers may keep them for good."""
    files = [plotly_script(), *sorted(resource("static").rglob("*.*"))]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files]
    return f"/static/{hashlib.sha256(repr(stamps).encode()).hexdigest()[:10]}"


def static_url(name: str) -> str:
    return f"{_prefix()}/{name}"


class _CachedFiles(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response


def mount_static(app: FastAPI) -> None:
    # Any stamp is served, so that a page opened before a restart can still load its scripts.
    app.mount("/static/{stamp}/plotly", _CachedFiles(directory=plotly_script().parent))
    app.mount("/static/{stamp}", _CachedFiles(directory=resource("static")))
