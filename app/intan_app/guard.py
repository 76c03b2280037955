"""What every request passes before any route sees it, and every response on its way out."""

import logging
import secrets
import time

from babel import negotiate_locale
from fastapi import Request
from fastapi.responses import Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from intan import i18n
from intan.messages import Language, phrase
from intan.results.context import API_PREFIX
from intan_app.core import logs
from intan_app.core.errors import CROSS_SITE, SIGN_IN_FIRST
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.core.web import problems
from intan_app.core.web.dependencies import SAFE_METHODS, is_upload
from intan_app.core.web.json_weight import WeighedJson
from intan_app.core.web.problems import UPLOAD_TOO_LARGE
from intan_app.team.accounts.identity import identify
from intan_app.views.operations import metrics

log = logging.getLogger(__name__)

HOST_REFUSED = phrase(
    "host_refused", "This server does not answer to the name {host:q}. Add it to INTAN_ALLOWED_HOSTS."
)
BODY_TOO_LARGE = phrase(
    "body_too_large", "The request is over the limit of {limit} bytes. Send it as a file."
)


SECURITY_HEADERS = {
    # Plotly needs inline styles, and data and blob images for heatmaps and downloads.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; media-src 'self'; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
LANGUAGE_COOKIE = "intan_language"
ANONYMOUS_BODY_BYTES = 2**16
JSON_BODY_BYTES = 2**25
FORM_OVERHEAD_BYTES = 2**16


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, started, status = Request(scope), time.monotonic(), 0
        logs.subject.set(secrets.token_hex(6))
        i18n.reader.set(language_of(request))

        async def send_guarded(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in {**SECURITY_HEADERS, "X-Request-Id": logs.subject.get()}.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            handler = _refusal(request) or await self._within_size_limit(request)
            await handler(scope, receive, send_guarded)
        except Exception as error:
            if status:
                raise
            await problems.respond(request, error)(scope, receive, send_guarded)
        route, seconds = _route(scope), time.monotonic() - started
        metrics.count_request(route, status, seconds)
        level = logging.DEBUG if request.method in SAFE_METHODS and status < 500 else logging.INFO
        log.log(level, "%s %s %d in %.0f ms", request.method, route, status, 1000 * seconds)
        return None

    async def _within_size_limit(self, request: Request) -> ASGIApp:
        if is_upload(request):
            limit = settings().max_upload_bytes + FORM_OVERHEAD_BYTES
            too_large = UPLOAD_TOO_LARGE(limit=settings().max_upload_bytes)
        else:
            limit, too_large = JSON_BODY_BYTES, BODY_TOO_LARGE(limit=JSON_BODY_BYTES)
        size = int(request.headers.get("content-length", 0))
        if size > limit:
            return problems.problem(request, 413, too_large)
        if size > ANONYMOUS_BODY_BYTES or "transfer-encoding" in request.headers:
            # A body is read before a route's dependencies run, and a stranger's must not fill the disk.
            if await run_in_threadpool(_is_anonymous, request):
                limit = ANONYMOUS_BODY_BYTES
            if size > limit:
                return problems.problem(request, 401, SIGN_IN_FIRST())
        return RequestBodyLimitMiddleware(self.app if is_upload(request) else WeighedJson(self.app), limit)


def _route(scope: Scope) -> str:
    """The pattern, since a path may hold a token."""
    pattern = getattr(scope.get("route"), "path", "-").removeprefix(API_PREFIX)
    return API_PREFIX + pattern if scope["path"].startswith(API_PREFIX) else pattern


def _refusal(request: Request) -> Response | None:
    if not settings().allows_host(request.url.hostname):
        return problems.problem(request, 400, HOST_REFUSED(host=request.url.hostname or ""))
    foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign and request.method not in SAFE_METHODS:
        return problems.problem(request, 403, CROSS_SITE())
    return None


def _is_anonymous(request: Request) -> bool:
    with store().reading() as db:
        return identify(request, db) is None


def language_of(request: Request) -> Language:
    """The one chosen with the switch, else the browser's. Browsers list theirs in order of preference."""
    accepted = (
        item.partition(";")[0].strip() for item in request.headers.get("accept-language", "").split(",")
    )
    wanted = [request.cookies.get(LANGUAGE_COOKIE, ""), *accepted]
    return i18n.language((negotiate_locale(wanted, i18n.LANGUAGES, sep="-") or "en").lower())
