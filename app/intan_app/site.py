"""The FastAPI application: every feature's API under /api/v1, and its pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from anyio import to_thread
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from intan.results.context import API_PREFIX
from intan_app import features
from intan_app.core.web import problems
from intan_app.core.web.dependencies import THREADS
from intan_app.core.web.static import mount_static
from intan_app.guard import Guard
from intan_app.views.reference.document import DocumentedApi

PROBLEM_REPLY: dict[str, Any] = {
    "description": "A refusal, as an RFC 9457 problem document",
    "content": {problems.PROBLEM_TYPE: {"schema": problems.Problem.model_json_schema()}},
}


@asynccontextmanager
async def _lifespan(_app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = THREADS
    yield


def create_site() -> FastAPI:
    features.load()
    site = DocumentedApi(
        title="IntAn",
        version=version("intan"),
        openapi_url=f"{API_PREFIX}/openapi.json",
        docs_url=None,  # These two load their scripts from another host.
        redoc_url=None,
        lifespan=_lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for kind in problems.EXPECTED:
        site.add_exception_handler(kind, problems.respond)
    for feature in features.FEATURES:
        for module in feature.load(feature.api):
            site.include_router(module.router, prefix=API_PREFIX, responses={"4XX": PROBLEM_REPLY})
        for module in feature.load(feature.pages):
            site.include_router(module.router, include_in_schema=False)
    mount_static(site)
    site.add_middleware(GZipMiddleware, compresslevel=2)
    site.add_middleware(Guard)
    return site
